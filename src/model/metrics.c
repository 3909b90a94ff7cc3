#include "model/metrics.h"

#include <string.h>

enum {
  COUNT = -1,
  MEAN = -2,
  MAXIMUM = -3
}; /* other statistics are percentiles */
enum {
  INPUTS,
  OUTPUTS
};

static double statistic (const GtopElement *element, GtopDurations durations, int which) {
  const GtopHistogram *totals =
      durations == GTOP_PROCTIME ? &element->counters.proctime : &element->counters.latency;
  switch (which) {
  case COUNT: return totals->count ? (double) totals->count : NAN;
  case MEAN: return gtop_histogram_mean (totals);
  case MAXIMUM: return gtop_histogram_max (totals);
  default: return gtop_histogram_quantile (gtop_element_durations (element, durations), which / 100.0);
  }
}

static double read_proctime (const GtopElement *element, int which) {
  return statistic (element, GTOP_PROCTIME, which);
}

static double read_latency (const GtopElement *element, int which) {
  return statistic (element, GTOP_LATENCY, which);
}

static double percent_of_span (const GtopElement *element, double ns) {
  return element->has_times && element->span > 0 ? 100 * ns / element->span : NAN;
}

static double read_state (const GtopElement *element, int state) {
  return gtop_knows_state (element, state) ? percent_of_span (element, element->times.in[state]) : NAN;
}

static double read_busy (const GtopElement *element, int unused) {
  const GtopCounters *counters = &element->counters;
  /* Where threads are unknown, an element that does not hold buffers is busy for its proctime. */
  if (!element->has_times && counters->proctime.count > 0 && element->entity->role == GTOP_ROLE_FILTER &&
      !(element->entity->flags & (GTOP_HOLDS | GTOP_SYNCS)) && element->span > 0)
    return MIN (
        100 * ((double) counters->proctime.sum - gtop_value (counters, GTOP_HELD_TIME)) / element->span, 100);
  return gtop_knows_state (element, GTOP_WAIT) ? percent_of_span (element, gtop_busy (&element->times)) : NAN;
}

static double read_cpu (const GtopElement *element, int unused) {
  return percent_of_span (element,
                          element->times.in[GTOP_CPU] + gtop_value (&element->counters, GTOP_WORKER_CPU));
}

static double read_cpu_per_buffer (const GtopElement *element, int unused) {
  return read_cpu (element, 0) / 100 * element->span / read_proctime (element, COUNT);
}

static double read_app (const GtopElement *element, int unused) {
  return gtop_knows_state (element, GTOP_APP) ? percent_of_span (element, element->app_time) : NAN;
}

static double read_buffers (const GtopElement *element, int side) {
  const GPtrArray *pads = side == INPUTS ? element->inputs : element->outputs;
  return pads->len == 0 && element->has_times && gtop_knows_state (element, GTOP_WAIT)
             ? 0
             : gtop_pads_total (pads, GTOP_BUFFERS);
}

static double read_rate (const GtopElement *element, int field) {
  return gtop_per_second (gtop_pads_total (gtop_element_rated_pads (element), field), element->span);
}

static double read_max_rate (const GtopElement *element, int unused) {
  if (element->is_saturated)
    return read_rate (element, GTOP_BUFFERS);
  /* What these do for a buffer is to hand it over, which says nothing of their capacity. */
  if (element->is_async || element->entity->role == GTOP_ROLE_QUEUE)
    return NAN;
  double each = gtop_histogram_mean (&element->counters.proctime);
  /* A mixer's wait for its workers looks to a hook like its wait for input, and is in no sample. */
  if (element->entity->role == GTOP_ROLE_AGGREGATOR)
    each += gtop_value (&element->counters, GTOP_WORKER_PEAK) / (double) element->counters.proctime.count;
  return gtop_per_second (1, each);
}

static double read_counter (const GtopElement *element, int field) {
  return gtop_counters_get (&element->counters, field);
}

