/* Tells whether buffers keep to a clock. An element that waits for one looks as busy as one that works, but
 * work drifts, and a clock does not. */
#pragma once

#include "record/base.h"

#define GTOP_BEAT_BUFFERS 24 /* in each trial */
#define GTOP_BEAT_TRIALS 8U  /* only the latest count */

/* All zeroes to begin with. Trials are judged when asked about: in a summary, few ever are. */
typedef struct {
  guint64 times[GTOP_BEAT_TRIALS + 1][GTOP_BEAT_BUFFERS]; /* a ring */
  guint n_times, open;                                    /* in the trial under way; its place */
  guint n_trials, n_unjudged;
  guint8 usual, unusual; /* a bit for each judged trial: whether it kept to such a rate */
} GtopBeat;

/* For each buffer, when it passed one place. */
static inline void gtop_beat_add (GtopBeat *self, guint64 time_ns) {
  self->times[self->open][self->n_times++] = time_ns;
  if (self->n_times < GTOP_BEAT_BUFFERS)
    return;
  self->n_times = 0;
  self->open = (self->open + 1) % G_N_ELEMENTS (self->times);
  self->n_trials = MIN (self->n_trials + 1, GTOP_BEAT_TRIALS);
  self->n_unjudged = MIN (self->n_unjudged + 1, GTOP_BEAT_TRIALS);
}

/* Whether they have lately come at exactly a rate that a stream may have. */
gboolean gtop_beat_is_kept (GtopBeat *self);
