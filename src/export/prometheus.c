#include "export/prometheus.h"

#include "export/exposition.h"
#include "model/devices.h"
#include "model/summary.h"

#include <string.h>

/* The series of an element that has gone stay for a few scrapes, and for a successor of the same path. */
#define LINGER_NS (120 * GTOP_SECOND)

/* In seconds. The same everywhere, so that histograms add up across hosts. */
static const double bounds[] = { 0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03,
                                 0.04,   0.05,   0.1,    0.2,   0.5,   1,     2,    5,    10 };
#define N_BOUNDS G_N_ELEMENTS (bounds)

enum {
  PROCTIME,
  LATENCY,
  N_HISTOGRAMS
};

typedef struct {
  double counts[N_BOUNDS + 1]; /* not cumulative */
  double seconds;
} Buckets;

/* Of all the elements that have had one path. */
typedef struct {
  char *key, *labels;
  guint64 seen_at;            /* by the run's own time */
  const GtopElement *current; /* nullable; only during a write */
  Buckets histograms[N_HISTOGRAMS];
  double totals[]; /* beside the exposed metrics; NAN until measured */
} Series;

struct GtopPrometheus {
  GPtrArray *exposed, *series;
  GHashTable *by_key;
  GPtrArray *verdicts; /* nullable: the last that were written */
  guint64 time_ns, lost;
  double cpu_seconds;
  guint n_refused; /* in the last tick */
};

static void series_free (gpointer data) {
  Series *self = data;
  g_free (self->key);
  g_free (self->labels);
  g_free (self);
}

GtopPrometheus *gtop_prometheus_new (void) {
  GtopPrometheus *self = g_new (GtopPrometheus, 1);
  *self = (GtopPrometheus){ .exposed = gtop_exposed_metrics (),
                            .series = g_ptr_array_new (),
                            .by_key = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, series_free),
                            .cpu_seconds = NAN };
  return self;
}

void gtop_prometheus_free (GtopPrometheus *self) {
  g_ptr_array_unref (self->exposed);
  g_ptr_array_unref (self->series);
  g_hash_table_unref (self->by_key);
  g_clear_pointer (&self->verdicts, g_ptr_array_unref);
  g_free (self);
}

/* The path as a label has it, in which different unprintable characters look alike. */
static char *key_of (const GtopElement *element) {
  return gtop_printable_text (element->path, FALSE, TRUE);
}

static char *labels_of (const GtopElement *element) {
  static const char *const roles[] = { "filter", "source", "sink", "queue", "aggregator", "merger", "bin" };
  GString *labels = g_string_new (NULL);
  guint32 role = element->entity->role;
  gtop_label_append (labels, "element", element->entity->name);
  gtop_label_append (labels, "path", element->path);
  gtop_label_append (labels, "factory", element->entity->type);
  gtop_label_append (labels, "role", role < G_N_ELEMENTS (roles) ? roles[role] : NULL);
  return g_string_free (labels, FALSE);
}

/* Returns: (nullable): NULL past the limit. */
static Series *series_for (GtopPrometheus *self, const GtopElement *element) {
  g_autofree char *key = key_of (element);
  Series *series = g_hash_table_lookup (self->by_key, key);
  if (series || self->series->len >= GTOP_PROMETHEUS_MAX_ELEMENTS)
    return series;
  series = g_malloc0 (sizeof (Series) + self->exposed->len * sizeof (double));
  series->key = g_steal_pointer (&key);
  series->labels = labels_of (element);
  for (guint i = 0; i < self->exposed->len; i++)
    series->totals[i] = NAN;
  g_ptr_array_add (self->series, series);
  g_hash_table_insert (self->by_key, series->key, series);
  return series;
}

static void grow (double *total, double amount) {
  if (isfinite (amount))
    *total = (isnan (*total) ? 0 : *total) + fmax (amount, 0);
}

static void add_histogram (Buckets *buckets, const GtopHistogram *histogram) {
  guint place = 0;
  for (guint i = 0; i < histogram->n_bins; i++) {
    while (place < N_BOUNDS && (double) gtop_bucket_middle (histogram->bins[i].bucket) > bounds[place] * 1e9)
      place++;
    buckets->counts[place] += (double) histogram->bins[i].count;
  }
  buckets->seconds += (double) histogram->sum / GTOP_SECOND;
}

