#include "record/counters.h"

#include <math.h>

double gtop_counters_get (const GtopCounters *self, GtopField field) {
  return gtop_counters_has (self, field) ? (double) self->values[field] : NAN;
}

#define BIT(field) (G_GUINT64_CONSTANT (1) << (field))
#define LATEST_STANDS (BIT (GTOP_IDLE) | BIT (GTOP_RSS_BYTES) | BIT (GTOP_UNTRACKED))

static guint64 merged (GtopField field, guint64 earlier, guint64 later) {
  if (G_LIKELY (!(BIT (field) & (LATEST_STANDS | BIT (GTOP_GAP)))))
    return earlier + later;
  return field == GTOP_GAP ? MAX (earlier, later) : later;
}

void gtop_counters_put (GtopCounters *self, GtopField field, guint64 value) {
  self->known |= BIT (field);
  self->values[field] = merged (field, self->values[field], value);
}

void gtop_counters_merge_values (GtopCounters *self, const GtopCounters *later) {
  self->known |= later->known;
  for (guint64 left = later->known; left; left &= left - 1) {
    GtopField field = __builtin_ctzll (left);
    self->values[field] = merged (field, self->values[field], later->values[field]);
  }
}

void gtop_counters_merge (GtopCounters *self, const GtopCounters *later) {
  gtop_counters_merge_values (self, later);
  gtop_histogram_merge (&self->proctime, &later->proctime);
  gtop_histogram_merge (&self->latency, &later->latency);
}

void gtop_counters_clear (GtopCounters *self) {
  gtop_histogram_clear (&self->proctime);
  gtop_histogram_clear (&self->latency);
  *self = (GtopCounters){ 0 };
}
