/* What changed from one run to another, and whether by more than the runs vary within themselves. */
#pragma once

#include "diagnose/verdict.h"
#include "model/metrics.h"
#include "model/stretches.h"

enum {
  GTOP_BEFORE,
  GTOP_AFTER
};

typedef struct GtopSpread GtopSpread;

/* One of the two runs. */
typedef struct {
  const char *name;
  GtopFigures *figures; /* of the whole run */
  GtopSpread *spreads;  /* for each element by its index, and then for the whole pipeline: one per metric */
  GPtrArray *verdicts;
} GtopSide;

/* An element in both runs; one that was added or is gone has NULL on the other side. */
typedef struct {
  const GtopElement *in[2];
} GtopPair;

typedef struct {
  GtopSide sides[2];
  GPtrArray *pairs; /* of GtopPair: in the later run's order of flow, and then those that are gone */
} GtopComparison;

typedef struct {
  double values[2];
  double percent;   /* the change, as a share of the first value; infinite from 0 */
  double variation; /* the largest change that could be chance; NAN where a run is too short to tell */
  gboolean is_marked;
} GtopDifference;

/* Borrows @names and @models. */
GtopComparison *gtop_comparison_new (const char *const names[2], GtopModel *const models[2],
                                     GtopStretches *const stretches[2]);
void gtop_comparison_free (GtopComparison *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopComparison, gtop_comparison_free)

/* Of @pair or, with NULL, of the whole pipeline. */
GtopDifference gtop_compare (const GtopComparison *self, const GtopPair *pair, const GtopMetric *metric);
/* Whether the verdicts blame different elements, or only one of them blames any. *@is_known is FALSE where
 * either is "unknown". */
gboolean gtop_bottleneck_moved (const GtopComparison *self, gboolean *is_known);

/* The later of the pair that exists. */
static inline const GtopElement *gtop_pair_element (const GtopPair *pair) {
  return pair->in[GTOP_AFTER] ? pair->in[GTOP_AFTER] : pair->in[GTOP_BEFORE];
}

static inline gboolean gtop_pair_is_whole (const GtopPair *pair) {
  return pair->in[GTOP_BEFORE] && pair->in[GTOP_AFTER];
}

/* Its worst. */
static inline const GtopVerdict *gtop_side_verdict (const GtopSide *side) {
  return side->verdicts->pdata[0];
}
