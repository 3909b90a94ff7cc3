/* Chooses the stretch of time that each graph is judged on, and the judge. */
#include "diagnose/backlog.h"
#include "diagnose/bottleneck.h"
#include "diagnose/estimate.h"
#include "diagnose/idle.h"
#include "diagnose/notes.h"
#include "diagnose/stall.h"

#define ENOUGH_BUFFERS 5
#define LEAST_BUFFERS 2
#define MANY_BUFFERS 1000
#define LEAST_NS (0.02 * GTOP_SECOND) /* unless there were many buffers */
#define ENOUGH_NS (0.45 * GTOP_SECOND)

typedef struct {
  const GtopModel *model;
  gboolean whole_run;
  const GPtrArray *previous;
  const GtopFigures *shown; /* nullable */
  GHashTable *culprits;     /* of @previous, as gtop_judge_flow takes them */
  /* By scope, and whether steady only. */
  GtopFigures *figures[GTOP_SCOPE_RUN + 1][2];
  GtopGraphs *graphs[GTOP_SCOPE_RUN + 1][2];
} Judge;

/* Returns: (nullable): those with nothing left out, if they are there already. */
static const GtopFigures *at_hand (const Judge *self, GtopScope scope) {
  return self->shown && self->shown->scope == scope ? self->shown : self->figures[scope][FALSE];
}

static const GtopFigures *figures_over (Judge *self, GtopScope scope, gboolean steady_only) {
  if (!steady_only && at_hand (self, scope))
    return at_hand (self, scope);
  return self->figures[scope][steady_only] = gtop_figures_new (self->model, scope, steady_only);
}

static const GtopGraphs *graphs_over (Judge *self, GtopScope scope, gboolean steady_only) {
  /* Most of the time there is nothing to leave out. */
  steady_only = steady_only && !(at_hand (self, scope) && at_hand (self, scope)->is_steady);
  if (!self->graphs[scope][steady_only])
    self->graphs[scope][steady_only] = gtop_graphs_new (figures_over (self, scope, steady_only));
  return self->graphs[scope][steady_only];
}

static const GtopGraph *same_over (Judge *self, const GtopGraph *graph, GtopScope scope,
                                   gboolean steady_only) {
  return gtop_graphs_match (graphs_over (self, scope, steady_only), graph);
}

static GtopVerdict *unknown (const GtopGraph *graph, const char *text) {
  GtopVerdict *verdict =
      gtop_verdict_new (GTOP_VERDICT_UNKNOWN, NULL, graph ? gtop_busiest_pad (graph->sinks) : NULL);
  verdict->text = g_strdup (text);
  return verdict;
}

static gboolean has_ended (const GtopGraph *graph) {
  GTOP_EACH (GtopPad, sink, graph->sinks)
    if (!(sink->entity->flags & GTOP_EOS) && !sink->entry->gone_at)
      return FALSE;
  return graph->sinks->len > 0;
}

static const char *why_idle (const GtopGraph *graph) {
  const GtopEntity *pipeline = graph->pipeline ? graph->pipeline->entity : NULL;
  if (!pipeline || graph->pipeline->active_since != G_MAXUINT64)
    return NULL;
  if (pipeline->flags & GTOP_BUFFERING)
    return "The pipeline is buffering.";
  return pipeline->state == GTOP_STATE_PAUSED ? "The pipeline is paused." : "The pipeline has stopped.";
}

static gboolean is_enough (const GtopGraph *graph) {
  return gtop_graph_delivered (graph) >= ENOUGH_BUFFERS && graph->span >= ENOUGH_NS;
}

/* Start-up is left out, unless the run was little else. */
static const GtopGraph *stretch_of_run (Judge *self, const GtopGraph *whole) {
  const GtopGraph *steady = same_over (self, whole, GTOP_SCOPE_RUN, TRUE);
  gboolean is_typical = is_enough (steady) && steady->span >= MIN (0.5 * whole->span, GTOP_RECENT_NS);
  if (is_typical)
    return steady;
  double delivered = gtop_graph_delivered (whole);
  gboolean is_all_startup = whole->span < LEAST_NS && (delivered < MANY_BUFFERS || whole->span <= 0);
  return delivered >= (has_ended (whole) ? 1 : LEAST_BUFFERS) && !is_all_startup ? whole : NULL;
}

static const GtopGraph *stretch_of_window (Judge *self, const GtopGraph *graph) {
  const GtopGraph *window = same_over (self, graph, GTOP_SCOPE_WINDOW, TRUE);
  if (!is_enough (window)) { /* a slow stream, or one that has just begun */
    const GtopGraph *run = same_over (self, graph, GTOP_SCOPE_RUN, TRUE);
    return gtop_graph_delivered (run) >= LEAST_BUFFERS && run->span >= ENOUGH_NS ? run : NULL;
  }
  /* A window that straddles a change shows two half-busy stages, of which neither looks like a limit. */
  const GtopGraph *recent = same_over (self, graph, GTOP_SCOPE_RECENT, TRUE);
  if (!is_enough (recent) || recent->span >= window->span)
    return window;
  g_autoptr (GtopLoads) now = gtop_loads_new (recent);
  if (!gtop_is_saturated (now))
    return window;
  g_autoptr (GtopLoads) all = gtop_loads_new (window);
  gboolean moved = !gtop_is_saturated (all) || gtop_load_culprit (gtop_load_at (now, 0), 0)->entity !=
                                                   gtop_load_culprit (gtop_load_at (all, 0), 0)->entity;
  return moved ? recent : window;
}

