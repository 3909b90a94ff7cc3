#include "model/sums.h"

#include <string.h>

#define WORD_BITS 32
#define CACHE_LINE_BYTES 64

static guint count_parts (const GtopExtent *self) {
  return self->ticks ? self->ticks->len : 1;
}

static const GtopSample *likely_sample (const GtopTick *tick, const GtopEntry *entry) {
  return entry->sample_place < tick->samples->len ? tick->samples->pdata[entry->sample_place] : NULL;
}

void gtop_extent_prefetch (const GtopExtent *self, const GtopEntry *entry) {
  for (guint i = 0; i < count_parts (self); i++) {
    const char *part = self->ticks ? (const char *) likely_sample (self->ticks->pdata[i], entry)
                                   : (const char *) (self->steady_only ? &entry->steady : &entry->run);
    gsize size = entry->entity->kind == GTOP_KIND_ELEMENT ? sizeof (GtopSample)
                                                          : offsetof (GtopSample, counters.proctime);
    for (gsize at = 0; part && at < size + CACHE_LINE_BYTES / 2; at += CACHE_LINE_BYTES)
      __builtin_prefetch (part + at);
  }
}

/* Returns: (nullable) */
static const GtopCounters *part_at (const GtopExtent *self, const GtopEntry *entry, guint index) {
  if (!self->ticks)
    return self->steady_only ? &entry->steady : &entry->run;
  const GtopTick *tick = self->ticks->pdata[index];
  if (self->steady_only && !gtop_entry_is_steady_in (entry, tick))
    return NULL;
  const GtopSample *likely = likely_sample (tick, entry);
  return likely && likely->id == entry->entity->id ? &likely->counters
                                                   : gtop_tick_find (tick, entry->entity->id);
}

static void sum_up (const GtopExtent *self, const GtopEntry *entry, GtopCounters *sum, gboolean is_timed) {
  for (guint i = 0; i < count_parts (self); i++) {
    const GtopCounters *part = part_at (self, entry, i);
    if (!part)
      continue;
    gtop_counters_merge_values (sum, part);
    if (is_timed) {
      gtop_histogram_merge_totals (&sum->proctime, &part->proctime);
      gtop_histogram_merge_totals (&sum->latency, &part->latency);
    }
  }
  if (sum->many) {
    g_autofree guint64 *owned = sum->many;
    sum->many =
        memcpy (gtop_arena_new (self->arena, guint64, GTOP_N_FIELDS), owned, GTOP_N_FIELDS * sizeof *owned);
  }
}

void gtop_extent_sum (const GtopExtent *self, const GtopEntry *entry, GtopCounters *sum) {
  sum_up (self, entry, sum, FALSE);
}

void gtop_extent_sum_timed (const GtopExtent *self, const GtopEntry *entry, GtopCounters *sum) {
  sum_up (self, entry, sum, TRUE);
}

static const GtopHistogram *histogram_at (const GtopExtent *self, const GtopEntry *entry, GtopDurations which,
                                          guint index) {
  static const GtopHistogram empty = { 0 };
  const GtopCounters *part = part_at (self, entry, index);
  return !part ? &empty : which == GTOP_PROCTIME ? &part->proctime : &part->latency;
}

/* All parts are counted into a table, which is several times quicker than merging them two by two. */
GtopHistogram gtop_extent_histogram (const GtopExtent *self, const GtopEntry *entry, GtopDurations which) {
  if (count_parts (self) == 1)
    return *histogram_at (self, entry, which, 0);
  GtopHistogram sum = { 0 };
  guint32 used[GTOP_BUCKETS / WORD_BITS] = { 0 };
  guint64 counts[GTOP_BUCKETS] = { 0 };
  for (guint i = 0; i < count_parts (self); i++) {
    const GtopHistogram *part = histogram_at (self, entry, which, i);
    gtop_histogram_merge_totals (&sum, part);
    for (guint j = 0; j < part->n_bins; j++) {
      GtopBin bin = part->bins[j];
      counts[bin.bucket] += bin.count;
      used[bin.bucket / WORD_BITS] |= 1U << bin.bucket % WORD_BITS;
    }
  }
  guint n_bins = 0;
  for (guint word = 0; word < G_N_ELEMENTS (used); word++)
    n_bins += used[word] ? (guint) __builtin_popcount (used[word]) : 0;
  sum.bins = gtop_arena_new (self->arena, GtopBin, n_bins);
  for (guint word = 0; word < G_N_ELEMENTS (used); word++)
    for (guint32 left = used[word]; left; left &= left - 1) {
      guint bucket = word * WORD_BITS + (guint) __builtin_ctz (left);
      sum.bins[sum.n_bins++] = (GtopBin){ .bucket = bucket, .count = counts[bucket] };
    }
  return sum;
}
