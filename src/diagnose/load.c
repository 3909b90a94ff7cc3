#include "diagnose/load.h"

#define SATURATED 0.95
#define NEAR_TIE 0.9
#define FAIR_SHARE 0.3 /* of a core: what a light process gets from the scheduler, even with no core idle */
#define DENIED 0.1 /* of a thread's time: so much more without a core than waiting shows that it does not */

static double stage_passing (const GtopLoads *self, const GtopStage *stage) {
  double most = 0;
  GTOP_EACH (GtopPad, pad, stage->owner->outputs)
    if (pad->stage == stage) {
      double passing = gtop_pace_factor (self->pace, pad);
      most = MAX (most, passing);
    }
  return most > 0 ? most : 1;
}

double gtop_share_work (const GtopShare *share) {
  const GtopElement *element = share->element;
  return gtop_busy (&share->times) -
         (share->stage->owner != element ? MIN (element->device_wait, share->times.in[GTOP_WAIT]) : 0);
}

/* After a funnel or an old-style muxer, threads take turns in the same elements, whose times then add up. */
static gboolean is_serial (const GtopElement *element) {
  return !element->is_async && element->inputs->len == 1 &&
         (element->entity->role == GTOP_ROLE_FILTER || element->entity->role == GTOP_ROLE_SINK);
}

static double element_work (const GtopShare *share) {
  return is_serial (share->element) && gtop_share_is_member (share) ? gtop_busy (&share->element->times)
                                                                    : gtop_share_work (share);
}

/* Time without a core falls on whoever happened to be running, and is no cost of theirs. */
static double own_cost (const GtopShare *share) {
  return element_work (share) - share->times.in[GTOP_RUNNABLE];
}

static double stage_work (const GtopStage *stage) {
  double own = 0, shared = 0;
  GTOP_EACH (GtopShare, share, stage->shares) {
    own += gtop_share_work (share);
    if (element_work (share) > 1.1 * gtop_share_work (share))
      shared += element_work (share);
  }
  return MAX (own, shared);
}

static int compare_loads (gconstpointer a, gconstpointer b) {
  double x = ((const GtopLoad *) a)->load, y = ((const GtopLoad *) b)->load;
  return (x < y) - (x > y);
}

static gboolean is_denied_cores (const GtopGraph *graph) {
  GTOP_EACH (GtopStage, stage, graph->stages)
    if (stage->times.in[GTOP_RUNNABLE] > DENIED * graph->span + stage->times.in[GTOP_WAIT])
      return TRUE;
  return FALSE;
}

static void count_cores (GtopLoads *self, double cpu_now, double cpu_needed) {
  const GtopFigures *figures = self->graph->figures;
  const GtopCounters *process = &figures->process_counters;
  double span = gtop_counters_get (process, GTOP_SPAN);
  double allowed =
      figures->process && figures->process->millicores ? figures->process->millicores / 1000.0 : NAN;
  double used = gtop_counters_get (process, GTOP_CPU) / span,
         idle = gtop_counters_get (process, GTOP_CORES_IDLE) / span;
  if (used + idle < FAIR_SHARE && !is_denied_cores (self->graph))
    idle = FAIR_SHARE - used;
  double unused = fmin (allowed - used, idle);
  self->cores_used = cpu_needed / self->graph->span;
  self->cores_free = (unused < 0 ? 0 : unused) + (cpu_now - cpu_needed) / self->graph->span;
}

GtopLoads *gtop_loads_new (const GtopGraph *graph) {
  GtopLoads *self = g_new0 (GtopLoads, 1);
  self->graph = graph;
  self->loads = g_array_new (FALSE, FALSE, sizeof (GtopLoad));
  self->pace = gtop_pace_new (graph);
  double cpu_now = 0, cpu_needed = 0;
  GTOP_EACH (GtopStage, stage, graph->stages) {
    double busy = stage_work (stage) / graph->span, passing = stage_passing (self, stage);
    /* A stage that is flat out while its queue drains will be the limit once the queue is empty. */
    if (busy < SATURATED)
      passing = MIN (passing, 1);
    self->runs_ahead |= busy >= SATURATED && passing < SATURATED;
    GtopLoad load = { .stage = stage,
                      .load = MIN (busy, 1) * passing,
                      .scale = passing / graph->span / MAX (busy, 1) };
    g_array_append_val (self->loads, load);
    cpu_now += stage->times.in[GTOP_CPU];
    cpu_needed += stage->times.in[GTOP_CPU] * MIN (passing, 1);
  }
  GTOP_EACH (GtopElement, element, graph->elements) {
    const GtopPad *output = gtop_busiest_pad (element->outputs);
    double passing = output ? MIN (gtop_pace_factor (self->pace, output), 1) : 1;
    cpu_now += gtop_value (&element->counters, GTOP_WORKER_CPU);
    cpu_needed += gtop_value (&element->counters, GTOP_WORKER_CPU) * passing;
    if (element->is_saturated) {
      GtopLoad load = { .stage = gtop_busiest_pad (element->inputs)->stage,
                        .device = element,
                        .load = passing };
      g_array_append_val (self->loads, load);
    }
  }
  g_array_sort (self->loads, compare_loads);
  count_cores (self, cpu_now, cpu_needed);
  return self;
}

