#include "tracer/phase.h"

#include <string.h>

#define ROUND_FRAMES (2 * GTOP_PHASES)
/* Of the sum of the squared counts in a round. Chance gives 190, give or take 16; 60 fps at 250 Hz, over
 * 340. */
#define MOST_BY_CHANCE 260
#define GOLDEN_RATIO 2654435769U /* of 2^32: its multiples fill a range evenly */

gboolean gtop_phases_note (GtopPhases *self, guint64 now, guint64 tick_ns) {
  self->seen[gtop_phase_of (now, tick_ns)]++;
  if (++self->n_seen == ROUND_FRAMES) {
    guint squares = 0;
    for (guint i = 0; i < GTOP_PHASES; i++)
      squares += self->seen[i] * self->seen[i];
    self->is_scattered = squares <= MOST_BY_CHANCE;
    self->n_seen = 0;
    memset (self->seen, 0, sizeof self->seen);
  }
  return !self->is_scattered;
}

guint64 gtop_phases_delay (GtopPhases *self, guint64 now, guint64 tick_ns) {
  guint phase = gtop_phase_of (now, tick_ns) + 1;
  if (self->used == G_MAXUINT32)
    self->used = 0;
  while (self->used >> phase % GTOP_PHASES & 1)
    phase++;
  self->used |= 1U << phase % GTOP_PHASES;
  guint32 fraction = ++self->n_moved * GOLDEN_RATIO;
  return gtop_minus ((phase * tick_ns + (fraction * tick_ns >> 32)) / GTOP_PHASES, now % tick_ns);
}