static void add_element (GtopPrometheus *self, const GtopElement *element) {
  Series *series = series_for (self, element);
  self->n_refused += !series;
  if (!series)
    return;
  for (guint i = 0; i < self->exposed->len; i++) {
    const GtopExposed *exposed = self->exposed->pdata[i];
    double seconds = exposed->how == GTOP_SERVED_OVER_TIME ? element->span / GTOP_SECOND : 1;
    if (exposed->how != GTOP_SERVED_AS_GAUGE)
      grow (&series->totals[i], gtop_metric_read (exposed->metric, element) * exposed->scale * seconds);
  }
  add_histogram (&series->histograms[PROCTIME], gtop_element_durations (element, GTOP_PROCTIME));
  add_histogram (&series->histograms[LATENCY], gtop_element_durations (element, GTOP_LATENCY));
  series->seen_at = self->time_ns;
}

/* When there is no room, the living come first. */
static void forget_gone (GtopPrometheus *self) {
  guint kept = 0;
  GTOP_EACH (Series, series, self->series)
    if (self->time_ns - series->seen_at <= (self->n_refused ? 0 : LINGER_NS))
      self->series->pdata[kept++] = series;
    else
      g_hash_table_remove (self->by_key, series->key);
  g_ptr_array_set_size (self->series, (int) kept);
}

void gtop_prometheus_add (GtopPrometheus *self, const GtopModel *model) {
  const GtopTick *tick = model->ticks.tail->data;
  g_autoptr (GtopFigures) figures = gtop_figures_new (model, GTOP_SCOPE_TICK, FALSE);
  self->time_ns += tick->duration_ns;
  self->lost += tick->lost;
  self->n_refused = 0;
  grow (&self->cpu_seconds, gtop_counters_get (&figures->process_counters, GTOP_CPU) / GTOP_SECOND);
  /* Sinks come last in the flow, and must not be what a large pipeline loses. */
  for (int takes_sinks = TRUE; takes_sinks >= FALSE; takes_sinks--)
    GTOP_EACH (GtopElement, element, figures->rows)
      if ((element->entity->role == GTOP_ROLE_SINK) == takes_sinks)
        add_element (self, element);
  forget_gone (self);
}

static void write_one (GString *out, const char *name, const char *help, double value) {
  GtopFamily family = { name, g_str_has_suffix (name, "_total") ? "counter" : "gauge", help, FALSE };
  gtop_family_write (&family, out, "", "", "", value);
}

static void write_process (const GtopPrometheus *self, const GtopFigures *figures, GString *out) {
  GtopSummary summary = gtop_summary_of (figures);
  write_one (out, "observed_seconds_total", "Time that the figures cover; it stands still if the input does",
             (double) self->time_ns / GTOP_SECOND);
  write_one (out, "lost_records_total", "Records that could be neither kept nor merged", (double) self->lost);
  write_one (out, "elements_not_shown", "Elements and threads past the limits, which have no series",
             (double) summary.not_shown + self->n_refused);
  write_one (out, "process_cpu_seconds_total", "CPU time of the watched process", self->cpu_seconds);
  write_one (out, "process_cpu_limit_cores", "The CPU that it may use", summary.cpu_limit_pct / 100);
  write_one (out, "process_resident_memory_bytes", "Its resident memory", summary.rss_bytes);
}

static void write_devices (const GtopFigures *figures, GString *out) {
  GtopFamily load = { "device_load_ratio", "gauge",
                      "The process's load on a GPU's engine; engine=device is everyone's (over the window)",
                      FALSE },
             memory = { "device_memory_bytes", "gauge", "The process's memory on a GPU", FALSE };
  g_autoptr (GPtrArray) devices = gtop_figures_devices (figures);
  g_autoptr (GString) later = g_string_new (NULL);
  GTOP_EACH (GtopDevice, device, devices) {
    g_autoptr (GString) labels = g_string_new (NULL);
    gtop_label_append (labels, "device", device->entity->name);
    gtop_label_append (labels, "address", device->entity->detail);
    gtop_label_append (labels, "source", device->entity->type);
    for (GtopEngine engine = 0; engine < GTOP_N_ENGINES; engine++) {
      g_autofree char *label = g_strdup_printf ("engine=\"%s\"", gtop_engine_name (engine));
      gtop_family_write (&load, out, "", labels->str, label, device->engine_pct[engine] / 100);
    }
    gtop_family_write (&memory, later, "", labels->str, "", device->memory_bytes);
  }
  g_string_append (out, later->str);
}

