#include "diagnose/bottleneck.h"

#include "diagnose/advice.h"
#include "diagnose/device_use.h"
#include "diagnose/evidence.h"

#define NO_SLACK 0.985 /* a load at which nothing is left for pacing */
#define COULD_LAG 0.6  /* frames that are lost below this load were not lost for want of speed */
#define TOO_IDLE 0.25  /* below it, with no pacing in sight, the wait is one that was not measured */
#define PACING 0.01    /* of the time, on the clock */
#define NEAR_TIE 0.92
#define CONTENDED 0.2 /* of a stage's busy time, with no core */
#define RESTING 0.15  /* of the time: a source that waits this much is slow by itself */
#define LOSS_FRACTION 0.02
#define OVERRUN 1.1 /* the load that it would take to keep up */
#define FEW_BUFFERS 4
#define BEHIND_SPEED 0.93

gboolean gtop_is_saturated (const GtopLoads *loads) {
  return gtop_load_at (loads, 0) && gtop_load_at (loads, 0)->load >= NO_SLACK;
}

static double pacing_time (const GtopElement *element) {
  /* An appsrc waits for the application, which is as good as a camera. */
  gboolean is_fed = element->entity->role == GTOP_ROLE_SOURCE || element->entity->role == GTOP_ROLE_BIN;
  return element->times.in[GTOP_CLOCK] + element->deadline_wait +
         (is_fed ? element->times.in[GTOP_STARVED] : 0);
}

static int pacer_rank (const GtopElement *element) {
  const GtopPad *output = gtop_busiest_pad (element->outputs);
  if (element->entity->role == GTOP_ROLE_SOURCE)
    return output && (output->entity->flags & GTOP_EOS) ? 2 : 3;
  return element->deadline_wait > 0 ? 0 : 1;
}

/* A live source sets the pace even where a synced sink waits longer. */
static const GtopElement *find_pacer (const GtopGraph *graph, const GtopPad *sink) {
  const GtopElement *best = NULL;
  g_autoptr (GPtrArray) candidates = g_ptr_array_new ();
  g_ptr_array_add (candidates, sink->element);
  GTOP_EACH (GtopElement, element, graph->elements)
    g_ptr_array_add (candidates, element);
  GTOP_EACH (GtopStage, stage, graph->stages)
    g_ptr_array_add (candidates, stage->owner);
  GTOP_EACH (GtopElement, element, candidates) {
    const GtopPad *pad = gtop_busiest_pad (gtop_element_rated_pads (element));
    gboolean flows = !pad || (gtop_count (&pad->counters, GTOP_BUFFERS) > 0 && !gtop_pad_is_sparse (pad));
    /* On one thread, a synced sink can do all of a live source's waiting. */
    gboolean is_live = (element->entity->flags & GTOP_LIVE) && pad && pad->stage;
    double paced = MAX (pacing_time (element), is_live ? pad->stage->times.in[GTOP_CLOCK] : 0);
    if (paced > PACING * graph->span && (!best || pacer_rank (element) > pacer_rank (best)) && flows)
      best = element;
  }
  return best;
}

static gboolean is_losing_buffers (const GtopGraph *graph) {
  GTOP_EACH (GtopElement, element, graph->elements) {
    double dropped = gtop_value (&element->counters, GTOP_DROPPED);
    if (dropped > 2 &&
        dropped > LOSS_FRACTION * gtop_pads_total (element->inputs->len ? element->inputs : element->outputs,
                                                   GTOP_BUFFERS))
      return TRUE;
  }
  return FALSE;
}

/* Such a graph is not healthy, whatever else in it waits for a clock. */
static gboolean holds_back_a_live_source (const GtopGraph *graph) {
  GTOP_EACH (GtopPad, pad, graph->sources) {
    gboolean is_flowing =
        pad->stage && gtop_count (&pad->counters, GTOP_BUFFERS) > 0 && !(pad->entity->flags & GTOP_EOS);
    if (is_flowing && (pad->element->entity->flags & GTOP_LIVE) &&
        gtop_pad_speed (pad) * MAX (pad->element->span / graph->span, 1) < BEHIND_SPEED &&
        gtop_stage_fraction (pad->stage, GTOP_CLOCK) + gtop_stage_fraction (pad->stage, GTOP_STARVED) <
            RESTING)
      return TRUE;
  }
  return FALSE;
}

/* Whether @load's queue is given more than its thread could ever take, though that has yet to show in full.
 */
