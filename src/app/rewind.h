/* Goes back in the run: rebuilds the model as it was at an earlier tick, from the recording that is being
 * read or from the latest ticks of any other input. Main thread only. */
#pragma once

#include "model/history.h"
#include "ui/seek.h"

typedef struct GtopRewind GtopRewind;

/* Takes @model and @history. They are NULL where there is nowhere to go, and @remark then says why. */
typedef void (*GtopArrival) (GtopModel *model, GtopHistory *history, const char *remark, gpointer data);

/* @path, which may be NULL, is what the user named: if it is a recording, all of it can be reached. */
GtopRewind *gtop_rewind_new (const char *path, GtopArrival on_arrival, gpointer data);
void gtop_rewind_free (GtopRewind *self);
/* Call with each tick of the input. */
void gtop_rewind_add (GtopRewind *self, const GtopTick *tick);
/* Moves from the moment of @shown, backwards for a @direction of -1. A search for a change of verdict arrives
 * later, from the main loop, unless another seek or a cancel comes first. */
void gtop_rewind_seek (GtopRewind *self, const GtopModel *shown, GtopSeek how, int direction);
void gtop_rewind_cancel (GtopRewind *self);
