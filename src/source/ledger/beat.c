#include "source/ledger/beat.h"

#include "record/rates.h"

#include <math.h>

#define HALF (GTOP_BEAT_BUFFERS / 2)
#define KEPT_TRIALS 8
/* From one half of a trial to the other. A sleep overruns by 50 µs or more each time, which makes 600. */
#define MAX_DRIFT_NS (200.0 * GTOP_US)
/* Work that never varied would not drift either: the proof is a delay that is made up for. */
#define LEAST_JITTER_NS (5.0 * GTOP_US)

/* How late buffer @i is for a beat that began with the first. */
static double lag_of (const GtopBeat *self, guint i, double period) {
  return (double) (gint64) (self->times[i] - self->times[0]) - i * period;
}

/* A thread wakes late but never early, so the earliest buffer of each half shows where the beat lies. */
static gboolean keeps_to (const GtopBeat *self, double period) {
  if (fabs (lag_of (self, GTOP_BEAT_BUFFERS - 1, period)) > 2 * period)
    return FALSE;
  double least[] = { INFINITY, INFINITY }, most = 0;
  for (guint i = 0; i < GTOP_BEAT_BUFFERS; i++) {
    least[i / HALF] = MIN (least[i / HALF], lag_of (self, i, period));
    most = MAX (most, lag_of (self, i, period));
  }
  return fabs (least[0] - least[1]) < MAX_DRIFT_NS && most - MAX (least[0], least[1]) > LEAST_JITTER_NS;
}

void gtop_beat_add (GtopBeat *self, guint64 time_ns) {
  self->times[self->n_times++] = time_ns;
  if (self->n_times < GTOP_BEAT_BUFFERS)
    return;
  gboolean is_kept = FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (gtop_usual_rates); i++)
    is_kept |= keeps_to (self, GTOP_SECOND / gtop_usual_rates[i]);
  self->outcomes = (guint8) (self->outcomes << 1 | is_kept);
  self->n_trials = MIN (self->n_trials + 1, KEPT_TRIALS);
  self->n_times = 0;
}

gboolean gtop_beat_is_kept (const GtopBeat *self) {
  return self->outcomes && 2 * (guint) __builtin_popcount (self->outcomes) >= self->n_trials;
}
