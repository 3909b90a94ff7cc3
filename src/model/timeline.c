#include "model/timeline.h"

#include <string.h>

#define SLIVER 4 /* a tick this many times shorter than the last gives no true rate */

/* A value is @amount over @base. */
typedef struct {
  double amount, base, high;
} Ratio;

typedef struct {
  guint32 role;
  gboolean is_device, is_gone, has_cpu, has_rate;
  Ratio open[GTOP_N_PLOTS];     /* since the last tick that was plotted */
  GArray *points[GTOP_N_PLOTS]; /* nullable; of GtopPoint, by column */
} Series;

struct GtopTimeline {
  GHashTable *parts;  /* id to GtopEntity: the pads and shares that exist */
  GHashTable *series; /* id to Series: elements, devices, engines and the process */
  guint64 time_ns;    /* of the latest tick seen */
  gboolean is_open;   /* that tick has yet to be added */
  guint64 tick_ns;
  guint n_columns;
  guint64 ticks_per_column, ticks_in_last;
  guint64 edges[GTOP_TIMELINE_COLUMNS + 1];
};

#define EACH_SERIES(item, timeline)                                                                          \
  GHashTableIter iter;                                                                                       \
  g_hash_table_iter_init (&iter, (timeline)->series);                                                        \
  for (gpointer item; g_hash_table_iter_next (&iter, NULL, &(item));)

void gtop_point_merge (GtopPoint *self, const GtopPoint *other) {
  if (self->weight == 0) {
    *self = *other;
  } else if (other->weight > 0) {
    self->weight += other->weight;
    self->mean += (other->mean - self->mean) * (other->weight / self->weight);
    self->low = MIN (self->low, other->low);
    self->high = MAX (self->high, other->high);
  }
}

const GtopMetric *gtop_plot_metric (GtopPlot plot) {
  static const char *const keys[GTOP_N_PLOTS] = { "mean", "fps", "fill", "latency", "cpu" };
  return gtop_metric_find (keys[plot]);
}

static void series_free (gpointer data) {
  Series *series = data;
  for (GtopPlot plot = 0; plot < GTOP_N_PLOTS; plot++)
    g_clear_pointer (&series->points[plot], g_array_unref);
  g_free (series);
}

GtopTimeline *gtop_timeline_new (void) {
  GtopTimeline *self = g_new0 (GtopTimeline, 1);
  self->parts = g_hash_table_new_full (NULL, NULL, NULL, gtop_entity_unref);
  self->series = g_hash_table_new_full (NULL, NULL, NULL, series_free);
  return self;
}

void gtop_timeline_free (GtopTimeline *self) {
  g_hash_table_unref (self->parts);
  g_hash_table_unref (self->series);
  g_free (self);
}

static Series *find (const GtopTimeline *self, guint32 id) {
  return g_hash_table_lookup (self->series, GUINT_TO_POINTER (id));
}

static gboolean is_gone (gpointer id, gpointer series, gpointer unused) {
  return ((const Series *) series)->is_gone;
}

static void describe (GtopTimeline *self, GtopEntity *entity) {
  gpointer id = GUINT_TO_POINTER (entity->id);
  if ((entity->kind == GTOP_KIND_PAD || entity->kind == GTOP_KIND_SHARE) &&
      g_hash_table_size (self->parts) < GTOP_MAX_ENTITIES)
    g_hash_table_insert (self->parts, id, gtop_entity_ref (entity));
  if (entity->kind != GTOP_KIND_ELEMENT && entity->kind != GTOP_KIND_PROCESS &&
      entity->kind != GTOP_KIND_DEVICE && entity->kind != GTOP_KIND_ENGINE)
    return;
  if (!find (self, entity->id) && (g_hash_table_size (self->series) < GTOP_TIMELINE_ELEMENTS ||
                                   g_hash_table_foreach_remove (self->series, is_gone, NULL) > 0))
    g_hash_table_insert (self->series, id, g_new0 (Series, 1));
  Series *series = find (self, entity->id);
  if (!series)
    return;
  series->role = entity->role;
  series->is_device = entity->kind == GTOP_KIND_DEVICE;
}

