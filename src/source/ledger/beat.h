/* Tells whether buffers keep to a clock. An element that waits for one looks as busy as one that works, but
 * work drifts, and a clock does not. */
#pragma once

#include "record/base.h"

#define GTOP_BEAT_BUFFERS 24 /* in each trial */

/* All zeroes to begin with. */
typedef struct {
  guint64 times[GTOP_BEAT_BUFFERS];
  guint n_times, n_trials;
  guint8 usual, unusual; /* a bit for each of the latest trials: whether it kept to such a rate */
} GtopBeat;

/* For each buffer, when it passed one place. */
void gtop_beat_add (GtopBeat *self, guint64 time_ns);
/* Whether they have lately come at exactly a rate that a stream may have. */
gboolean gtop_beat_is_kept (const GtopBeat *self);
