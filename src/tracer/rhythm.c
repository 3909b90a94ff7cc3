#include "tracer/rhythm.h"

#include <string.h>

#define LONGEST_ROUND (4 * GTOP_PHASES)
#define PUNCTUAL_PART 16 /* of a tick: gaps that differ by less are the same */
#define REGULAR_PART 4   /* of the gaps: a busy machine may disturb the rest */
#define HOLD_ROUNDS 4
#define MOST_STRAYS 6 /* which end a finding */

/* Of the sum of the squared counts of @n events: its mean, and more than chance adds. */
static guint most_by_chance (guint n) {
  return n * n / GTOP_PHASES + 3 * n + 24;
}

static guint32 crowded_phases (const GtopRhythm *self) {
  guint32 phases = 0;
  for (guint i = 0; i < GTOP_PHASES; i++)
    phases |= (guint32) (self->round.seen[i] > 1 + self->round.n_seen / GTOP_PHASES) << i;
  return phases;
}

static gboolean is_same_gap (guint64 a, guint64 b, guint64 tick_ns) {
  return MAX (a, b) - MIN (a, b) < tick_ns / PUNCTUAL_PART;
}

static gboolean note_gap (GtopRhythm *self, guint64 time, guint64 tick_ns) {
  guint64 gap = time - self->last_at;
  if (is_same_gap (gap, self->last_gap, tick_ns))
    self->period = gap;
  self->last_at = time;
  self->last_gap = gap;
  return is_same_gap (gap, self->period, tick_ns);
}

/* On a busy machine any thread tends to start at a tick, so the gaps must be regular too. */
void gtop_rhythm_note (GtopRhythm *self, guint64 time, guint64 tick_ns) {
  guint phase = gtop_phase_of (time, tick_ns), n = ++self->round.n_seen;
  self->n_strays = self->crowded >> phase & 1 ? 0 : self->n_strays + 1;
  if (self->n_strays == MOST_STRAYS)
    self->holds_until = 0;
  if (n == 1)
    self->round.first_at = time;
  self->round.n_regular += note_gap (self, time, tick_ns);
  self->round.squares += 2 * self->round.seen[phase]++ + 1;
  gboolean keeps_step = self->round.squares > most_by_chance (n) && self->round.n_regular * REGULAR_PART >= n;
  if (keeps_step) {
    self->holds_until = MAX (self->holds_until, time + HOLD_ROUNDS * (time - self->round.first_at));
    self->crowded = crowded_phases (self);
    self->n_strays = 0;
  }
  if (keeps_step || n == LONGEST_ROUND)
    memset (&self->round, 0, sizeof self->round);
}