static void open_tick (GtopTimeline *self, const GtopTick *tick) {
  if (self->is_open && self->time_ns == tick->time_ns)
    return;
  if ((tick->flags & GTOP_TICK_RESTART) || tick->time_ns < self->time_ns) {
    g_hash_table_remove_all (self->parts);
    g_hash_table_remove_all (self->series);
    *self = (GtopTimeline){ .parts = self->parts, .series = self->series };
  }
  if (self->ticks_per_column == 0) {
    self->ticks_per_column = 1;
    self->edges[0] = gtop_minus (tick->time_ns, tick->flags & GTOP_TICK_TOTALS ? 0 : tick->duration_ns);
  }
  self->is_open = TRUE;
  self->time_ns = tick->time_ns;
  GTOP_EACH (GtopEntity, entity, tick->entities)
    describe (self, entity);
}

static void add_histogram (Ratio *ratio, const GtopHistogram *histogram) {
  ratio->amount += (double) histogram->sum;
  ratio->base += (double) histogram->count;
  ratio->high = MAX (ratio->high, (double) histogram->max);
}

static void add_cpu (Series *series, const GtopCounters *counters) {
  series->has_cpu |= gtop_counters_has (counters, GTOP_CPU);
  series->open[GTOP_PLOT_CPU].amount +=
      100 * (gtop_value (counters, GTOP_CPU) + gtop_value (counters, GTOP_WORKER_CPU));
}

static void add_own (Series *series, const GtopCounters *counters) {
  add_histogram (&series->open[GTOP_PLOT_PROCTIME], &counters->proctime);
  add_histogram (&series->open[GTOP_PLOT_LATENCY], &counters->latency);
  add_cpu (series, counters);
  series->open[GTOP_PLOT_CPU].base += gtop_value (counters, GTOP_SPAN);
  series->open[GTOP_PLOT_RATE].base += gtop_value (counters, GTOP_SPAN);
  if (series->is_device && gtop_counters_has (counters, GTOP_RSS_BYTES))
    series->open[GTOP_PLOT_FILL] = (Ratio){ .amount = gtop_value (counters, GTOP_RSS_BYTES), .base = 1 };
  if (!gtop_counters_has (counters, GTOP_LEVEL_PERMILLE))
    return;
  series->open[GTOP_PLOT_FILL].amount += gtop_value (counters, GTOP_LEVEL_PERMILLE) / 10;
  series->open[GTOP_PLOT_FILL].base += gtop_value (counters, GTOP_LEVEL_MS);
}

static void add_pad (Series *series, const GtopEntity *pad, const GtopCounters *counters) {
  gboolean is_rated = (series->role == GTOP_ROLE_SINK) == !(pad->flags & GTOP_OUTPUT);
  if (!is_rated || series->role == GTOP_ROLE_BIN || !gtop_counters_has (counters, GTOP_BUFFERS))
    return;
  series->has_rate = TRUE;
  series->open[GTOP_PLOT_RATE].amount += gtop_value (counters, GTOP_BUFFERS) * GTOP_SECOND;
}

void gtop_timeline_note (const GtopTick *tick, const GtopSample *sample, gpointer data) {
  GtopTimeline *self = data;
  open_tick (self, tick);
  const GtopEntity *part = g_hash_table_lookup (self->parts, GUINT_TO_POINTER (sample->id));
  Series *series = find (self, part ? part->parent : sample->id);
  if (!series || (tick->flags & GTOP_TICK_TOTALS))
    return;
  if (!part)
    add_own (series, &sample->counters);
  else if (part->kind == GTOP_KIND_PAD)
    add_pad (series, part, &sample->counters);
  else
    add_cpu (series, &sample->counters);
}

