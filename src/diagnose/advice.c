#include "diagnose/advice.h"

#include "diagnose/device_use.h"
#include "model/metrics.h"

#define WORTHWHILE 1.05
#define CLEARLY_WORTHWHILE 1.25
#define DIVISIBLE 0.7      /* the part of an element's work that more threads are taken to share */
#define HANDOVER_NS 5000.0 /* what a queue costs each of its threads for a buffer */
#define HUNGRY 0.15        /* of a core */
#define CROWDED 0.7        /* of the cores */
#define SPARE_CORE 0.4
#define SMALL_PART 0.1 /* of the cores: cutting so little work would free none */
#define MAX_THREADS_ADVISED 8

/* The most that a graph could gain, were its limit out of the way. */
typedef struct {
  double gain;
  char *reason; /* what would limit it then */
  gboolean is_certain;
} Bound;

static void tighten (Bound *bound, double gain, const char *format, const char *name) {
  if (!(gain < bound->gain))
    return;
  bound->gain = gain;
  g_free (bound->reason);
  bound->reason = g_strdup_printf (format, name);
}

/* Time without a core is left out of every cost: the cores are a bound of their own. */
static double cost_of (const GtopShare *share) {
  return share ? MAX (gtop_share_work (share) - share->times.in[GTOP_RUNNABLE], 0) : 0;
}

static double cost_load (const GtopLoad *load) {
  return load->device ? load->load : load->load - load->stage->times.in[GTOP_RUNNABLE] * load->scale;
}

/* How many times as many frames @sink would get if no decoder or filter before it dropped them as late. */
static double gain_from_no_drops (const GtopPad *sink) {
  g_autoptr (GPtrArray) before = gtop_pads_beyond (sink, FALSE);
  double gain = 1;
  GTOP_EACH (GtopPad, pad, before)
    if (pad->element->entity->role == GTOP_ROLE_FILTER && gtop_count (&pad->counters, GTOP_BUFFERS) > 0)
      gain *=
          1 + gtop_value (&pad->element->counters, GTOP_DROPPED) / gtop_value (&pad->counters, GTOP_BUFFERS);
  return gain;
}

static Bound bound_elsewhere (const GtopLimit *limit) {
  Bound bound = { .gain = INFINITY, .is_certain = TRUE };
  const GtopLoad *load;
  for (guint i = 0; (load = gtop_load_at (limit->loads, i)); i++) {
    const GtopElement *next = gtop_load_culprit (load, 0);
    /* After a funnel, the same element holds up several threads. */
    if (load != limit->load && next && (next != limit->element || limit->load->device))
      tighten (&bound, gtop_slack_of (limit->slack, load->stage->owner) / cost_load (load),
               "%s would be next", next->label);
  }
  const GtopElement *pacer;
  double pace = gtop_loads_pace_gain (limit->loads, &pacer);
  if (pacer && pacer->entity->role == GTOP_ROLE_SOURCE)
    pace *= gain_from_no_drops (limit->sink) * gtop_slack_of (limit->slack, pacer);
  if (pacer)
    tighten (&bound, pace, "%s would set the pace", pacer->label);
  bound.is_certain = !isnan (pace);
  /* A live mixer's rate does not follow its late input's. */
  if (pacer && gtop_pad_speed (limit->sink) > 0.97 && pace > WORTHWHILE)
    bound.is_certain = FALSE;
  return bound;
}

/* Whether an asynchronous element, whose capacity does not show, might stand in the way of @gain. */
static gboolean may_hit_device (const GtopLimit *limit, double gain) {
  GTOP_EACH (GtopElement, element, limit->loads->graph->elements)
    if (element->is_async && element != limit->element && !(gain * gtop_element_in_flight (element) <= 1))
      return TRUE;
  return FALSE;
}

typedef struct {
  const GtopLimit *limit;
  GHashTable *visited;
  double total; /* the stage's cost */
  const GtopPad *best;
  double best_cost; /* of the slower half */
} Split;

/* Returns the cost of all that follows @output on the stage, and tries a queue on each link on the way. */
static double try_splits (Split *split, const GtopPad *output) {
  const GtopStage *stage = split->limit->load->stage;
  const GtopPad *input = output->peer;
  if (!input || output->stage != stage || !g_hash_table_add (split->visited, input->element))
    return 0;
  const GtopElement *element = input->element;
  double after = cost_of (gtop_element_share (element, stage));
  GTOP_EACH (GtopPad, next, element->outputs)
    if (gtop_pad_leads_to (input, next))
      after += try_splits (split, next);
  double slower =
      MAX (after, split->total - after) + HANDOVER_NS * gtop_value (&output->counters, GTOP_BUFFERS);
  /* Nobody thinks of a caps filter as an element, so the queue goes after it. */
  gboolean is_plain =
      g_strcmp0 (element->entity->type, "capsfilter") != 0 && element->entity->role != GTOP_ROLE_QUEUE;
  if (is_plain && slower < split->best_cost) {
    split->best_cost = slower;
    split->best = output;
  }
  return after;
}

