#include "model/overall.h"

#include "model/summary.h"

static gboolean is (const GtopMetric *metric, const char *key) {
  return g_str_equal (metric->key, key);
}

static gboolean is_latency (const GtopMetric *metric) {
  return metric->unit == GTOP_UNIT_NS && g_str_has_prefix (metric->key, "latency");
}

gboolean gtop_metric_is_overall (const GtopMetric *metric) {
  static const char *const keys[] = { "fps", "bytes_per_s", "dropped", "cpu", "cpu_per_buffer", NULL };
  return g_strv_contains (keys, metric->key) || is_latency (metric);
}

/* @direction is 1 for the largest, -1 for the smallest. Subtitles and RTCP are slow by nature. */
static const GtopElement *extreme_sink (const GtopMetric *metric, const GtopFigures *figures, int direction) {
  g_autoptr (GPtrArray) sinks = gtop_figures_sinks (figures);
  const GtopElement *best = NULL;
  GTOP_EACH (GtopElement, sink, sinks) {
    const GtopPad *input = gtop_busiest_pad (sink->inputs);
    double value = gtop_metric_read (metric, sink);
    if (!isnan (value) && !(input && gtop_pad_is_sparse (input)) &&
        (!best || direction * (value - gtop_metric_read (metric, best)) > 0))
      best = sink;
  }
  return best;
}

static double total (const GtopMetric *metric, const GtopFigures *figures) {
  double sum = NAN;
  GTOP_EACH (GtopElement, element, figures->rows) {
    double value = gtop_metric_read (metric, element);
    sum = isnan (sum) ? value : isnan (value) ? sum : sum + value;
  }
  return sum;
}

double gtop_overall_read (const GtopMetric *metric, const GtopFigures *figures, const GtopElement **sink) {
  const GtopElement *chosen = NULL;
  double value = NAN;
  if (is (metric, "dropped")) {
    value = total (metric, figures);
  } else if (is (metric, "cpu")) {
    value = gtop_summary_of (figures).cpu_pct;
  } else if (is (metric, "cpu_per_buffer")) {
    const GtopElement *slowest = extreme_sink (gtop_metric_find ("fps"), figures, -1);
    if (slowest)
      value = gtop_counters_get (&figures->process_counters, GTOP_CPU) / gtop_read (slowest, "buffers_in");
  } else if (gtop_metric_is_overall (metric)) {
    chosen = extreme_sink (metric, figures, is_latency (metric) ? 1 : -1);
    value = chosen ? gtop_metric_read (metric, chosen) : NAN;
  }
  if (sink)
    *sink = chosen;
  return isfinite (value) ? value : NAN;
}
