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
} GtopExtent;

/* Adds to @sum all but the histograms. */
void gtop_extent_sum (const GtopExtent *self, const GtopEntry *entry, GtopCounters *sum);
/* The same with the histograms' counts, sums and maxima, and still without their bins. */
void gtop_extent_sum_timed (const GtopExtent *self, const GtopEntry *entry, GtopCounters *sum);
/* The bins of the result are borrowed, from the model or from @arena. */
GtopHistogram gtop_extent_histogram (const GtopExtent *self, const GtopEntry *entry, GtopDurations which,
                                     GtopArena *arena);