/* Worker threads that run ahead of their element already overlap with the rest of its stage. */
static gboolean has_workers (const GtopElement *element) {
  return gtop_value (&element->counters, GTOP_WORKER_CPU) > 0.1 * element->times.in[GTOP_CPU];
}

/* With more hungry threads than cores and little to spare, the rate depends on how the scheduler packs
 * them. */
static gboolean would_crowd_cores (const GtopLimit *limit, double gain) {
  const GtopLoads *loads = limit->loads;
  const GtopEntity *process = loads->graph->figures->process;
  guint hungry = 1; /* the new one */
  GTOP_EACH (GtopStage, stage, loads->graph->stages)
    hungry += gain * stage->times.in[GTOP_CPU] > HUNGRY * loads->graph->span;
  return process && hungry > MAX (process->millicores / 1000, 2) &&
         gain > CROWDED * gtop_loads_core_gain (loads);
}

/* These two return the gain that they expect, or 0 where they advise nothing. */
static double advise_queue (GtopVerdict *verdict, const GtopLimit *limit, const Bound *elsewhere) {
  const GtopLoad *load = limit->load;
  g_autoptr (GHashTable) visited = g_hash_table_new (NULL, NULL);
  Split split = {
    .limit = limit, .visited = visited, .total = cost_load (load) / load->scale, .best_cost = INFINITY
  };
  double own_total = 0, overlapped = 0;
  GTOP_EACH (GtopShare, share, load->stage->shares) {
    own_total += cost_of (share);
    overlapped += has_workers (share->element) && !share->element->is_async ? share->times.in[GTOP_WAIT] : 0;
  }
  if (load->device || own_total < 0.9 * split.total)
    return 0; /* the limit is no one thread's */
  GTOP_EACH (GtopPad, output, load->stage->owner->outputs)
    try_splits (&split, output);
  split.best_cost = MAX (split.best_cost, gtop_stage_gl_wait (load->stage));
  double alone = split.total / split.best_cost / load->load;
  double gain = MIN (alone, MIN (elsewhere->gain, gtop_loads_core_gain (limit->loads)));
  gain = MIN (gain, gtop_graph_device_gain (limit->loads->graph, NULL));
  gboolean is_overlapped = overlapped > 0.1 * own_total;
  if (!split.best ||
      gain * limit->rate < (is_overlapped ? CLEARLY_WORTHWHILE : WORTHWHILE) * verdict->ceiling)
    return 0;

  const GtopElement *before = split.best->element, *after = split.best->peer->element;
  /* Where there is room to run ahead, the two halves will, and take their cores meanwhile. */
  gboolean is_certain = elsewhere->is_certain && !is_overlapped && !may_hit_device (limit, gain) &&
                        !would_crowd_cores (limit, limit->loads->runs_ahead ? alone : gain);
  g_autofree char *outcome =
      is_certain ? g_strdup_printf (": about %s", gtop_limit_rate (limit, limit->rate * gain).text)
                 : g_strdup ("");
  GtopAdvice *advice =
      gtop_verdict_advise (verdict, "add-queue", after,
                           g_strdup_printf ("Add a queue between %s and %s, to split their thread in two%s. "
                                            "Buffers that wait in it add latency.",
                                            before->label, after->label, outcome));
  advice->predicted_rate = is_certain ? limit->rate * gain : NAN;
  advice->pipeline =
      gtop_launch_with_queue (gtop_graph_launch_text (limit->loads->graph), split.best, "queue");
  return gain;
}

static double advise_threads (GtopVerdict *verdict, const GtopLimit *limit, const Bound *elsewhere) {
  const GtopElement *element = limit->element;
  const GtopEntity *entity = element->entity, *process = element->figures->process;
  guint cores = process ? MIN (process->millicores / 1000, MAX_THREADS_ADVISED) : 0;
  /* 0 is "automatic" to most, but one thread to some: the lack of workers tells which. */
  gboolean has_room = entity->threads > 0 ? entity->threads < cores : !has_workers (element) && cores > 1;
  /* Threads cost more than they save on work that is over in a fraction of a millisecond. */
  if (limit->kind != GTOP_VERDICT_CPU || limit->suspects->len > 0 || !entity->thread_property || !has_room ||
      !(limit->loads->cores_free >= SPARE_CORE) || elsewhere->gain < WORTHWHILE ||
      gtop_is_application_time (element) || gtop_read (element, "mean") < GTOP_MS)
    return 0;
  g_autofree char *settings = g_strdup_printf ("%s=%u", entity->thread_property, cores);
  gtop_verdict_advise_settings (
      verdict, limit->loads->graph, element, settings,
      "to spread its work over the idle cores; the gain depends on how well that work divides");
  /* Good enough to rank by, and too rough to show. */
  double saved = DIVISIBLE * gtop_read (element, "busy") / 100 * (1 - MAX (entity->threads, 1.0) / cores);
  return MIN (1 / MAX (limit->load->load - saved, 0.01), elsewhere->gain);
}

gboolean gtop_should_drop_at (const GtopLoads *loads, const GtopPad *pad) {
  const GtopElement *pacer;
  gtop_loads_pace_gain (loads, &pacer);
  const char *type = pad ? pad->entity->type : NULL;
  return pacer && (pacer->entity->flags & GTOP_LIVE) &&
         (g_strcmp0 (type, "video/x-raw") == 0 || g_strcmp0 (type, "image/jpeg") == 0);
}

