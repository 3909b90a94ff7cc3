#include "record/counters.h"

#include <math.h>

double gtop_counters_get (const GtopCounters *self, GtopField field) {
  return gtop_counters_has (self, field) ? (double) self->values[field] : NAN;
}

void gtop_counters_put (GtopCounters *self, GtopField field, guint64 value) {
  guint64 *slot = &self->values[field];
  self->known |= G_GUINT64_CONSTANT (1) << field;
  switch (field) {
  case GTOP_GAP: *slot = MAX (*slot, value); break;
  case GTOP_IDLE:
  case GTOP_RSS_BYTES:
  case GTOP_UNTRACKED: *slot = value; break;
  default: *slot += value;
  }
}

void gtop_counters_merge (GtopCounters *self, const GtopCounters *later) {
  for (guint64 left = later->known; left; left &= left - 1) {
    GtopField field = __builtin_ctzll (left);
    gtop_counters_put (self, field, later->values[field]);
  }
  gtop_histogram_merge (&self->proctime, &later->proctime);
  gtop_histogram_merge (&self->latency, &later->latency);
}

void gtop_counters_clear (GtopCounters *self) {
  gtop_histogram_clear (&self->proctime);
  gtop_histogram_clear (&self->latency);
  *self = (GtopCounters){ 0 };
}