static double read_level (const GtopElement *element, int field) {
  double ms = gtop_value (&element->counters, GTOP_LEVEL_MS);
  double scale = field == GTOP_LEVEL_TIME_US ? GTOP_US : field == GTOP_LEVEL_PERMILLE ? 0.1 : 1;
  return ms > 0 ? scale * gtop_counters_get (&element->counters, field) / ms : NAN;
}

static double read_in_flight (const GtopElement *element, int unused) {
  return element->is_async ? gtop_element_in_flight (element) : NAN;
}

static double read_age (const GtopElement *element, int unused) {
  double age = NAN;
  GTOP_EACH (GtopPad, pad, gtop_element_rated_pads (element))
    age = fmin (age, gtop_counters_get (&pad->counters, GTOP_IDLE));
  return age;
}

static double read_nominal (const GtopElement *element, int unused) {
  const GtopPad *pad = gtop_busiest_pad (gtop_element_rated_pads (element));
  return pad ? gtop_pad_nominal_rate (pad) : NAN;
}

static double read_thread (const GtopElement *element, int side) {
  const GtopPad *pad =
      gtop_busiest_pad (side == INPUTS && element->inputs->len > 0 ? element->inputs : element->outputs);
  return pad && pad->stage ? pad->stage->number : NAN;
}

