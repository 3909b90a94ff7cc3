#include "record/counters.h"

#include <math.h>
#include <string.h>

#define BIT(field) (G_GUINT64_CONSTANT (1) << (field))
#define LATEST_STANDS (BIT (GTOP_IDLE) | BIT (GTOP_RSS_BYTES) | BIT (GTOP_UNTRACKED))

/* Quicker than a population count where the processor has none, as few fields are known. */
static guint count_bits (guint64 bits) {
  guint count = 0;
  for (; bits; bits &= bits - 1)
    count++;
  return count;
}

static guint place_of (const GtopCounters *self, GtopField field) {
  return count_bits (self->known & (BIT (field) - 1));
}

static guint64 *values_of (GtopCounters *self) {
  return (guint64 *) gtop_counters_values (self);
}

guint64 gtop_count (const GtopCounters *self, GtopField field) {
  return gtop_counters_has (self, field) ? gtop_counters_values (self)[place_of (self, field)] : 0;
}

double gtop_counters_get (const GtopCounters *self, GtopField field) {
  return gtop_counters_has (self, field) ? (double) gtop_count (self, field) : NAN;
}

/* Makes @fields known; those that were not are 0. */
static void make_known (GtopCounters *self, guint64 fields) {
  guint64 known = self->known | fields;
  guint from = count_bits (self->known), to = count_bits (known);
  if (to > GTOP_FEW_FIELDS && !self->many)
    self->many = memcpy (g_new (guint64, GTOP_N_FIELDS), self->few, sizeof self->few);
  guint64 *values = values_of (self);
  for (guint64 left = known, top; to > from; left ^= top) {
    top = BIT (63 - __builtin_clzll (left));
    values[--to] = self->known & top ? values[--from] : 0;
  }
  self->known = known;
}

static guint64 merged (guint64 bit, guint64 earlier, guint64 later) {
  if (G_LIKELY (!(bit & (LATEST_STANDS | BIT (GTOP_GAP)))))
    return earlier + later;
  return bit == BIT (GTOP_GAP) ? MAX (earlier, later) : later;
}

void gtop_counters_put (GtopCounters *self, GtopField field, guint64 value) {
  if (!gtop_counters_has (self, field))
    make_known (self, BIT (field));
  guint64 *place = values_of (self) + place_of (self, field);
  *place = merged (BIT (field), *place, value);
}

void gtop_counters_replace (GtopCounters *self, GtopField field, guint64 value) {
  if (gtop_counters_has (self, field))
    values_of (self)[place_of (self, field)] = value;
}

void gtop_counters_merge_values (GtopCounters *self, const GtopCounters *later) {
  if (!self->known && !self->many && (!later->many || count_bits (later->known) <= GTOP_FEW_FIELDS)) {
    self->known = later->known;
    memcpy (self->few, gtop_counters_values (later), sizeof self->few);
    return;
  }
  if (later->known & ~self->known)
    make_known (self, later->known);
  guint64 *mine = values_of (self), known = later->known;
  const guint64 *theirs = gtop_counters_values (later);
  for (guint64 left = self->known; left; left &= left - 1, mine++)
    if (known & left & -left)
      *mine = merged (left & -left, *mine, *theirs++);
}

void gtop_counters_merge (GtopCounters *self, const GtopCounters *later) {
  gtop_counters_merge_values (self, later);
  gtop_histogram_merge (&self->proctime, &later->proctime);
  gtop_histogram_merge (&self->latency, &later->latency);
}

void gtop_counters_clear (GtopCounters *self) {
  gtop_histogram_clear (&self->proctime);
  gtop_histogram_clear (&self->latency);
  g_free (self->many);
  *self = (GtopCounters){ 0 };
}
