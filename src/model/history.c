#include "model/history.h"

static const char *const kept_keys[] = { "busy", "cpu", "fps", "mean", "latency", "fill" };
#define N_KEPT G_N_ELEMENTS (kept_keys)

typedef struct {
  guint64 first, end; /* the ticks that it has points for */
  float points[N_KEPT][GTOP_HISTORY_POINTS];
} Series;

struct GtopHistory {
  GHashTable *series; /* element id to Series */
  guint64 ticks;
};

GtopHistory *gtop_history_new (void) {
  GtopHistory *self = g_new0 (GtopHistory, 1);
  self->series = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void gtop_history_free (GtopHistory *self) {
  g_hash_table_unref (self->series);
  g_free (self);
}

static gboolean is_forgotten (gpointer id, gpointer series, gpointer model) {
  return !gtop_model_find (model, GPOINTER_TO_UINT (id));
}

void gtop_history_add (GtopHistory *self, const GtopModel *model) {
  g_autoptr (GtopFigures) figures = gtop_figures_new (model, GTOP_SCOPE_TICK, FALSE);
  const GtopMetric *metrics[N_KEPT];
  for (guint i = 0; i < N_KEPT; i++)
    metrics[i] = gtop_metric_find (kept_keys[i]);
  GTOP_EACH (GtopElement, element, figures->rows) {
    Series *series = g_hash_table_lookup (self->series, GUINT_TO_POINTER (element->entity->id));
    if (!series)
      g_hash_table_insert (self->series, GUINT_TO_POINTER (element->entity->id), series = g_new0 (Series, 1));
    if (series->end != self->ticks)
      series->first = self->ticks;
    series->end = self->ticks + 1;
    for (guint i = 0; i < N_KEPT; i++)
      series->points[i][self->ticks % GTOP_HISTORY_POINTS] = (float) gtop_metric_read (metrics[i], element);
  }
  self->ticks++;
  g_hash_table_foreach_remove (self->series, is_forgotten, (gpointer) model);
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

double gtop_history_get (const GtopHistory *self, guint32 element_id, const GtopMetric *metric,
                         guint ticks_ago) {
  const Series *series = g_hash_table_lookup (self->series, GUINT_TO_POINTER (element_id));
  guint64 tick = self->ticks - 1 - ticks_ago;
  if (!series || !gtop_history_keeps (metric) || ticks_ago >= GTOP_HISTORY_POINTS || tick < series->first ||
      tick >= series->end)
    return NAN;
  return series->points[position_of (metric)][tick % GTOP_HISTORY_POINTS];
}