static gboolean is_overrun (const GtopLoad *load) {
  const GtopElement *queue = load->stage->owner;
  if (queue->entity->role != GTOP_ROLE_QUEUE || queue->inputs->len != 1 || queue->outputs->len != 1 ||
      gtop_element_gathers (queue) || gtop_stage_fraction (load->stage, GTOP_BLOCKED) > PACING)
    return FALSE;
  /* A stream that is read ahead of its clock fills a queue too. */
  if (gtop_stage_fraction (load->stage, GTOP_CLOCK) > PACING &&
      !(gtop_pad_speed (queue->outputs->pdata[0]) < BEHIND_SPEED))
    return FALSE;
  double in = gtop_pads_total (queue->inputs, GTOP_BUFFERS),
         out = gtop_pads_total (queue->outputs, GTOP_BUFFERS);
  return in - out > FEW_BUFFERS && load->load * in > OVERRUN * out;
}

static guint32 previous_culprit (const GtopGraph *graph, GHashTable *previous) {
  guint32 culprit = 0, first = G_MAXUINT32;
  GTOP_EACH (GtopElement, element, graph->elements) {
    guint place = GPOINTER_TO_UINT (g_hash_table_lookup (previous, GUINT_TO_POINTER (element->entity->id)));
    if (place && place < first) {
      first = place;
      culprit = element->entity->id;
    }
  }
  return culprit;
}

static gboolean is_tied (const GtopLoads *loads, guint index) {
  return gtop_load_at (loads, index) &&
         gtop_load_at (loads, index)->load >= NEAR_TIE * gtop_load_at (loads, 0)->load;
}

/* Of stages that are all flat out, the one that does the most for itself: the others may just be short of a
 * core. */
static double own_load (const GtopLoad *load) {
  return load->load - load->stage->times.in[GTOP_RUNNABLE] * load->scale;
}

static void choose_limit (GtopLimit *limit, const GtopLoads *loads, guint32 favoured_id) {
  const GtopLoad *best = gtop_load_at (loads, 0), *favoured = NULL;
  for (guint i = 0; is_tied (loads, i); i++) {
    const GtopLoad *load = gtop_load_at (loads, i);
    const GtopElement *culprit = gtop_load_culprit (load, favoured_id);
    if (own_load (load) > own_load (best))
      best = load;
    if (culprit && culprit->entity->id == favoured_id && !favoured)
      favoured = load;
  }
  limit->load = favoured && own_load (favoured) >= NEAR_TIE * own_load (best) ? favoured : best;
  limit->element = gtop_load_culprit (limit->load, favoured_id);
  for (guint i = 0; is_tied (loads, i) && !limit->rival; i++)
    if (gtop_load_culprit (gtop_load_at (loads, i), 0) != limit->element &&
        gtop_load_at (loads, i) != limit->load)
      limit->rival = gtop_load_culprit (gtop_load_at (loads, i), 0);
}

static double cpu_of (const GtopElement *element) {
  return element->times.in[GTOP_CPU] + gtop_value (&element->counters, GTOP_WORKER_CPU);
}

/* An encoder's own threads can crowd out everything else. That is its cost, not a shortage of cores. */
static const GtopElement *find_core_hog (const GtopLoads *loads) {
  const GtopEntity *process = loads->graph->figures->process;
  GTOP_EACH (GtopElement, element, loads->graph->elements)
    if (process && gtop_value (&element->counters, GTOP_WORKER_CPU) > element->times.in[GTOP_CPU] &&
        cpu_of (element) / loads->graph->span > 0.5 * process->millicores / 1000)
      return element;
  return NULL;
}

static GtopVerdictKind find_cause (GtopLimit *limit) {
  const GtopElement *element = limit->element;
  if (!element->has_times)
    return GTOP_VERDICT_BUSY;
  const GtopCounters *counters = &element->counters;
  double wait = limit->load->device ? limit->loads->graph->span : element->times.in[GTOP_WAIT];
  double workers = gtop_value (counters, GTOP_WORKER_CPU) + gtop_value (counters, GTOP_WORKER_RUNNABLE);
  double filled = MIN (wait, workers);
  const GtopTimes *stage = &limit->load->stage->times;
  double no_core = stage->in[GTOP_RUNNABLE] +
                   (workers > 0 ? filled * gtop_value (counters, GTOP_WORKER_RUNNABLE) / workers : 0);
  limit->no_core = no_core / MAX (gtop_busy (stage), 1);
  const GtopElement *hog = find_core_hog (limit->loads);
  if (hog && (limit->no_core >= CONTENDED || limit->loads->cores_free < 0.15) &&
      (hog == element || wait - filled < 0.5 * gtop_busy (stage))) {
    limit->rival = NULL;
    limit->element = hog;
    return GTOP_VERDICT_CPU;
  }
  if (limit->no_core >= CONTENDED && !limit->load->device)
    return GTOP_VERDICT_CONTENTION;
  return element->times.in[GTOP_CPU] + filled >= wait - filled ? GTOP_VERDICT_CPU : GTOP_VERDICT_WAIT;
}

