#include "diagnose/graph.h"

static void graph_free (gpointer data) {
  GtopGraph *self = data;
  g_ptr_array_unref (self->pads);
  g_ptr_array_unref (self->elements);
  g_ptr_array_unref (self->stages);
  g_ptr_array_unref (self->sources);
  g_ptr_array_unref (self->sinks);
  g_free (self);
}

static void join (GtopGraphs *all, GtopGraph *graph, GtopPad *pad) {
  if (!pad || all->of_pad[pad->index])
    return;
  all->of_pad[pad->index] = graph;
  g_ptr_array_add (graph->pads, pad);
}

static void join_lane (GtopGraphs *all, GtopGraph *graph, const GtopPad *pad) {
  const GPtrArray *sides[] = { pad->element->inputs, pad->element->outputs };
  for (guint i = 0; i < G_N_ELEMENTS (sides); i++)
    GTOP_EACH (GtopPad, sibling, sides[i])
      if (sibling->entity->lane == pad->entity->lane)
        join (all, graph, sibling);
}

static void add_stage (GtopGraph *self, GHashTable *seen, GtopStage *stage) {
  if (stage && g_hash_table_add (seen, stage))
    g_ptr_array_add (self->stages, stage);
}

static GtopGraph *graph_new (GtopGraphs *all, GtopPad *seed) {
  GtopGraph *self = g_new (GtopGraph, 1);
  *self = (GtopGraph){ all->figures,       g_ptr_array_new (), g_ptr_array_new (),    g_ptr_array_new (),
                       g_ptr_array_new (), g_ptr_array_new (), seed->entry->pipeline, 0 };
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  join (all, self, seed);
  GTOP_EACH (GtopPad, pad, self->pads) {
    GtopElement *element = pad->element;
    gboolean is_new = g_hash_table_add (seen, element);
    join (all, self, pad->peer);
    if (is_new || pad->entity->lane)
      join_lane (all, self, pad);
    if (is_new)
      g_ptr_array_add (self->elements, element);
    add_stage (self, seen, pad->stage);
    /* A pad names only its latest thread. */
    GTOP_EACH (GtopShare, share, element->shares)
      if (is_new && !pad->entity->lane && share->stage->owner == element)
        add_stage (self, seen, share->stage);
    if (element->entity->role == GTOP_ROLE_SOURCE)
      g_ptr_array_add (self->sources, pad);
    else if (element->entity->role == GTOP_ROLE_SINK)
      g_ptr_array_add (self->sinks, pad);
  }

  /* One of a pipeline's streams can end long before the others. */
  double span = 0, least_paused = self->stages->len ? INFINITY : 0;
  GTOP_EACH (GtopElement, element, self->elements)
    span = MAX (span, element->span);
  GTOP_EACH (GtopStage, stage, self->stages)
    least_paused =
        MIN (least_paused,
             stage->times.in[GTOP_PAUSED] +
                 (stage->entry->gone_at ? MAX (span - gtop_value (&stage->counters, GTOP_SPAN), 0) : 0));
  self->span = least_paused < span ? span - least_paused : span;
  return self;
}

GtopGraphs *gtop_graphs_new (const GtopModel *model, GtopScope scope, gboolean steady_only) {
  GtopGraphs *self = g_new (GtopGraphs, 1);
  self->figures = gtop_figures_new (model, scope, steady_only);
  self->graphs = g_ptr_array_new_with_free_func (graph_free);
  self->of_pad = g_new0 (GtopGraph *, self->figures->pads->len + 1);
  GTOP_EACH (GtopElement, element, self->figures->rows) {
    const GPtrArray *sides[] = { element->outputs, element->inputs };
    for (guint i = 0; i < G_N_ELEMENTS (sides); i++)
      GTOP_EACH (GtopPad, pad, sides[i])
        if (!self->of_pad[pad->index])
          g_ptr_array_add (self->graphs, graph_new (self, pad));
  }
  return self;
}

void gtop_graphs_free (GtopGraphs *self) {
  g_ptr_array_unref (self->graphs);
  gtop_figures_free (self->figures);
  g_free (self->of_pad);
  g_free (self);
}

const GtopGraph *gtop_graphs_match (const GtopGraphs *self, const GtopGraph *other) {
  const GPtrArray *lists[] = { other->sinks, other->pads };
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    GTOP_EACH (GtopPad, pad, lists[i]) {
      const GtopPad *same = g_hash_table_lookup (self->figures->by_id, GUINT_TO_POINTER (pad->entity->id));
      if (same)
        return self->of_pad[same->index];
    }
  return NULL;
}

double gtop_graph_delivered (const GtopGraph *self) {
  const GtopPad *busiest = self ? gtop_busiest_pad (self->sinks) : NULL;
  return busiest ? gtop_value (&busiest->counters, GTOP_BUFFERS) : 0;
}