void gtop_loads_free (GtopLoads *self) {
  g_array_unref (self->loads);
  gtop_pace_free (self->pace);
  g_free (self);
}

const GtopElement *gtop_load_culprit (const GtopLoad *load, guint32 favoured_id) {
  if (load->device)
    return load->device;
  const GtopShare *best = NULL, *favoured = NULL;
  GTOP_EACH (GtopShare, share, load->stage->shares) {
    if (!best || own_cost (share) > own_cost (best))
      best = share;
    if (share->element->entity->id == favoured_id)
      favoured = share;
  }
  if (favoured && own_cost (favoured) >= NEAR_TIE * own_cost (best))
    return favoured->element;
  return best ? best->element : NULL;
}

static gboolean is_better_sink (const GtopPad *candidate, const GtopPad *best) {
  if (candidate->element->entity->role != GTOP_ROLE_SINK ||
      gtop_count (&candidate->counters, GTOP_BUFFERS) == 0)
    return FALSE;
  return !best ||
         (gtop_pad_counts (candidate) == GTOP_COUNTS_FRAMES &&
          gtop_pad_counts (best) != GTOP_COUNTS_FRAMES) ||
         (gtop_pad_is_sparse (best) && !gtop_pad_is_sparse (candidate));
}

const GtopPad *gtop_graph_sink_after (const GtopGraph *graph, const GtopElement *element,
                                      const GtopStage *stage) {
  const GtopPad *best = NULL;
  if (element && element->entity->role == GTOP_ROLE_SINK && element->inputs->len > 0)
    return gtop_busiest_pad (element->inputs);
  if (element)
    GTOP_EACH (GtopPad, output, element->outputs) {
      g_autoptr (GPtrArray) beyond = output->entity->lane && output->stage != stage
                                         ? g_ptr_array_new ()
                                         : gtop_pads_beyond (output, TRUE);
      GTOP_EACH (GtopPad, pad, beyond)
        if (is_better_sink (pad, best))
          best = pad;
    }
  if (best)
    return best;
  GTOP_EACH (GtopPad, pad, graph->sinks)
    if (is_better_sink (pad, best))
      best = pad;
  return best;
}

double gtop_loads_core_gain (const GtopLoads *self) {
  return self->cores_used > 0 && !isnan (self->cores_free) ? 1 + self->cores_free / self->cores_used
                                                           : INFINITY;
}

/* Returns FALSE for a pad whose element paces nothing. */
static gboolean read_pace_gain (const GtopLoads *self, const GtopPad *pad, double *gain) {
  const GtopEntity *element = pad->element->entity;
  if (gtop_count (&pad->counters, GTOP_BUFFERS) == 0 || gtop_pad_is_sparse (pad))
    return FALSE;
  if (element->role != GTOP_ROLE_SOURCE) {
    *gain = 1 / gtop_pad_speed (pad) / gtop_pace_factor (self->pace, pad->peer);
    return (element->flags & GTOP_SYNCS) && !(pad->entity->flags & GTOP_OUTPUT);
  }
  gboolean is_unhindered = gtop_source_is_unhindered (pad);
  *gain = 1 / (is_unhindered ? 1 : gtop_pad_speed (pad)) / gtop_pace_factor (self->pace, pad);
  return is_unhindered || (element->flags & GTOP_LIVE);
}

double gtop_loads_pace_gain (const GtopLoads *self, const GtopElement **pacer) {
  /* Streams that keep up are no bound on one that has fallen behind. Live sources come before sinks. */
  const GPtrArray *lists[] = { self->graph->sources, self->graph->pads };
  double most = INFINITY, gain;
  *pacer = NULL;
  for (guint i = 0; i < G_N_ELEMENTS (lists) && !*pacer; i++)
    GTOP_EACH (GtopPad, pad, lists[i])
      if (read_pace_gain (self, pad, &gain) && (!*pacer || gain > most || isnan (gain))) {
        most = gain;
        *pacer = pad->element;
      }
  return most;
}
