#include "diagnose/graph.h"

static void join (GtopGraphs *all, GtopGraph *graph, GtopPad *pad) {
  if (!pad || all->of_pad[pad->index])
    return;
  all->of_pad[pad->index] = graph;
  gtop_arena_append (&all->arena, graph->pads, pad);
}

static void join_lane (GtopGraphs *all, GtopGraph *graph, const GtopPad *pad) {
  const GPtrArray *sides[] = { pad->element->inputs, pad->element->outputs };
  for (guint i = 0; i < G_N_ELEMENTS (sides); i++)
    GTOP_EACH (GtopPad, sibling, sides[i])
      if (sibling->entity->lane == pad->entity->lane)
        join (all, graph, sibling);
}

static void add_stage (GtopGraphs *all, GtopGraph *self, GtopStage *stage) {
  if (!stage || all->of_stage[stage->index] == self)
    return;
  all->of_stage[stage->index] = self;
  gtop_arena_append (&all->arena, self->stages, stage);
}

static void explore (GtopGraphs *all, GtopGraph *self, GtopPad *pad) {
  GtopElement *element = pad->element;
  gboolean is_new = all->of_element[element->index] != self;
  all->of_element[element->index] = self;
  join (all, self, pad->peer);
  if (is_new || pad->entity->lane)
    join_lane (all, self, pad);
  if (is_new)
    gtop_arena_append (&all->arena, self->elements, element);
  add_stage (all, self, pad->stage);
  /* A pad names only its latest thread. */
  if (is_new && !pad->entity->lane)
    GTOP_EACH (GtopShare, share, element->shares)
      if (share->stage->owner == element)
        add_stage (all, self, share->stage);
  if (element->entity->role == GTOP_ROLE_SOURCE)
    gtop_arena_append (&all->arena, self->sources, pad);
  else if (element->entity->role == GTOP_ROLE_SINK)
    gtop_arena_append (&all->arena, self->sinks, pad);
}

static GtopGraph *graph_new (GtopGraphs *all, GtopPad *seed) {
  GtopGraph *self = gtop_arena_new (&all->arena, GtopGraph, 1);
  const GPtrArray **lists[] = { &self->pads, &self->elements, &self->stages, &self->sources, &self->sinks };
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    *lists[i] = gtop_arena_list (&all->arena);
  self->figures = all->figures;
  self->launch_text = &all->launch_text;
  self->pipeline = seed->entry->pipeline;
  join (all, self, seed);
  GTOP_EACH (GtopPad, pad, self->pads)
    explore (all, self, pad);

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

GtopGraphs *gtop_graphs_new (const GtopFigures *figures) {
  GtopGraphs *self = g_new0 (GtopGraphs, 1);
  self->figures = figures;
  self->graphs = gtop_arena_list (&self->arena);
  self->of_pad = gtop_arena_new (&self->arena, GtopGraph *, figures->pads->len);
  self->of_element = gtop_arena_new (&self->arena, GtopGraph *, figures->elements->len);
  self->of_stage = gtop_arena_new (&self->arena, GtopGraph *, figures->stages->len);
  GTOP_EACH (GtopElement, element, self->figures->rows) {
    const GPtrArray *sides[] = { element->outputs, element->inputs };
    for (guint i = 0; i < G_N_ELEMENTS (sides); i++)
      GTOP_EACH (GtopPad, pad, sides[i])
        if (!self->of_pad[pad->index])
          gtop_arena_append (&self->arena, self->graphs, graph_new (self, pad));
  }
  return self;
}

void gtop_graphs_free (GtopGraphs *self) {
  g_clear_pointer (&self->launch_text, gtop_launch_text_free);
  gtop_arena_clear (&self->arena);
  g_free (self);
}

const GtopGraph *gtop_graphs_match (const GtopGraphs *self, const GtopGraph *other) {
  const GPtrArray *lists[] = { other->sinks, other->pads };
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    GTOP_EACH (GtopPad, pad, lists[i]) {
      const GtopPad *same = self->figures->of_entry[pad->entry->index];
      if (same)
        return self->of_pad[same->index];
    }
  return NULL;
}

const GtopLaunchText *gtop_graph_launch_text (const GtopGraph *self) {
  if (!*self->launch_text)
    *self->launch_text = gtop_launch_text_new (self->figures, NULL);
  return *self->launch_text;
}

double gtop_graph_delivered (const GtopGraph *self) {
  const GtopPad *busiest = self ? gtop_busiest_pad (self->sinks) : NULL;
  return busiest ? gtop_value (&busiest->counters, GTOP_BUFFERS) : 0;
}

double gtop_graph_rate_at (const GtopGraph *self, const GtopPad *sink) {
  double longer = sink->element->span / self->span;
  return gtop_pad_rate (sink) * MAX (longer, 1);
}

/* The sink itself is not done with the end of the stream until the application has caught up. */
gboolean gtop_is_being_drained (const GtopPad *sink) {
  return gtop_counters_has (&sink->element->counters, GTOP_BEHIND_MS) && (gtop_link_flags (sink) & GTOP_EOS);
}

double gtop_graph_arrivals_at (const GtopGraph *self, const GtopPad *sink) {
  if (!gtop_is_being_drained (sink))
    return gtop_graph_rate_at (self, sink);
  /* They may have come in a small part of the time, or all during the start-up. */
  const GtopCounters *run = &sink->entry->run;
  double span = self->span - gtop_value (&sink->counters, GTOP_IDLE);
  return span > GTOP_SECOND
             ? GTOP_SECOND * gtop_value (&sink->counters, GTOP_BUFFERS) / span
             : GTOP_SECOND * (gtop_value (run, GTOP_BUFFERS) - 1) / gtop_value (run, GTOP_GAPS);
}