// clang-format off
const GtopMetric gtop_metrics[] = {
  { "name", "ELEMENT", NULL, GTOP_UNIT_TEXT, NULL, 0, "Its name, or its path where two share a name" },
  { "thread", "THREAD", NULL, GTOP_UNIT_TEXT, read_thread, INPUTS, "The streaming thread that runs it; 1→2 hands over" },
  { "buffers_in", "IN", "buffers_in", GTOP_UNIT_COUNT, read_buffers, INPUTS, "Buffers received" },
  { "buffers_out", "OUT", "buffers_out", GTOP_UNIT_COUNT, read_buffers, OUTPUTS, "Buffers sent" },
  { "dropped", "DROPS", "dropped", GTOP_UNIT_COUNT, read_counter, GTOP_DROPPED, "Buffers leaked by a queue or dropped as late" },
  { "fps", "RATE/S", "fps", GTOP_UNIT_RATE, read_rate, GTOP_BUFFERS, "Frames, packets or buffers a second leaving it (arriving, for a sink)" },
  { "nominal_fps", "CAPS FPS", "nominal_fps", GTOP_UNIT_NUMBER, read_nominal, 0, "The frame rate that its caps ask for" },
  { "bytes_per_s", "BYTES/S", "bytes_per_s", GTOP_UNIT_BYTES, read_rate, GTOP_BYTES, "Bytes a second leaving it (arriving, for a sink)" },
  { "age", "AGE", "last_buffer_age_ns", GTOP_UNIT_NS, read_age, 0, "Time since the last buffer of a source, mixer or sink" },
  { "count", "COUNT", "proctime_ns.count", GTOP_UNIT_COUNT, read_proctime, COUNT, "Proctime samples" },
  { "mean", "MEAN", "proctime_ns.mean", GTOP_UNIT_NS, read_proctime, MEAN, "Mean proctime: its own time for one buffer, without waits for others" },
  { "p50", "MEDIAN", "proctime_ns.p50", GTOP_UNIT_NS, read_proctime, 50, "Median proctime" },
  { "p95", "P95", "proctime_ns.p95", GTOP_UNIT_NS, read_proctime, 95, "95th percentile of proctime" },
  { "p99", "P99", "proctime_ns.p99", GTOP_UNIT_NS, read_proctime, 99, "99th percentile of proctime" },
  { "max", "MAX", "proctime_ns.max", GTOP_UNIT_NS, read_proctime, MAXIMUM, "Longest proctime" },
  { "max_fps", "MAX/S", "max_fps", GTOP_UNIT_NUMBER, read_max_rate, 0, "The rate it could reach with a thread to itself: 1 / mean" },
  { "busy", "BUSY", "busy_pct", GTOP_UNIT_PERCENT, read_busy, 0, "Share of time working: cpu + wait + runnable" },
  { "cpu", "CPU", "cpu_pct", GTOP_UNIT_PERCENT, read_cpu, 0, "CPU, its worker threads included; 100% is one core" },
  { "cpu_per_buffer", "CPU/BUF", "cpu_per_buffer_ns", GTOP_UNIT_NS, read_cpu_per_buffer, 0, "CPU time for one buffer, its worker threads included" },
  { "app", "APP", "app_pct", GTOP_UNIT_PERCENT, read_app, 0, "The part of busy spent in the application's probes and callbacks" },
  { "on_cpu", "ON CPU", "time_pct.cpu", GTOP_UNIT_PERCENT, read_state, GTOP_CPU, "On a CPU, in streaming threads" },
  { "wait", "WAIT", "time_pct.wait", GTOP_UNIT_PERCENT, read_state, GTOP_WAIT, "Off the CPU for a reason of its own: a device, a disk, a lock" },
  { "runnable", "NO CORE", "time_pct.runnable", GTOP_UNIT_PERCENT, read_state, GTOP_RUNNABLE, "Ready to run, with no free core" },
  { "clock", "CLOCK", "time_pct.clock", GTOP_UNIT_PERCENT, read_state, GTOP_CLOCK, "Waiting for the right moment" },
  { "blocked", "BLOCKED", "time_pct.blocked", GTOP_UNIT_PERCENT, read_state, GTOP_BLOCKED, "Waiting for room downstream" },
  { "starved", "STARVED", "time_pct.starved", GTOP_UNIT_PERCENT, read_state, GTOP_STARVED, "Waiting for input" },
  { "paused", "PAUSED", "time_pct.paused", GTOP_UNIT_PERCENT, read_state, GTOP_PAUSED, "Prerolled, paused, or past the end of its stream" },
  { "latency_count", "LAT N", "latency_ns.count", GTOP_UNIT_COUNT, read_latency, COUNT, "Latency samples" },
  { "latency", "LATENCY", "latency_ns.mean", GTOP_UNIT_NS, read_latency, MEAN, "Mean time that a buffer stays in it; for a sink, since the source" },
  { "latency_p50", "LAT P50", "latency_ns.p50", GTOP_UNIT_NS, read_latency, 50, "Median latency" },
  { "latency_p95", "LAT P95", "latency_ns.p95", GTOP_UNIT_NS, read_latency, 95, "95th percentile of latency" },
  { "latency_p99", "LAT P99", "latency_ns.p99", GTOP_UNIT_NS, read_latency, 99, "99th percentile of latency" },
  { "latency_max", "LAT MAX", "latency_ns.max", GTOP_UNIT_NS, read_latency, MAXIMUM, "Longest latency" },
  { "in_flight", "IN FLIGHT", "in_flight", GTOP_UNIT_NUMBER, read_in_flight, 0, "Mean buffers inside an asynchronous element" },
  { "queue_buffers", "QUEUED", "queue.buffers", GTOP_UNIT_NUMBER, read_level, GTOP_LEVEL_BUFFERS, "Mean buffers in a queue" },
  { "queue_bytes", "Q BYTES", "queue.bytes", GTOP_UNIT_BYTES, read_level, GTOP_LEVEL_BYTES, "Mean bytes in a queue" },
  { "queue_time", "Q TIME", "queue.time_ns", GTOP_UNIT_NS, read_level, GTOP_LEVEL_TIME_US, "Mean duration of the media in a queue" },
  { "fill", "QUEUE", "queue.fill_pct", GTOP_UNIT_PERCENT, read_level, GTOP_LEVEL_PERMILLE, "Mean level of a queue, against its nearest limit" },
  { "packets_lost", "LOST", "rtp.lost", GTOP_UNIT_COUNT, read_counter, GTOP_PACKETS_LOST, "Packets that a jitter buffer gave up on" },
  { "packets_late", "LATE", "rtp.late", GTOP_UNIT_COUNT, read_counter, GTOP_PACKETS_LATE, "Packets that reached a jitter buffer too late" },
  { 0 },
};
// clang-format on

