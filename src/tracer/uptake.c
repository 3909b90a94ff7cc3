#include "tracer/uptake.h"

/* A sink that holds one buffer is often empty, though its application is too slow. Its drops tell. */
#define LOSING_MS 1000
#define PATIENCE 3 /* times the last wait for a taking */

void gtop_uptake_note (GtopUptake *self, const GtopUptakeReading *reading, GtopCounters *counters) {
  guint64 arrived = gtop_advance (&self->given, reading->given),
          taken = gtop_minus (reading->given, reading->level + reading->dropped);
  if (reading->flushes != self->flushes) { /* what it discarded was not taken */
    *self = (GtopUptake){ self->given, reading->dropped, reading->flushes, .taken_then = taken };
    return;
  }
  self->losing_ms =
      reading->dropped > self->dropped ? LOSING_MS : gtop_minus (self->losing_ms, reading->elapsed_ms);
  self->dropped = reading->dropped;
  self->since_ms += reading->elapsed_ms;
  if (taken <= self->taken_then) {
    if (self->was_behind && self->since_ms < PATIENCE * self->last_wait_ms)
      gtop_counters_put (counters, GTOP_BEHIND_MS, 0);
    return;
  }
  if (self->was_behind) {
    gtop_counters_put (counters, GTOP_BEHIND_MS, self->since_ms);
    gtop_counters_put (counters, GTOP_BEHIND_GIVEN, self->given - self->given_then);
    gtop_counters_put (counters, GTOP_BEHIND_TAKEN, taken - self->taken_then);
  }
  self->given_then = self->given;
  self->taken_then = taken;
  self->last_wait_ms = self->since_ms;
  self->since_ms = 0;
  /* If one that was there at the last reading is still there, the application never ran out. */
  self->was_behind = reading->level > arrived || self->losing_ms > 0;
}
