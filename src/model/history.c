#include "model/history.h"

#include "model/devices.h"

#include <string.h>

static const char *const kept_keys[] = { "busy", "cpu", "fps", "mean", "latency", "fill" };
#define N_KEPT G_N_ELEMENTS (kept_keys)
#define MAX_POINTS (2 * GTOP_HISTORY_POINTS)
#define HEIR_TICKS 16 /* for which the series of an element that was let go waits for its successor */

typedef struct {
  char *path;
  guint ticks_unseen;
  float points[MAX_POINTS][N_KEPT];
} Series;

struct GtopHistory {
  GHashTable *series; /* element id to Series */
  guint n_points;
  guint64 edges[MAX_POINTS + 1]; /* ns: point i lasts from edge i to edge i + 1 */
};

static void series_free (gpointer series) {
  g_free (((Series *) series)->path);
  g_free (series);
}

GtopHistory *gtop_history_new (void) {
  GtopHistory *self = g_new0 (GtopHistory, 1);
  self->series = g_hash_table_new_full (NULL, NULL, NULL, series_free);
  return self;
}

static void copy_series (gpointer id, gpointer series, gpointer table) {
  Series *copy = g_new (Series, 1);
  *copy = *(const Series *) series;
  copy->path = g_strdup (copy->path);
  g_hash_table_insert (table, id, copy);
}

GtopHistory *gtop_history_copy (const GtopHistory *self) {
  GtopHistory *copy = gtop_history_new ();
  copy->n_points = self->n_points;
  memcpy (copy->edges, self->edges, sizeof copy->edges);
  g_hash_table_foreach (self->series, copy_series, copy->series);
  return copy;
}

void gtop_history_free (GtopHistory *self) {
  g_hash_table_unref (self->series);
  g_free (self);
}

void gtop_history_clear (GtopHistory *self) {
  g_hash_table_remove_all (self->series);
  self->n_points = 0;
}

static double mean_of (const GtopHistory *self, const Series *series, guint kept, guint first,
                       guint64 from_ns, guint64 to_ns) {
  double sum = 0, weight = 0;
  for (guint i = first; i < self->n_points && self->edges[i] < to_ns; i++) {
    double overlap = (double) gtop_minus (MIN (self->edges[i + 1], to_ns), MAX (self->edges[i], from_ns));
    if (!isnan (series->points[i][kept])) {
      sum += overlap * series->points[i][kept];
      weight += overlap;
    }
  }
  return weight > 0 ? sum / weight : NAN;
}

/* Merges the two old neighbours that are shortest for their age. */
static void thin (GtopHistory *self) {
  guint best = 0;
  double least = INFINITY;
  for (guint i = 0; i + 2 <= MAX_POINTS - GTOP_HISTORY_POINTS; i++) {
    double cost = (double) (self->edges[i + 2] - self->edges[i]) /
                  (double) (self->edges[MAX_POINTS] - self->edges[i] + 1);
    if (cost < least) {
      least = cost;
      best = i;
    }
  }
  GHashTableIter iter;
  Series *series;
  guint later = MAX_POINTS - best - 2;
  for (g_hash_table_iter_init (&iter, self->series);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &series);) {
    for (guint kept = 0; kept < N_KEPT; kept++)
      series->points[best][kept] =
          (float) mean_of (self, series, kept, best, self->edges[best], self->edges[best + 2]);
    memmove (series->points[best + 1], series->points[best + 2], later * sizeof series->points[0]);
  }
  memmove (&self->edges[best + 1], &self->edges[best + 2], (later + 1) * sizeof self->edges[0]);
  self->n_points--;
}

/* Gives each series an empty point. Returns: (transfer full): by path, the ids that the model has let go. */
static GHashTable *open_point (GtopHistory *self, const GtopModel *model) {
  GHashTable *orphans = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTableIter iter;
  gpointer id;
  Series *series;
  for (g_hash_table_iter_init (&iter, self->series);
       g_hash_table_iter_next (&iter, &id, (gpointer *) &series);) {
    for (guint kept = 0; kept < N_KEPT; kept++)
      series->points[self->n_points][kept] = NAN;
    if (gtop_model_find (model, GPOINTER_TO_UINT (id)))
      continue;
    if (series->ticks_unseen++ < HEIR_TICKS)
      g_hash_table_replace (orphans, series->path, id);
    else
      g_hash_table_iter_remove (&iter);
  }
  return orphans;
}

static Series *series_of (GtopHistory *self, guint32 own_id, const char *path, GHashTable *orphans) {
  Series *series = g_hash_table_lookup (self->series, GUINT_TO_POINTER (own_id));
  if (series)
    return series;
  gpointer id;
  if (g_hash_table_steal_extended (orphans, path, NULL, &id) &&
      g_hash_table_steal_extended (self->series, id, NULL, (gpointer *) &series)) {
    series->ticks_unseen = 0;
  } else {
    series = g_new0 (Series, 1);
    series->path = g_strdup (path);
    for (guint i = 0; i < (self->n_points + 1) * N_KEPT; i++)
      series->points[i / N_KEPT][i % N_KEPT] = NAN;
  }
  g_hash_table_insert (self->series, GUINT_TO_POINTER (own_id), series);
  return series;
}

