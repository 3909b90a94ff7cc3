/* One connected graph of a set of figures: the unit that gets a verdict. */
#pragma once

#include "diagnose/launch_text.h"
#include "diagnose/verdict.h"
#include "model/format.h"

typedef struct {
  const GtopFigures *figures;
  const GPtrArray *pads, *elements, *stages;
  const GPtrArray *sources, *sinks; /* of GtopPad: the sources' outputs and the sinks' inputs */
  const GtopEntry *pipeline;        /* nullable */
  double span;                      /* ns for which it was streaming */
  GtopLaunchText **launch_text;     /* its figures'; see gtop_graph_launch_text */
} GtopGraph;

/* Every connected graph of one set of figures. */
typedef struct {
  const GtopFigures *figures; /* borrowed */
  const GPtrArray *graphs;
  GtopGraph **of_pad;                 /* by the pad's index */
  GtopGraph **of_element, **of_stage; /* the same, but each may be in several: the latest */
  GtopLaunchText *launch_text;        /* NULL until it is asked for */
  GtopArena arena;
} GtopGraphs;

GtopGraphs *gtop_graphs_new (const GtopFigures *figures);
void gtop_graphs_free (GtopGraphs *self);

/* Returns: (nullable): the graph in @self that is @other's, over another stretch of time. */
const GtopGraph *gtop_graphs_match (const GtopGraphs *self, const GtopGraph *other);
const GtopLaunchText *gtop_graph_launch_text (const GtopGraph *self);
/* Buffers that reached its busiest sink. */
double gtop_graph_delivered (const GtopGraph *self);
/* Buffers a second at @sink while it was streaming. */
double gtop_graph_rate_at (const GtopGraph *self, const GtopPad *sink);
/* Whether the stream has ended at @sink, an appsink's input, and left the application buffers to take. */
gboolean gtop_is_being_drained (const GtopPad *sink);
/* As gtop_graph_rate_at, but without the time that such draining takes. */
double gtop_graph_arrivals_at (const GtopGraph *self, const GtopPad *sink);

GtopVerdict *gtop_verdict_new (GtopVerdictKind kind, const GtopElement *element, const GtopPad *sink);
void gtop_verdict_free (gpointer self);
/* Takes @text, and returns the advice for its other members to be set. */
GtopAdvice *gtop_verdict_advise (GtopVerdict *self, const char *action, const GtopElement *element,
                                 char *text);
/* "Set @settings on @element, @reason." */
GtopAdvice *gtop_verdict_advise_settings (GtopVerdict *self, const GtopGraph *graph,
                                          const GtopElement *element, const char *settings,
                                          const char *reason);

static inline GtopText gtop_rate_at (const GtopPad *pad, double per_second) {
  return gtop_format_rate (per_second, gtop_pad_counts (pad), FALSE);
}
