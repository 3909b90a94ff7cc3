/* Adds up what was measured of an entity over one stretch of time. For figures.c. */
#pragma once

#include "model/model.h"

typedef enum {
  GTOP_PROCTIME,
  GTOP_LATENCY,
} GtopDurations;

typedef struct {
  const GPtrArray *ticks; /* of GtopTick; NULL for the whole run */
  gboolean steady_only;
  GtopArena *arena; /* sums borrow from it or from the model, and are never cleared */
} GtopExtent;

/* Starts to fetch what a sum of @entry will read: with many elements, or cold caches, waiting for memory is
 * most of a sum's time. */
void gtop_extent_prefetch (const GtopExtent *self, const GtopEntry *entry);
/* Fills @sum, which is empty, with all but the histograms. */
void gtop_extent_sum (const GtopExtent *self, const GtopEntry *entry, GtopCounters *sum);
/* The same with the histograms' counts, sums and maxima, and still without their bins. */
void gtop_extent_sum_timed (const GtopExtent *self, const GtopEntry *entry, GtopCounters *sum);
GtopHistogram gtop_extent_histogram (const GtopExtent *self, const GtopEntry *entry, GtopDurations which);
