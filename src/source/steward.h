/* Keeps the launched pipeline and its text, and carries out what GtopTuning asks of them. */
#pragma once

#include "source/tuning.h"

#include <gst/gst.h>

typedef struct GtopSteward GtopSteward;

/* Takes @pipeline and @description. */
GtopSteward *gtop_steward_new (GstElement *pipeline, char *description);
/* The pipeline goes once no element is holding up a question. */
void gtop_steward_free (GtopSteward *self);
GtopTuning *gtop_steward_tuning (GtopSteward *self);

/* From any thread. Returns: (transfer full) */
GstElement *gtop_steward_pipeline (GtopSteward *self);
/* For the playing thread: passes a bus message on to the listener, if there is one. */
void gtop_steward_relay (GstMessage *message, gpointer self);
/* From any thread: as gtop_play_stop, and it also holds for a pipeline that is just being put in place. */
void gtop_steward_stop (GtopSteward *self, gboolean drain);

/* For the playing thread, once a pipeline has ended with *@error or none. Returns TRUE, and clears the error,
 * if there is now another to play: a changed one, or the one before a change that failed. */
gboolean gtop_steward_renew (GtopSteward *self, GError **error);
