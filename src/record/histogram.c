#include "record/histogram.h"

#include <math.h>
#include <string.h>

guint64 gtop_bucket_floor (guint bucket) {
  guint shift = MAX (bucket / GTOP_OCTAVE_BUCKETS, 1) - 1;
  return (guint64) (bucket - shift * GTOP_OCTAVE_BUCKETS) << shift;
}

guint64 gtop_bucket_middle (guint bucket) {
  return (gtop_bucket_floor (bucket) + gtop_bucket_floor (bucket + 1)) / 2;
}

void gtop_histogram_clear (GtopHistogram *self) {
  g_free (self->bins);
  *self = (GtopHistogram){ 0 };
}

/* Adds to the bins that @self has, and lists the rest of @other's in @missing. Returns how many those are. */
static guint add_to_bins (GtopHistogram *self, const GtopHistogram *other, GtopBin *missing) {
  guint mine = 0, n_missing = 0;
  for (guint i = 0; i < other->n_bins; i++) {
    GtopBin bin = other->bins[i];
    while (mine < self->n_bins && self->bins[mine].bucket < bin.bucket)
      mine++;
    if (mine < self->n_bins && self->bins[mine].bucket == bin.bucket)
      self->bins[mine++].count += bin.count;
    else
      missing[n_missing++] = bin;
  }
  return n_missing;
}

/* In place: the histogram of a run soon has every bin that a tick brings. */
void gtop_histogram_merge (GtopHistogram *self, const GtopHistogram *other) {
  if (other->n_bins == 0)
    return;
  gtop_histogram_merge_totals (self, other);
  if (self->n_bins == 0) {
    self->bins =
        memcpy (g_renew (GtopBin, self->bins, other->n_bins), other->bins, other->n_bins * sizeof (GtopBin));
    self->n_bins = other->n_bins;
    return;
  }
  GtopBin missing[GTOP_BUCKETS];
  guint mine = self->n_bins, theirs = add_to_bins (self, other, missing);
  if (theirs == 0)
    return;
  self->n_bins += theirs;
  self->bins = g_renew (GtopBin, self->bins, self->n_bins);
  for (guint to = self->n_bins; theirs > 0;)
    self->bins[--to] = mine > 0 && self->bins[mine - 1].bucket > missing[theirs - 1].bucket
                           ? self->bins[--mine]
                           : missing[--theirs];
}

void gtop_histogram_add (GtopHistogram *self, guint64 ns, guint64 count) {
  GtopBin bin = { .bucket = gtop_bucket_of (ns), .count = count };
  gtop_histogram_merge (self, &(GtopHistogram){ count, ns * count, ns, &bin, count > 0 });
}

double gtop_histogram_mean (const GtopHistogram *self) {
  return self->count ? (double) self->sum / (double) self->count : NAN;
}

double gtop_histogram_quantile (const GtopHistogram *self, double fraction) {
  double rank = fraction * (double) self->count - 1e-9;
  if (rank > (double) self->count - 1) /* the last value, which is known exactly */
    return gtop_histogram_max (self);
  guint64 passed = 0;
  for (guint i = 0; i < self->n_bins; i++) {
    passed += self->bins[i].count;
    if ((double) passed >= rank)
      return (double) MIN (gtop_bucket_middle (self->bins[i].bucket), self->max);
  }
  return NAN;
}

double gtop_histogram_max (const GtopHistogram *self) {
  return self->count ? (double) self->max : NAN;
}

GtopOctave *gtop_tally_grow (GtopTally *self, guint octave) {
  GtopOctave *made = g_new0 (GtopOctave, 1);
  GTOP_PUBLISH (self->octaves[octave], made);
  return made;
}

void gtop_tally_drain (GtopTally *self, GtopHistogram *into) {
  if (GTOP_LOAD (self->sum) == 0 && !GTOP_LOAD (self->octaves[0])) /* never used, as most are */
    return;
  GtopBin bins[GTOP_BUCKETS];
  GtopHistogram fresh = { .bins = bins };
  for (guint i = 0; i < GTOP_OCTAVES; i++) {
    GtopOctave *octave = GTOP_ACQUIRE (self->octaves[i]);
    for (guint j = 0; octave && j < GTOP_OCTAVE_BUCKETS; j++) {
      guint32 added = GTOP_LOAD (octave->counts[j]) - octave->drained[j];
      if (added == 0)
        continue;
      octave->drained[j] += added;
      bins[fresh.n_bins++] = (GtopBin){ .bucket = i * GTOP_OCTAVE_BUCKETS + j, .count = added };
      fresh.count += added;
    }
  }
  if (fresh.n_bins == 0)
    return;
  fresh.sum = gtop_advance (&self->drained_sum, GTOP_LOAD (self->sum));
  /* A value added during the drain can leave its maximum and its bucket in different ticks. */
  guint top = bins[fresh.n_bins - 1].bucket;
  fresh.max = __atomic_exchange_n (&self->max, 0, __ATOMIC_RELAXED);
  if (gtop_bucket_of (fresh.max) != top)
    fresh.max = gtop_bucket_middle (top);
  gtop_histogram_merge (into, &fresh);
}

static guint32 tally_count (const GtopTally *self, guint bucket) {
  const GtopOctave *octave = GTOP_ACQUIRE (self->octaves[bucket / GTOP_OCTAVE_BUCKETS]);
  return octave ? GTOP_LOAD (octave->counts[bucket % GTOP_OCTAVE_BUCKETS]) : 0;
}

guint64 gtop_tally_median (const GtopTally *self) {
  guint64 total = 0, passed = 0;
  for (guint bucket = 0; bucket < GTOP_BUCKETS; bucket++)
    total += tally_count (self, bucket);
  for (guint bucket = 0; total && bucket < GTOP_BUCKETS; bucket++)
    if (2 * (passed += tally_count (self, bucket)) >= total)
      return gtop_bucket_middle (bucket);
  return 0;
}

void gtop_tally_clear (GtopTally *self) {
  for (guint i = 0; i < GTOP_OCTAVES; i++)
    g_free (self->octaves[i]);
  *self = (GtopTally){ 0 };
}