static void add_device_point (GtopHistory *self, guint32 id, const char *device, const char *part,
                              double load, double memory, GHashTable *orphans) {
  g_autofree char *path = g_strjoin ("/", "", device, part, NULL); /* no element's path starts with a slash */
  float *point = series_of (self, id, path, orphans)->points[self->n_points];
  point[GTOP_TRACK_LOAD] = (float) load;
  point[GTOP_TRACK_MEMORY] = (float) memory;
}

static void add_devices (GtopHistory *self, const GtopFigures *figures, GHashTable *orphans) {
  g_autoptr (GPtrArray) devices = gtop_figures_devices (figures);
  if (devices->len > 0)
    add_device_point (self, GTOP_PROCESS_ID, "", "", gtop_figures_device_load (figures), NAN, orphans);
  GTOP_EACH (GtopDevice, device, devices) {
    const char *name = device->entity->name;
    add_device_point (self, device->entity->id, name, "", device->load_pct, device->memory_bytes, orphans);
    for (GtopEngine engine = 0; engine < GTOP_N_ENGINES; engine++)
      if (device->engine_ids[engine])
        add_device_point (self, device->engine_ids[engine], name, gtop_engine_name (engine),
                          device->engine_pct[engine], NAN, orphans);
  }
}

void gtop_history_add (GtopHistory *self, const GtopModel *model) {
  g_autoptr (GtopFigures) figures = gtop_figures_new (model, GTOP_SCOPE_TICK, FALSE);
  const GtopMetric *metrics[N_KEPT];
  for (guint i = 0; i < N_KEPT; i++)
    metrics[i] = gtop_metric_find (kept_keys[i]);
  if (model->time_ns < self->edges[self->n_points])
    gtop_history_clear (self);
  if (self->n_points == 0)
    self->edges[0] = gtop_minus (model->time_ns, (guint64) figures->duration);
  if (self->n_points == MAX_POINTS)
    thin (self);
  g_autoptr (GHashTable) orphans = open_point (self, model);
  GTOP_EACH (GtopElement, element, figures->rows) {
    Series *series = series_of (self, element->entity->id, element->path, orphans);
    for (guint i = 0; i < N_KEPT; i++)
      series->points[self->n_points][i] = (float) gtop_metric_read (metrics[i], element);
  }
  add_devices (self, figures, orphans);
  self->edges[++self->n_points] = model->time_ns;
}

static guint position_of (const GtopMetric *metric) {
  guint i = 0;
  while (i < N_KEPT && !g_str_equal (kept_keys[i], metric->key))
    i++;
  return i;
}

gboolean gtop_history_keeps (const GtopMetric *metric) {
  return position_of (metric) < N_KEPT;
}

static const Series *find (const GtopHistory *self, guint32 element_id, const GtopMetric *metric) {
  return gtop_history_keeps (metric) ? g_hash_table_lookup (self->series, GUINT_TO_POINTER (element_id))
                                     : NULL;
}

static double point_of (const GtopHistory *self, const Series *series, guint kept, guint ticks_ago) {
  return series && ticks_ago < MIN (self->n_points, GTOP_HISTORY_POINTS)
             ? series->points[self->n_points - 1 - ticks_ago][kept]
             : NAN;
}

double gtop_history_get (const GtopHistory *self, guint32 element_id, const GtopMetric *metric,
                         guint ticks_ago) {
  return point_of (self, find (self, element_id, metric), position_of (metric), ticks_ago);
}

double gtop_history_mean (const GtopHistory *self, guint32 element_id, const GtopMetric *metric,
                          guint64 from_ns, guint64 to_ns) {
  const Series *series = find (self, element_id, metric);
  return series ? mean_of (self, series, position_of (metric), 0, from_ns, to_ns) : NAN;
}

double gtop_history_device_get (const GtopHistory *self, guint32 id, GtopTrack track, guint ticks_ago) {
  return point_of (self, g_hash_table_lookup (self->series, GUINT_TO_POINTER (id)), track, ticks_ago);
}

double gtop_history_device_mean (const GtopHistory *self, guint32 id, GtopTrack track, guint64 from_ns,
                                 guint64 to_ns) {
  const Series *series = g_hash_table_lookup (self->series, GUINT_TO_POINTER (id));
  return series ? mean_of (self, series, track, 0, from_ns, to_ns) : NAN;
}

guint64 gtop_history_time (const GtopHistory *self, guint n_points) {
  return self->edges[self->n_points - MIN (n_points, self->n_points)];
}