static void advise_leak (GtopVerdict *verdict, const GtopLimit *limit) {
  const GtopElement *owner = limit->load->stage->owner;
  if (g_strcmp0 (owner->entity->type, "queue") == 0 && !(owner->entity->flags & GTOP_LEAKY) &&
      gtop_should_drop_at (limit->loads, gtop_busiest_pad (owner->outputs)))
    gtop_verdict_advise_settings (verdict, limit->loads->graph, owner, "leaky=downstream max-size-buffers=2",
                                  GTOP_TO_STAY_LIVE);
}

static void advise_speed_up (GtopVerdict *verdict, const GtopLimit *limit, Bound *bound) {
  const GtopElement *element = limit->element;
  const GtopLoad *load = limit->load;
  if (!load->device) {
    const GtopShare *second = NULL;
    double rest = 0;
    GTOP_EACH (GtopShare, share, load->stage->shares)
      if (share->element != element) {
        rest += cost_of (share) * load->scale;
        second = !second || cost_of (share) > cost_of (second) ? share : second;
      }
    if (second && rest > 0)
      tighten (bound, 1 / rest, "%s would be next", second->element->label);
  }
  double others_cores = limit->loads->cores_used - gtop_read (element, "cpu") / 100;
  if (others_cores > 0)
    tighten (bound, (limit->loads->cores_used + limit->loads->cores_free) / others_cores,
             "the %s would run out", "cores");
  tighten (bound, gtop_graph_device_gain (limit->loads->graph, element), "the %s would be full", "GPU");

  GString *text = g_string_new (NULL);
  if (limit->suspects->len > 0)
    element = limit->suspects->pdata[0];
  if (!gtop_limit_culprit (limit)) {
    gtop_append_suspects (g_string_append (text, "Find whether "), limit);
    g_string_append (text, " is slow, by leaving out one filter at a time, and speed it up");
  } else if (gtop_sink_is_full (element))
    g_string_printf (text, GTOP_TO_TAKE_FASTER, element->label);
  else if (gtop_is_application_time (element))
    g_string_printf (text, "Move the application's work at %s off the streaming thread, or shorten it",
                     element->label);
  else
    g_string_printf (text, "Speed up %s, or give it less to do", element->label);
  if (bound->reason && bound->is_certain && limit->suspects->len == 0)
    g_string_append_printf (text, ": if it took no time, %s, at %s%s", bound->reason,
                            may_hit_device (limit, bound->gain) ? "no more than " : "",
                            gtop_limit_rate (limit, limit->rate * bound->gain).text);
  gtop_verdict_advise (verdict, "speed-up", element, g_string_free (g_string_append_c (text, '.'), FALSE));
}

static void advise_cores (GtopVerdict *verdict, const GtopLimit *limit) {
  const GtopElement *hungriest = limit->element;
  GTOP_EACH (GtopElement, element, limit->loads->graph->elements)
    if (gtop_read (element, "cpu") > gtop_read (hungriest, "cpu"))
      hungriest = element;
  const GtopEntity *process = limit->loads->graph->figures->process;
  const GtopCounters *used = &limit->loads->graph->figures->process_counters;
  if (process && gtop_counters_get (used, GTOP_CPU) / gtop_counters_get (used, GTOP_SPAN) <
                     SMALL_PART * process->millicores / 1000) {
    gtop_verdict_advise (
        verdict, "free-cores", limit->element,
        g_strdup ("Other programs take the cores: run fewer of them, or give this one a "
                  "higher priority or cores of its own. More threads or queues will not help."));
    return;
  }
  /* The CPU of a software renderer is billed to whoever waits for it. */
  const char *user = hungriest->label;
  double cpu = gtop_read (hungriest, "cpu");
  if (hungriest == limit->element && limit->suspects->len > 0) {
    hungriest = limit->suspects->pdata[0];
    user = gtop_limit_culprit (limit) ? hungriest->label : "the renderer";
  }
  gtop_verdict_advise (
      verdict, "free-cores", hungriest,
      g_strdup_printf ("Give the process more CPU (its affinity, its quota, or fewer programs beside it), or "
                       "cut the work of %s, which uses the most: %s. More threads or queues will not help.",
                       user, gtop_format_percent (cpu).text));
}

void gtop_advise (GtopVerdict *verdict, const GtopLimit *limit) {
  if (limit->kind == GTOP_VERDICT_CONTENTION) {
    advise_cores (verdict, limit);
    return;
  }
  Bound elsewhere = bound_elsewhere (limit);
  double by_queue = advise_queue (verdict, limit, &elsewhere);
  if (advise_threads (verdict, limit, &elsewhere) > by_queue && by_queue > 0)
    g_ptr_array_insert (verdict->advice, 0, g_ptr_array_steal_index (verdict->advice, 1));
  advise_speed_up (verdict, limit, &elsewhere);
  advise_leak (verdict, limit);
  g_free (elsewhere.reason);
}