static GtopVerdict *judge_graph (Judge *self, const GtopGraph *graph) {
  const GtopGraph *recent = same_over (self, graph, GTOP_SCOPE_RECENT, FALSE);
  GtopVerdict *verdict = recent ? gtop_judge_stall (recent) : NULL;
  if (verdict) {
    gtop_add_notes (verdict, recent);
    return verdict;
  }
  gboolean whole_run = self->whole_run || has_ended (graph);
  if (!whole_run && why_idle (graph))
    return unknown (graph, why_idle (graph));
  const GtopGraph *stretch = !whole_run
                                 ? stretch_of_window (self, graph)
                                 : stretch_of_run (self, same_over (self, graph, GTOP_SCOPE_RUN, FALSE));
  if (stretch) {
    g_autoptr (GtopLoads) loads = gtop_loads_new (stretch);
    verdict = gtop_judge_backlog (loads, gtop_judge_flow (loads, self->culprits));
    gtop_explain_idle_device (verdict, loads);
  } else if (graph->sinks->len == 0) {
    verdict = unknown (graph, "The stream does not end in a sink.");
  } else {
    gboolean has_data = gtop_graph_delivered (graph) > 0;
    verdict = unknown (graph, whole_run  ? "Too few buffers reached a sink to judge."
                              : has_data ? "Data has begun to flow; measuring."
                                         : "Waiting for the first buffer to reach a sink.");
  }
  gtop_add_notes (verdict, stretch ? stretch : graph);
  return verdict;
}

/* A spare element, or a branch that was taken out, is no graph to speak of. */
static gboolean is_worth_judging (const GtopGraph *graph, gboolean whole_run) {
  GTOP_EACH (GtopPad, pad, graph->sinks->len ? graph->sinks : graph->sources)
    if ((whole_run || !pad->entry->gone_at) &&
        (graph->sinks->len || gtop_count (&pad->counters, GTOP_BUFFERS) > 0))
      return TRUE;
  return FALSE;
}

static int severity (gconstpointer place) {
  const GtopVerdict *verdict = *(GtopVerdict *const *) place;
  return 4 * (int) verdict->kind + 2 * (verdict->advice->len > 0) + (verdict->notes->len > 0);
}

static int compare_severity (gconstpointer a, gconstpointer b) {
  return severity (b) - severity (a);
}

static GPtrArray *judge_graphs (Judge *self) {
  gboolean whole_run = self->whole_run;
  GPtrArray *verdicts = g_ptr_array_new_with_free_func (gtop_verdict_free);
  g_autoptr (GHashTable) culprits = self->culprits = g_hash_table_new (NULL, NULL);
  for (guint place = self->previous ? self->previous->len : 0; place > 0; place--)
    g_hash_table_insert (culprits,
                         GUINT_TO_POINTER (((GtopVerdict *) self->previous->pdata[place - 1])->element_id),
                         GUINT_TO_POINTER (place));
  const GtopGraphs *all = graphs_over (self, whole_run ? GTOP_SCOPE_RUN : GTOP_SCOPE_RECENT, FALSE);
  GTOP_EACH (GtopGraph, graph, all->graphs)
    if (is_worth_judging (graph, whole_run))
      g_ptr_array_add (verdicts, judge_graph (self, graph));
  const GtopEntry *process = gtop_model_find (self->model, GTOP_PROCESS_ID);
  if (verdicts->len == 0 && process && process->entity->missing)
    g_ptr_array_add (verdicts, unknown (NULL, process->entity->missing));
  if (verdicts->len == 0)
    g_ptr_array_add (verdicts,
                     unknown (NULL, whole_run ? "No pipeline ran." : "Waiting for a pipeline to start."));
  g_ptr_array_sort (verdicts, compare_severity);
  return verdicts;
}

static GPtrArray *judge (Judge self) {
  /* The window holds all that there will ever be. */
  self.whole_run |=
      self.model->has_ended && self.model->duration_ns <= MIN (self.model->window_ns, GTOP_RECENT_NS);
  GtopScope whole = self.whole_run ? GTOP_SCOPE_RUN : GTOP_SCOPE_WINDOW;
  GPtrArray *verdicts = gtop_model_is_threadless (self.model)
                            ? gtop_estimate (figures_over (&self, whole, FALSE), self.previous)
                            : judge_graphs (&self);
  for (GtopScope scope = 0; scope <= GTOP_SCOPE_RUN; scope++)
    for (guint steady = 0; steady < 2; steady++) {
      g_clear_pointer (&self.graphs[scope][steady], gtop_graphs_free);
      g_clear_pointer (&self.figures[scope][steady], gtop_figures_free);
    }
  return verdicts;
}

GPtrArray *gtop_diagnose (const GtopModel *model, gboolean whole_run, const GPtrArray *previous) {
  return judge ((Judge){ .model = model, .whole_run = whole_run, .previous = previous });
}

GPtrArray *gtop_diagnose_figures (const GtopFigures *figures, const GPtrArray *previous) {
  return judge ((Judge){ figures->model, figures->scope == GTOP_SCOPE_RUN, previous, .shown = figures });
}
