/* How close each part of a graph is to its limit. A load of 1 is saturated, and the graph could go faster by
 * the inverse of its largest load. */
#pragma once

#include "diagnose/pace.h"

/* A stage, or the device behind a saturated asynchronous element. */
typedef struct {
  const GtopStage *stage;    /* for a device, the one that feeds it */
  const GtopElement *device; /* nullable */
  double load;
  double scale; /* turns a busy time on it into load */
} GtopLoad;

typedef struct {
  const GtopGraph *graph;
  GArray *loads; /* of GtopLoad, largest first */
  GtopPace *pace;
  double cores_used;   /* by this graph, at the rate that reaches the sinks */
  double cores_free;   /* NAN where unknown */
  gboolean runs_ahead; /* a stage is flat out, though what follows takes less */
} GtopLoads;

GtopLoads *gtop_loads_new (const GtopGraph *graph);
void gtop_loads_free (GtopLoads *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopLoads, gtop_loads_free)

static inline const GtopLoad *gtop_load_at (const GtopLoads *self, guint index) {
  return index < self->loads->len ? &g_array_index (self->loads, GtopLoad, index) : NULL;
}

/* The busy time that @share adds to its stage. */
double gtop_share_work (const GtopShare *share);
/* Returns: (nullable): the busiest element of @load, or the one with @favoured_id if it is nearly as busy. */
const GtopElement *gtop_load_culprit (const GtopLoad *load, guint32 favoured_id);
/* Returns: (nullable): the input of the sink that best shows the rate of @element, which may be NULL. */
const GtopPad *gtop_graph_sink_after (const GtopGraph *graph, const GtopElement *element,
                                      const GtopStage *stage);

/* By how much the graph could speed up before it ran out of cores. */
double gtop_loads_core_gain (const GtopLoads *self);
/* The same before its live sources or synced sinks set the pace; NAN where they do not tell their rate.
 * @pacer is set to the one that would. */
double gtop_loads_pace_gain (const GtopLoads *self, const GtopElement **pacer);
