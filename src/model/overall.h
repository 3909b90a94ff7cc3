/* The few metrics that a whole pipeline has, as well as its elements. */
#pragma once

#include "model/metrics.h"

/* Whether @metric is one of them: the rates, the latencies, the drops and the CPU. */
gboolean gtop_metric_is_overall (const GtopMetric *metric);
/* A rate is the slowest sink's and a latency the longest at a sink; drops add up; CPU is the process's.
 * Returns NAN where not measured. @sink, if given, is set to the sink that the value is of, or to NULL. */
double gtop_overall_read (const GtopMetric *metric, const GtopFigures *figures, const GtopElement **sink);