static GtopVerdict *judge_limited (const GtopLoads *loads, guint32 favoured_id) {
  GtopLimit limit = { .loads = loads };
  choose_limit (&limit, loads, favoured_id);
  limit.kind = find_cause (&limit);
  limit.sink = gtop_graph_sink_after (loads->graph, limit.element, limit.load->stage);
  limit.rate = gtop_graph_rate_at (loads->graph, limit.sink);
  g_autoptr (GPtrArray) suspects =
      gtop_device_suspects (loads->graph, gtop_element_share (limit.element, limit.load->stage));
  g_autoptr (GtopSlack) slack = gtop_slack_new (loads->pace, limit.element, limit.sink);
  limit.suspects = suspects;
  limit.slack = slack;
  const GtopElement *culprit = gtop_limit_culprit (&limit);
  GtopVerdict *verdict = gtop_verdict_new (culprit ? limit.kind : GTOP_VERDICT_UNKNOWN, culprit, limit.sink);
  verdict->rival_id = culprit && limit.rival ? limit.rival->entity->id : 0;
  verdict->ceiling = limit.rate / gtop_load_at (loads, 0)->load;
  verdict->text = gtop_explain_limit (&limit, verdict->ceiling);
  gtop_advise (verdict, &limit);
  return verdict;
}

static GtopVerdict *judge_paced (const GtopLoads *loads, const GtopElement *pacer) {
  const GtopGraph *graph = loads->graph;
  GtopLimit limit = { .loads = loads, .kind = GTOP_VERDICT_PACED, .load = gtop_load_at (loads, 0) };
  limit.element = gtop_load_culprit (limit.load, 0);
  limit.sink = gtop_graph_sink_after (graph, NULL, NULL);
  limit.rate = gtop_graph_rate_at (graph, limit.sink);
  double gain = MIN (1 / limit.load->load, gtop_loads_core_gain (loads));
  gain = MIN (gain, gtop_graph_device_gain (graph, NULL));
  /* An idle device shows no capacity. All that is certain is that it can take one buffer after another. */
  const GtopElement *opaque = NULL;
  GTOP_EACH (GtopElement, element, graph->elements) {
    double certain = 1 / MIN (gtop_element_in_flight (element), 1);
    if (element->is_async && element->counters.proctime.count > 0 && !(certain >= gain)) {
      opaque = element;
      gain = isnan (gtop_element_in_flight (element)) ? 1 : certain;
    }
  }
  GtopVerdict *verdict = gtop_verdict_new (GTOP_VERDICT_PACED, NULL, limit.sink);
  verdict->ceiling = opaque || !isfinite (gain) ? NAN : limit.rate * gain;
  verdict->text = gtop_explain_pace (&limit, pacer, opaque, gain);
  return verdict;
}

GtopVerdict *gtop_judge_flow (const GtopLoads *loads, GHashTable *previous) {
  const GtopGraph *graph = loads->graph;
  const GtopLoad *top = gtop_load_at (loads, 0);
  const GtopPad *sink = gtop_graph_sink_after (graph, NULL, NULL);
  if (top && gtop_load_culprit (top, 0)) {
    const GtopElement *pacer = holds_back_a_live_source (graph) ? NULL : find_pacer (graph, sink);
    if (top->load >= (!pacer                                          ? TOO_IDLE
                      : is_losing_buffers (graph) || is_overrun (top) ? COULD_LAG
                                                                      : NO_SLACK))
      return judge_limited (loads, previous_culprit (graph, previous));
    if (pacer)
      return judge_paced (loads, pacer);
  }
  GtopVerdict *verdict = gtop_verdict_new (GTOP_VERDICT_UNKNOWN, NULL, sink);
  verdict->text = g_strdup_printf ("%s gets %s, yet no thread is busy and none waits for a clock: the pace "
                                   "is set by something that is not measured.",
                                   sink->element->label, gtop_rate_at (sink, gtop_pad_rate (sink)).text);
  return verdict;
}
