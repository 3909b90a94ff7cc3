#include "model/stretches.h"

struct GtopStretches {
  GPtrArray *ticks; /* of GtopTick: one for each stretch */
  guint length;     /* the regular ticks in a whole stretch */
  guint filled;     /* those in the last */
};

GtopStretches *gtop_stretches_new (void) {
  GtopStretches *self = g_new (GtopStretches, 1);
  *self = (GtopStretches){ .ticks = g_ptr_array_new_with_free_func (gtop_tick_free), .length = 1 };
  return self;
}

void gtop_stretches_free (GtopStretches *self) {
  g_ptr_array_unref (self->ticks);
  g_free (self);
}

static void halve (GtopStretches *self) {
  for (guint i = 0; i + 1 < self->ticks->len; i++) {
    gtop_tick_merge (self->ticks->pdata[i], self->ticks->pdata[i + 1]);
    g_ptr_array_remove_index (self->ticks, i + 1);
  }
  self->length *= 2;
}

void gtop_stretches_add (GtopStretches *self, const GtopTick *tick) {
  if (tick->flags & GTOP_TICK_RESTART) {
    g_ptr_array_set_size (self->ticks, 0);
    self->length = 1;
  }
  if (tick->flags & GTOP_TICK_TOTALS)
    return;
  /* The last tick is a sliver, and joins the stretch before it. */
  if (self->ticks->len == 0 || (self->filled >= self->length && !(tick->flags & GTOP_TICK_LAST))) {
    if (self->ticks->len == GTOP_MAX_STRETCHES)
      halve (self);
    g_ptr_array_add (self->ticks, gtop_tick_new ());
    self->filled = 0;
  }
  GtopTick *last = self->ticks->pdata[self->ticks->len - 1];
  gtop_tick_merge (last, tick);
  g_ptr_array_set_size (last->entities, 0);
  self->filled += !(tick->flags & GTOP_TICK_EXTRA);
}

static gboolean is_known (guint32 id, gconstpointer model) {
  return gtop_model_find (model, id) != NULL;
}

void gtop_stretches_trim (GtopStretches *self, const GtopModel *model) {
  GTOP_EACH (GtopTick, tick, self->ticks)
    if (tick->samples->len > 2 * model->entries->len)
      gtop_tick_keep_samples (tick, is_known, model);
}

GtopFigures *gtop_stretches_figures (const GtopStretches *self, guint index, const GtopModel *model) {
  if (index >= self->ticks->len)
    return NULL;
  GtopModel narrowed = *model;
  GList only = { .data = self->ticks->pdata[index] };
  narrowed.ticks = (GQueue){ &only, &only, 1 };
  GtopFigures *figures = gtop_figures_new (&narrowed, GTOP_SCOPE_TICK, FALSE);
  figures->model = model;
  return figures;
}
