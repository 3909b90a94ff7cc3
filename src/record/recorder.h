/* Turns ticks into the bytes of a recording. Now and then it adds the totals of the whole run so far, from
 * which a reader can start without reading what came before. Belongs to one thread. */
#pragma once

#include "record/tick.h"

typedef struct GtopRecorder GtopRecorder;

GtopRecorder *gtop_recorder_new (void);
void gtop_recorder_free (GtopRecorder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopRecorder, gtop_recorder_free)

/* Appends @tick to @out. Returns where in @out the totals begin if they follow it, and otherwise 0. */
guint gtop_recorder_add (GtopRecorder *self, const GtopTick *tick, GByteArray *out);
