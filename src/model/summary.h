/* The figures that belong to the whole process, as the dashboard's header and the reports give them. */
#pragma once

#include "model/metrics.h"

typedef struct {
  const char *name;  /* the pipeline's, or the program's where it has several */
  const char *state; /* "PLAYING", "PREROLLING" and so on; "" where unknown */
  double cpu_pct, cpu_limit_pct, unattributed_pct, rss_bytes;
  guint64 not_shown; /* elements and threads past the limits, or gone long ago */
} GtopSummary;

GtopSummary gtop_summary_of (const GtopFigures *figures);
/* "cpu 61% of 200%", or as much of that as is known. */
GtopText gtop_summary_cpu (const GtopSummary *self);
/* Returns: (transfer container): the sinks among the rows. */
GPtrArray *gtop_figures_sinks (const GtopFigures *figures);
/* The share of a stage's running time that @ns is. */
double gtop_stage_percent (const GtopStage *stage, double ns);