static void write_verdicts (const GPtrArray *verdicts, GString *out) {
  GtopFamily families[] = {
    { "verdict", "gauge", "1 for each connected graph's verdict, with the element to blame", FALSE },
    { "ceiling_fps", "gauge", "The rate that the sink could reach, given the busiest thread", FALSE },
  };
  for (guint i = 0; i < G_N_ELEMENTS (families); i++) {
    g_autoptr (GHashTable) written = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
    GTOP_EACH (GtopVerdict, verdict, verdicts) {
      g_autoptr (GString) labels = g_string_new (NULL);
      if (i == 0) {
        gtop_label_append (labels, "kind", gtop_verdict_kind_name (verdict->kind));
        gtop_label_append (labels, "element", verdict->element);
      }
      gtop_label_append (labels, "sink", verdict->sink);
      if (g_hash_table_size (written) < GTOP_PROMETHEUS_MAX_ELEMENTS &&
          g_hash_table_add (written, g_strdup (labels->str)))
        gtop_family_write (&families[i], out, "", labels->str, "", i == 0 ? 1 : verdict->ceiling);
    }
  }
}

static void write_metrics (const GtopPrometheus *self, GString *out) {
  GtopFamily family = { 0 };
  for (guint i = 0; i < self->exposed->len; i++) {
    const GtopExposed *exposed = self->exposed->pdata[i];
    gboolean is_gauge = exposed->how == GTOP_SERVED_AS_GAUGE;
    if (g_strcmp0 (family.name, exposed->name) != 0)
      family = (GtopFamily){ exposed->name, is_gauge ? "gauge" : "counter", exposed->help, FALSE };
    GTOP_EACH (Series, series, self->series)
      if (!is_gauge || series->current)
        gtop_family_write (&family, out, "", series->labels, exposed->label,
                           is_gauge ? gtop_metric_read (exposed->metric, series->current) * exposed->scale
                                    : series->totals[i]);
  }
}

static void write_histogram (GtopFamily *family, const char *labels, const Buckets *buckets, GString *out) {
  double count = 0, so_far = 0;
  for (guint i = 0; i <= N_BOUNDS; i++)
    count += buckets->counts[i];
  if (count == 0)
    return;
  for (guint i = 0; i <= N_BOUNDS; i++) {
    char bound[G_ASCII_DTOSTR_BUF_SIZE], label[sizeof bound + sizeof "le=\"\""];
    g_snprintf (label, sizeof label, "le=\"%s\"",
                i < N_BOUNDS ? g_ascii_formatd (bound, sizeof bound, "%g", bounds[i]) : "+Inf");
    so_far += buckets->counts[i];
    gtop_family_write (family, out, "_bucket", labels, label, so_far);
  }
  gtop_family_write (family, out, "_sum", labels, "", buckets->seconds);
  gtop_family_write (family, out, "_count", labels, "", count);
}

/* Of several elements with one path, the gauges are of one that still exists. */
static void find_current (GtopPrometheus *self, const GtopFigures *figures) {
  GTOP_EACH (Series, series, self->series)
    series->current = NULL;
  GTOP_EACH (GtopElement, element, figures->rows) {
    g_autofree char *key = key_of (element);
    Series *series = g_hash_table_lookup (self->by_key, key);
    if (!series || (series->current && !series->current->entry->gone_at))
      continue;
    series->current = element;
    g_free (series->labels); /* a trace can take a while to show what an element is */
    series->labels = labels_of (element);
  }
}

void gtop_prometheus_write (GtopPrometheus *self, const GtopModel *model, GString *out) {
  GtopFamily histograms[N_HISTOGRAMS] = {
    [PROCTIME] = { "element_proctime_seconds", "histogram", "The element's own time for one buffer", FALSE },
    [LATENCY] = { "element_latency_seconds", "histogram",
                  "Time that a buffer stays in the element; for a sink, since the source", FALSE },
  };
  g_autoptr (GtopFigures) figures = gtop_figures_new (model, GTOP_SCOPE_WINDOW, FALSE);
  g_autoptr (GPtrArray) previous = self->verdicts;
  self->verdicts = gtop_diagnose_figures (figures, previous);
  find_current (self, figures);
  write_process (self, figures, out);
  write_devices (figures, out);
  write_verdicts (self->verdicts, out);
  write_metrics (self, out);
  for (guint i = 0; i < N_HISTOGRAMS; i++)
    GTOP_EACH (Series, series, self->series)
      write_histogram (&histograms[i], series->labels, &series->histograms[i], out);
}
