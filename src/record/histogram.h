/* Log-linear histograms of durations in ns: 32 buckets per doubling, so a bucket's middle is within 1.6% of
 * any value in it. A GtopTally counts as values arrive; a GtopHistogram is the compact, mergeable result. */
#pragma once

#include "record/base.h"

#define GTOP_OCTAVE_BITS 5
#define GTOP_OCTAVE_BUCKETS (1U << GTOP_OCTAVE_BITS)
#define GTOP_OCTAVES 38U /* reaches 73 minutes; longer values share the last bucket */
#define GTOP_BUCKETS (GTOP_OCTAVES * GTOP_OCTAVE_BUCKETS)

static inline guint gtop_bucket_of (guint64 ns) {
  guint shift = (guint) (63 - __builtin_clzll (ns | GTOP_OCTAVE_BUCKETS)) - GTOP_OCTAVE_BITS;
  guint bucket = (shift << GTOP_OCTAVE_BITS) + (guint) (ns >> shift);
  return MIN (bucket, GTOP_BUCKETS - 1);
}

/* The smallest value in @bucket. */
guint64 gtop_bucket_floor (guint bucket);
guint64 gtop_bucket_middle (guint bucket);

typedef struct {
  guint64 bucket : 12;
  guint64 count : 52;
} GtopBin;

/* All zeroes is an empty histogram. */
typedef struct {
  guint64 count, sum, max;
  GtopBin *bins; /* only those in use, ascending */
  guint n_bins;
} GtopHistogram;

void gtop_histogram_clear (GtopHistogram *self);
void gtop_histogram_merge (GtopHistogram *self, const GtopHistogram *other);

/* Merges all but the bins. */
static inline void gtop_histogram_merge_totals (GtopHistogram *self, const GtopHistogram *other) {
  if (other->n_bins == 0)
    return;
  self->count += other->count;
  self->sum += other->sum;
  self->max = MAX (self->max, other->max);
}

/* Adds @count values of @ns. Allocates: for many values use a tally. */
void gtop_histogram_add (GtopHistogram *self, guint64 ns, guint64 count);
/* These return NAN for an empty histogram. @fraction is 0.5 for the median (nearest rank). */
double gtop_histogram_mean (const GtopHistogram *self);
double gtop_histogram_quantile (const GtopHistogram *self, double fraction);
double gtop_histogram_max (const GtopHistogram *self);

typedef struct {
  guint32 counts[GTOP_OCTAVE_BUCKETS];  /* may wrap: only differences are used */
  guint32 drained[GTOP_OCTAVE_BUCKETS]; /* the draining thread's */
} GtopOctave;

/* One thread adds and one other may drain, with no lock. All zeroes is an empty tally. */
typedef struct {
  guint64 sum, max;
  guint last_bucket;
  GtopOctave *octaves[GTOP_OCTAVES]; /* each made on first use */
  guint64 drained_sum;
} GtopTally;

GtopOctave *gtop_tally_grow (GtopTally *self, guint octave);

/* Adds @count values that took @total_ns between them. */
static inline void gtop_tally_add (GtopTally *self, guint64 total_ns, guint32 count) {
  guint64 ns = G_LIKELY (count == 1) ? total_ns : total_ns / count;
  guint bucket = gtop_bucket_of (ns);
  GtopOctave *octave = self->octaves[bucket / GTOP_OCTAVE_BUCKETS];
  if (G_UNLIKELY (!octave))
    octave = gtop_tally_grow (self, bucket / GTOP_OCTAVE_BUCKETS);
  self->last_bucket = bucket;
  GTOP_ADD (self->sum, total_ns);
  if (G_UNLIKELY (ns > GTOP_LOAD (self->max)))
    GTOP_STORE (self->max, ns);
  GTOP_ADD (octave->counts[bucket % GTOP_OCTAVE_BUCKETS], count);
}

/* For the adding thread: starts to fetch what adding a value like the last will touch. GCC drops a call
 * that does nothing else, unless it is inlined. */
static GTOP_ALWAYS_INLINE void gtop_tally_prefetch (const GtopTally *self) {
  const GtopOctave *octave = self->octaves[self->last_bucket / GTOP_OCTAVE_BUCKETS];
  if (octave) {
    __builtin_prefetch (octave->counts, 1);
    __builtin_prefetch (octave->counts + GTOP_OCTAVE_BUCKETS / 2, 1);
    __builtin_prefetch (octave->counts + GTOP_OCTAVE_BUCKETS - 1, 1);
  }
}

/* Merges what was added since the last drain into @into. */
void gtop_tally_drain (GtopTally *self, GtopHistogram *into);
/* Of all that was ever added; 0 for nothing. */
guint64 gtop_tally_median (const GtopTally *self);
void gtop_tally_clear (GtopTally *self);
