#include "diagnose/backlog.h"

#include "diagnose/advice.h"
#include "model/metrics.h"

#define MOSTLY 0.5 /* of the time */
/* A sink for one buffer holds it half of the time or more, unless the application waits for it. */
#define LEAST_LEVEL 0.3
#define FEW_BUFFERS 3
#define NOTABLE_PART 0.02

static double uptake (const GtopElement *sink) {
  return 1000 * gtop_value (&sink->counters, GTOP_BEHIND_TAKEN) /
         gtop_value (&sink->counters, GTOP_BEHIND_MS);
}

static gboolean is_leaky (const GtopElement *sink) {
  return (sink->entity->flags & GTOP_LEAKY) && gtop_count (&sink->counters, GTOP_DROPPED) > 0;
}

static gboolean holds_back (const GtopVerdict *flow, const GtopElement *sink) {
  return flow->element_id == sink->entity->id && gtop_sink_is_full (sink);
}

static gboolean is_falling_behind (const GtopGraph *graph, const GtopVerdict *flow, const GtopPad *input) {
  const GtopElement *sink = input->element;
  double behind = gtop_value (&sink->counters, GTOP_BEHIND_MS) * GTOP_MS,
         taken = gtop_value (&sink->counters, GTOP_BEHIND_TAKEN);
  double given = gtop_is_being_drained (input) ? gtop_graph_arrivals_at (graph, input) * behind / GTOP_SECOND
                                               : gtop_value (&sink->counters, GTOP_BEHIND_GIVEN);
  return behind > MOSTLY * graph->span && gtop_read (sink, "queue_buffers") > LEAST_LEVEL &&
         (given - taken >= MAX (FEW_BUFFERS, NOTABLE_PART * taken) || holds_back (flow, sink));
}

static char *explain (const GtopGraph *graph, const GtopPad *input, gboolean is_full) {
  const GtopElement *sink = input->element;
  GString *text = g_string_new (NULL);
  g_string_printf (text, "The application takes only %s from %s", gtop_rate_at (input, uptake (sink)).text,
                   sink->label);
  if (is_full)
    return g_string_free (g_string_append (text, ", which is full and holds the pipeline back."), FALSE);
  g_string_append_printf (text, ", of the %s that arrive: the rest ",
                          gtop_format_number (gtop_graph_arrivals_at (graph, input)).text);
  double level = gtop_read (sink, "queue_buffers"),
         each = gtop_value (&input->entry->run, GTOP_BYTES) / gtop_value (&input->entry->run, GTOP_BUFFERS);
  if (is_leaky (sink))
    g_string_append (text, "are dropped.");
  else
    g_string_append_printf (text, "pile up in it, on average %s (%s).",
                            gtop_format_count (round (level)).text, gtop_format_bytes (level * each).text);
  return g_string_free (text, FALSE);
}

static void advise (GtopVerdict *verdict, const GtopLoads *loads, const GtopPad *input, gboolean is_full) {
  const GtopElement *sink = input->element;
  gtop_verdict_advise (verdict, "speed-up", sink, g_strdup_printf (GTOP_TO_TAKE_FASTER ".", sink->label));
  if (sink->entity->flags & GTOP_LEAKY)
    return;
  if (gtop_should_drop_at (loads, input))
    gtop_verdict_advise_settings (verdict, loads->graph, sink, "drop=true max-buffers=2", GTOP_TO_STAY_LIVE);
  else if (!is_full)
    gtop_verdict_advise_settings (verdict, loads->graph, sink, "max-buffers=4",
                                  "so that the pipeline waits for the application instead of filling memory");
}

GtopVerdict *gtop_judge_backlog (const GtopLoads *loads, GtopVerdict *flow) {
  const GtopPad *slowest = NULL;
  GTOP_EACH (GtopPad, input, loads->graph->sinks)
    if ((flow->kind <= GTOP_VERDICT_PACED || g_strcmp0 (flow->sink, input->element->label) == 0) &&
        is_falling_behind (loads->graph, flow, input) &&
        (!slowest || uptake (input->element) < uptake (slowest->element)))
      slowest = input;
  if (!slowest)
    return flow;
  gboolean is_full = holds_back (flow, slowest->element);
  gtop_verdict_free (flow);
  GtopVerdict *verdict =
      gtop_verdict_new (is_full ? GTOP_VERDICT_WAIT : GTOP_VERDICT_BUSY, slowest->element, slowest);
  verdict->ceiling = uptake (slowest->element);
  verdict->text = explain (loads->graph, slowest, is_full);
  advise (verdict, loads, slowest, is_full);
  return verdict;
}