const GtopMetric *gtop_metric_find (const char *key) {
  static GHashTable *by_key;
  if (g_once_init_enter (&by_key)) {
    GHashTable *table = g_hash_table_new (g_str_hash, g_str_equal);
    for (const GtopMetric *metric = gtop_metrics; metric->key; metric++) {
      g_hash_table_insert (table, (gpointer) metric->key, (gpointer) metric);
      if (metric->json)
        g_hash_table_insert (table, (gpointer) metric->json, (gpointer) metric);
    }
    g_once_init_leave (&by_key, table);
  }
  return g_hash_table_lookup (by_key, key);
}

double gtop_metric_read (const GtopMetric *self, const GtopElement *element) {
  double value = self->read ? self->read (element, self->argument) : NAN;
  return isfinite (value) ? value : NAN;
}

double gtop_read (const GtopElement *element, const char *key) {
  return gtop_metric_read (gtop_metric_find (key), element);
}

static GtopText format_threads (const GtopElement *element) {
  double in = read_thread (element, INPUTS), out = read_thread (element, OUTPUTS);
  if (isnan (in) || isnan (out) || in == out)
    return gtop_format_count (isnan (in) ? out : in);
  GtopText both;
  g_snprintf (both.text, sizeof both.text, "%s→%s",
              element->inputs->len > 1 ? "*" : gtop_format_count (in).text,
              element->outputs->len > 1 ? "*" : gtop_format_count (out).text);
  return both;
}

GtopText gtop_metric_text (const GtopMetric *self, const GtopElement *element) {
  double value = gtop_metric_read (self, element);
  switch (self->unit) {
  case GTOP_UNIT_TEXT: return format_threads (element);
  case GTOP_UNIT_COUNT: return gtop_format_count (value);
  case GTOP_UNIT_NS: return gtop_format_time (value);
  case GTOP_UNIT_PERCENT: return gtop_format_percent (value);
  case GTOP_UNIT_BYTES: return gtop_format_bytes (value);
  case GTOP_UNIT_RATE:
    return gtop_format_rate (value, gtop_pad_counts (gtop_busiest_pad (gtop_element_rated_pads (element))),
                             TRUE);
  default: return gtop_format_number (value);
  }
}

char *gtop_metric_format (const GtopMetric *self, const GtopElement *element) {
  return g_strdup (self->read ? gtop_metric_text (self, element).text : element->label);
}

typedef struct {
  GtopElement *element;
  double value;
  guint place; /* in the order of flow */
} SortItem;

typedef struct {
  gboolean by_name;
  int direction;
} SortOrder;

static int compare_items (gconstpointer left, gconstpointer right, gpointer data) {
  const SortItem *a = left, *b = right;
  const SortOrder *order = data;
  int result = order->by_name ? strcmp (a->element->label, b->element->label)
                              : (a->value > b->value) - (a->value < b->value);
  if (isnan (a->value) != isnan (b->value))
    return isnan (a->value) ? 1 : -1;
  return result ? result * order->direction : (a->place > b->place) - (a->place < b->place);
}

GPtrArray *gtop_metric_sort (const GtopMetric *self, const GtopFigures *figures, gboolean inverted) {
  g_autoptr (GArray) items = g_array_sized_new (FALSE, FALSE, sizeof (SortItem), figures->rows->len);
  GTOP_EACH (GtopElement, element, figures->rows) {
    /* Percentages that read the same keep the order of flow, so that idle rows do not shuffle. */
    double value = gtop_metric_read (self, element);
    SortItem item = { element, self->unit == GTOP_UNIT_PERCENT ? nearbyint (value) : value, items->len };
    g_array_append_val (items, item);
  }
  SortOrder order = { !self->read, (self->unit == GTOP_UNIT_TEXT) != inverted ? 1 : -1 };
  g_array_sort_with_data (items, compare_items, &order);
  GPtrArray *sorted = g_ptr_array_sized_new (items->len);
  for (guint i = 0; i < items->len; i++)
    g_ptr_array_add (sorted, g_array_index (items, SortItem, i).element);
  return sorted;
}
