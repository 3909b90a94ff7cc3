#include "source/ledger/beat.h"

#include "record/rates.h"

#include <math.h>

#define HALF (GTOP_BEAT_BUFFERS / 2)
/* From one half of a trial to the other. A sleep overruns by 50 µs or more each time, which makes 600. */
#define MAX_DRIFT_NS (200.0 * GTOP_US)
/* Work that never varied would not drift either: the proof is a delay that is made up for. */
#define LEAST_JITTER_NS (5.0 * GTOP_US)
/* Other rates lie so close together that work is often near one by chance, and more proof is needed. */
#define MAX_UNUSUAL_DRIFT 3e-4 /* of the time that passes */
#define LEAST_UNUSUAL_TRIALS 2
#define LEAST_DURBIN_WATSON 1.3 /* about 2 for delays that are made up for, and 0.6 for those that add up */

/* How late buffer @i is for a beat that began with the first. */
static double lag_of (const guint64 *times, guint i, double period) {
  return (double) (gint64) (times[i] - times[0]) - i * period;
}

/* A thread wakes late but never early, so the earliest buffer of each half shows where the beat lies. */
static gboolean keeps_to (const guint64 *times, double period, double max_drift) {
  if (fabs (lag_of (times, GTOP_BEAT_BUFFERS - 1, period)) > 2 * period)
    return FALSE;
  double least[] = { INFINITY, INFINITY }, most = 0;
  for (guint i = 0; i < GTOP_BEAT_BUFFERS; i++) {
    least[i / HALF] = MIN (least[i / HALF], lag_of (times, i, period));
    most = MAX (most, lag_of (times, i, period));
  }
  return fabs (least[0] - least[1]) < max_drift && most - MAX (least[0], least[1]) > LEAST_JITTER_NS;
}

static gboolean makes_up_for_delays (const guint64 *times, double period) {
  double sum = 0, squares = 0, steps = 0;
  for (guint i = 1; i < GTOP_BEAT_BUFFERS; i++) {
    double lag = lag_of (times, i, period), step = lag - lag_of (times, i - 1, period);
    sum += lag;
    squares += lag * lag;
    steps += step * step;
  }
  return steps > LEAST_DURBIN_WATSON * (squares - sum * sum / GTOP_BEAT_BUFFERS);
}

/* A whole or half number of frames a second, its NTSC form, or audio in blocks of 64 samples. */
static gboolean keeps_to_unusual_rate (const guint64 *times) {
  double rate = (GTOP_BEAT_BUFFERS - 1) * (double) GTOP_SECOND / lag_of (times, GTOP_BEAT_BUFFERS - 1, 0);
  const double rates[] = { rate < 15 ? round (2 * rate) / 2 : round (rate), 6 * round (rate / 6) / 1.001,
                           44100 / (64 * round (44100 / rate / 64)),
                           48000 / (64 * round (48000 / rate / 64)) };
  for (guint i = 0; i < G_N_ELEMENTS (rates); i++) {
    double period = GTOP_SECOND / rates[i];
    if (isnormal (period) &&
        keeps_to (times, period, MIN (MAX_UNUSUAL_DRIFT * period * GTOP_BEAT_BUFFERS / 2, MAX_DRIFT_NS)) &&
        makes_up_for_delays (times, period))
      return TRUE;
  }
  return FALSE;
}

static void judge (GtopBeat *self, const guint64 *times) {
  gboolean is_usual = FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (gtop_usual_rates) && !is_usual; i++)
    is_usual = keeps_to (times, GTOP_SECOND / gtop_usual_rates[i], MAX_DRIFT_NS);
  self->usual = (guint8) (self->usual << 1 | is_usual);
  self->unusual = (guint8) (self->unusual << 1 | keeps_to_unusual_rate (times));
}

gboolean gtop_beat_is_kept (GtopBeat *self) {
  for (const guint n = G_N_ELEMENTS (self->times); self->n_unjudged > 0; self->n_unjudged--)
    judge (self, self->times[(self->open + n - self->n_unjudged) % n]);
  guint usual = __builtin_popcount (self->usual), unusual = __builtin_popcount (self->unusual);
  return (usual > 0 && 2 * usual >= self->n_trials) ||
         (unusual >= LEAST_UNUSUAL_TRIALS && 3 * unusual >= self->n_trials);
}