static void halve_points (GArray *points) {
  for (guint i = 0; i < points->len; i++) {
    GtopPoint point = g_array_index (points, GtopPoint, i);
    g_array_index (points, GtopPoint, i) = (GtopPoint){ 0 };
    gtop_point_merge (&g_array_index (points, GtopPoint, i / 2), &point);
  }
}

static void halve (GtopTimeline *self) {
  EACH_SERIES (series, self)
  for (GtopPlot plot = 0; plot < GTOP_N_PLOTS; plot++)
    if (((Series *) series)->points[plot])
      halve_points (((Series *) series)->points[plot]);
  self->n_columns /= 2;
  self->ticks_per_column *= 2;
  for (gsize i = 0; i <= self->n_columns; i++)
    self->edges[i] = self->edges[2 * i];
}

static void plot_series (Series *series, guint column, gboolean is_sliver) {
  if (!series->has_cpu || is_sliver)
    series->open[GTOP_PLOT_CPU].base = 0;
  if (!series->has_rate || is_sliver)
    series->open[GTOP_PLOT_RATE].base = 0;
  for (GtopPlot plot = 0; plot < GTOP_N_PLOTS; plot++) {
    Ratio ratio = series->open[plot];
    if (ratio.base == 0)
      continue;
    if (!series->points[plot])
      series->points[plot] = g_array_new (FALSE, TRUE, sizeof (GtopPoint));
    if (series->points[plot]->len <= column)
      g_array_set_size (series->points[plot], column + 1);
    float mean = (float) (ratio.amount / ratio.base);
    gtop_point_merge (&g_array_index (series->points[plot], GtopPoint, column),
                      &(GtopPoint){ mean, mean, MAX (mean, (float) ratio.high), (float) ratio.base });
  }
  memset (series->open, 0, sizeof series->open);
}

static void plot_tick (GtopTimeline *self) {
  guint64 length_ns = gtop_minus (self->time_ns, self->edges[self->n_columns]);
  if (self->n_columns == 0 || self->ticks_in_last >= self->ticks_per_column) {
    if (self->n_columns == GTOP_TIMELINE_COLUMNS)
      halve (self);
    self->n_columns++;
    self->ticks_in_last = 0;
  }
  self->ticks_in_last++;
  self->edges[self->n_columns] = self->time_ns;
  EACH_SERIES (series, self)
  plot_series (series, self->n_columns - 1, length_ns < self->tick_ns / SLIVER);
  self->tick_ns = length_ns;
}

void gtop_timeline_add (GtopTimeline *self, const GtopTick *tick) {
  open_tick (self, tick);
  GTOP_EACH (GtopSample, sample, tick->samples)
    gtop_timeline_note (tick, sample, self);
  self->is_open = FALSE;
  /* A tick that was cut early is plotted with the next. */
  if (!(tick->flags & GTOP_TICK_EXTRA) || (tick->flags & GTOP_TICK_LAST))
    plot_tick (self);
  GTOP_EACH (GtopEntity, entity, tick->entities) {
    if (find (self, entity->id))
      find (self, entity->id)->is_gone = (entity->flags & GTOP_GONE) != 0;
    if (entity->flags & GTOP_GONE)
      g_hash_table_remove (self->parts, GUINT_TO_POINTER (entity->id));
  }
}

guint gtop_timeline_columns (const GtopTimeline *self, guint64 time_ns) {
  guint n = 0;
  while (n < self->n_columns && self->edges[n] < time_ns)
    n++;
  return n;
}

guint64 gtop_timeline_edge (const GtopTimeline *self, guint column) {
  return self->edges[MIN (column, self->n_columns)];
}

GtopPoint gtop_timeline_point (const GtopTimeline *self, guint32 id, GtopPlot plot, guint column) {
  const GArray *points = find (self, id) ? find (self, id)->points[plot] : NULL;
  return points && column < points->len ? g_array_index (points, GtopPoint, column) : (GtopPoint){ 0 };
}
