#include "diagnose/stall.h"

#define MAX_LOOKAHEAD_BUFFERS 500 /* x264 and x265 stop at 250 frames, plus their threads' */
#define MAX_STEPS_TOLD 3
#define ROOMY "max-size-buffers=0 max-size-bytes=0 max-size-time=10000000000"

/* The search for a stall's cause. */
typedef struct {
  const GtopGraph *graph;
  GHashTable *visited;
  GPtrArray *steps;              /* of clauses: who waits for whom */
  const GtopElement *culprit;    /* NULL at the end: it is no stall after all */
  const GtopElement *holder;     /* a codec on the way that has yet to emit */
  const GtopElement *full_queue; /* the last one on the way */
  const GtopElement *prerolled;  /* a sink that waits for the others */
} Search;

static double silence_of (const GtopPad *pad) {
  const GtopEntry *pipeline = pad->entry->pipeline;
  double idle = gtop_counters_get (&pad->counters, GTOP_IDLE);
  if (!pipeline || pipeline->active_since == G_MAXUINT64 || isnan (idle))
    return 0;
  return MIN (idle, (double) gtop_minus (pad->element->figures->model->time_ns, pipeline->active_since));
}

double gtop_pad_patience (const GtopPad *pad) {
  double usual = fmax ((double) gtop_entry_usual_gap (pad->entry), GTOP_SECOND / gtop_pad_nominal_rate (pad));
  double latency = (double) pad->element->entity->latency_ms * GTOP_MS;
  return MAX (GTOP_STALL_NS, MAX (3 * usual, latency));
}

gboolean gtop_pad_is_overdue (const GtopPad *pad) {
  return !(pad->entity->flags & GTOP_EOS) && !pad->entry->gone_at && !gtop_is_being_drained (pad) &&
         silence_of (pad) >= gtop_pad_patience (pad);
}

G_GNUC_PRINTF (2, 3) static void step (Search *search, const char *format, ...) {
  va_list arguments;
  va_start (arguments, format);
  g_ptr_array_add (search->steps, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

static gboolean flows (const GtopPad *pad) {
  return gtop_count (&pad->counters, GTOP_BUFFERS) > 0;
}

static double ever (const GPtrArray *pads) {
  double total = 0;
  GTOP_EACH (GtopPad, pad, pads)
    total += gtop_value (&pad->entry->run, GTOP_BUFFERS);
  return total;
}

/* Returns: (nullable): where @stage spends most of its time, and in *@state doing what. */
static const GtopShare *resting_place (const GtopStage *stage, GtopField *state) {
  const GtopShare *best = NULL;
  GTOP_EACH (GtopShare, share, stage->shares)
    for (GtopField each = 0; each < GTOP_N_STATES; each++)
      if (!best || share->times.in[each] > best->times.in[*state]) {
        best = share;
        *state = each;
      }
  return best;
}

/* The thread that sends, or would send, data through @output, if it is the element's own. */
static const GtopStage *own_stage (const GtopPad *output) {
  if (output->stage)
    return output->stage->owner == output->element ? output->stage : NULL;
  GTOP_EACH (GtopShare, share, output->element->shares)
    if (share->stage->owner == output->element && !share->stage->entry->gone_at && !output->entity->lane)
      return share->stage;
  return NULL;
}

static gboolean is_blocked_at (const GtopPad *input) {
  const GtopShare *share = input->stage ? gtop_element_share (input->element, input->stage) : NULL;
  return share && share->times.in[GTOP_BLOCKED] > 0.5 * input->element->span;
}

/* Returns: (nullable): an input that @element is waiting for; @output may be NULL. */
static const GtopPad *missing_input (const GtopElement *element, const GtopPad *output) {
  GTOP_EACH (GtopPad, input, element->inputs)
    if ((!output || input->entity->lane == output->entity->lane) && !flows (input) &&
        !(input->entity->flags & GTOP_EOS) && !is_blocked_at (input))
      return input;
  return NULL;
}

static void look_upstream (Search *search, const GtopPad *input);
static void follow_stage (Search *search, const GtopStage *stage);

static const GtopPad *held_pad (const GtopElement *element) {
  GTOP_EACH (GtopPad, pad, element->outputs)
    if (pad->entity->flags & GTOP_HELD)
      return pad;
  return NULL;
}

static void follow_blocked (Search *search, const GtopShare *share) {
  const GtopElement *element = share->element;
  const char *waiter = share->stage->owner->label;
  const GtopPad *held = held_pad (element), *missing = missing_input (element, NULL), *next = NULL;
  GTOP_EACH (GtopPad, input, element->inputs)
    GTOP_EACH (GtopPad, output, element->outputs)
      if (input->stage == share->stage && gtop_pad_leads_to (input, output) && own_stage (output) &&
          own_stage (output) != share->stage)
        next = output;
  if (next && (element->entity->role == GTOP_ROLE_QUEUE || !missing)) {
    step (search, "%s waits for room in %s, which is full", waiter, element->label);
    search->full_queue = element->entity->role == GTOP_ROLE_QUEUE ? element : NULL;
    follow_stage (search, own_stage (next));
  } else if (held) {
    step (search, "a blocking probe holds %s.%s", element->label, held->entity->name);
  } else if (missing && element->inputs->len > 1) {
    step (search, "%s waits for its input %s", element->label, missing->entity->name);
    look_upstream (search, missing);
  } else {
    step (search, "%s waits for a free buffer, and none comes back", element->label);
  }
}

static void follow_stage (Search *search, const GtopStage *stage) {
  GtopField state = GTOP_CPU;
  const GtopShare *share = resting_place (stage, &state);
  if (!share || !g_hash_table_add (search->visited, (gpointer) stage))
    return;
  const GtopElement *element = search->culprit = share->element;
  gboolean is_source = element->entity->role == GTOP_ROLE_SOURCE || element->entity->role == GTOP_ROLE_BIN;
  const GtopPad *missing = missing_input (element, NULL);
  if (state == GTOP_BLOCKED) {
    follow_blocked (search, share);
  } else if (state == GTOP_PAUSED && element->entity->role == GTOP_ROLE_SINK) {
    step (search, "%s holds its first buffer until every sink has one", element->label);
    search->prerolled = element;
  } else if (state == GTOP_PAUSED) {
    step (search, "%s has stopped its thread", element->label);
  } else if (is_source && (state == GTOP_CLOCK || state == GTOP_STARVED)) {
    step (search,
          element->entity->flags & GTOP_CALLBACKS ? "%s waits for the application to feed it"
                                                  : "%s waits for its device or its sender",
          element->label);
  } else if (state == GTOP_CLOCK) {
    search->culprit = NULL; /* a buffer's time has yet to come */
  } else if (state == GTOP_STARVED && missing) {
    step (search, "%s waits for its input %s", element->label, missing->entity->name);
    look_upstream (search, missing);
  } else if (state == GTOP_STARVED) {
    step (search, "%s has its input and gives no result", element->label);
  } else {
    const char *how = state == GTOP_WAIT  ? "off the CPU"
                      : state == GTOP_CPU ? "on the CPU"
                                          : "with no free core";
    step (search,
          element->app_time > 0.5 * element->span ? "the application's code at %s does not return, %s"
                                                  : "%s does not return, %s",
          element->label, how);
  }
}

static void look_upstream (Search *search, const GtopPad *input) {
  while (input && g_hash_table_add (search->visited, (gpointer) input)) {
    const GtopPad *output = input->peer;
    if (!output || (output->entity->flags & GTOP_HELD)) {
      search->culprit = output ? output->element : input->element;
      step (search, output ? "a blocking probe holds %s.%s" : "%s.%s is not linked", search->culprit->label,
            (output ? output : input)->entity->name);
      return;
    }
    const GtopElement *element = search->culprit = output->element;
    const GtopStage *stage = own_stage (output);
    GtopField state = GTOP_CPU;
    const GtopShare *place = stage ? resting_place (stage, &state) : NULL;
    gboolean is_codec = (element->entity->flags & GTOP_CODEC) != 0,
             is_filling = is_codec && ever (element->outputs) == 0 && ever (element->inputs) > 0;
    if (gtop_pad_is_sparse (output) || (output->entity->flags & GTOP_EOS)) {
      search->culprit = NULL;
      return;
    }
    if (is_filling && !search->holder)
      search->holder = element;
    input = missing_input (element, output);
    gboolean is_fed = gtop_pads_total (element->inputs, GTOP_BUFFERS) > 0;
    if (!input && is_fed && !(gtop_busiest_pad (element->inputs)->entity->flags & GTOP_PULLED)) {
      /* A look-ahead fills, and a muxer may write nothing before the next keyframe, or the end. */
      gboolean is_muxer = is_codec && element->entity->role != GTOP_ROLE_FILTER;
      if (is_muxer || gtop_element_gathers (element) ||
          (is_filling && ever (element->inputs) < MAX_LOOKAHEAD_BUFFERS))
        search->culprit = NULL;
      step (search, "%s takes in buffers and passes none on", element->label);
      search->holder = NULL;
      return;
    }
    if (stage && !(input && place && place->element == element && state == GTOP_STARVED)) {
      follow_stage (search, stage);
      return;
    }
    if (input && element->inputs->len > 1 && !output->entity->lane)
      step (search, "%s waits for its input %s", element->label, input->entity->name);
    if (!input && element->inputs->len > 0 && gtop_busiest_pad (element->inputs)->stage)
      follow_stage (search, gtop_busiest_pad (element->inputs)->stage);
  }
}

/* Frees the thread that waits in the prerolled sink to go on to the other branches. */
static void advise_queue_on_branch (GtopVerdict *verdict, const Search *search) {
  g_autoptr (GPtrArray) before = gtop_pads_beyond (gtop_busiest_pad (search->prerolled->inputs), FALSE);
  GTOP_EACH (GtopPad, link, before)
    if (link->element->outputs->len > 1) {
      const GtopElement *after = link->peer->element;
      gtop_verdict_advise (verdict, "add-queue", after,
                           g_strdup_printf ("Add a queue between %s and %s, and on any other branch that has "
                                            "none, so that their thread can go on to the other sinks.",
                                            link->element->label, after->label))
          ->pipeline = gtop_launch_with_queue (gtop_graph_launch_text (search->graph), link,
                                               search->holder ? "queue " ROOMY : "queue");
      return;
    }
}

/* @pad is the one that has had no data. */
static void advise_on_preroll (GtopVerdict *verdict, const Search *search, const GtopPad *pad) {
  const GtopElement *queue = search->full_queue, *holder = search->holder;
  if (!search->prerolled || search->prerolled->inputs->len == 0)
    return;
  if (queue)
    gtop_verdict_advise_settings (
        verdict, search->graph, queue, ROOMY,
        "so that it has room for the other branch's delay; it may then hold 10 s of data in memory");
  else
    advise_queue_on_branch (verdict, search);
  if (!queue && pad->element->entity->role == GTOP_ROLE_SINK)
    gtop_verdict_advise_settings (verdict, search->graph, pad->element, "async=false",
                                  "so that the pipeline starts without waiting for its first buffer");
  if (holder &&
      (g_strcmp0 (holder->entity->type, "x264enc") == 0 || g_strcmp0 (holder->entity->type, "x265enc") == 0))
    gtop_verdict_advise_settings (verdict, search->graph, holder, "tune=zerolatency",
                                  "so that it emits at once, at some cost in compression");
}

static char *tell (const Search *search, const GtopPad *pad, gboolean in_preroll) {
  GString *text = g_string_new (NULL);
  g_string_printf (text, "Stalled%s: %s has %s no data for %s", in_preroll ? " in preroll" : "",
                   pad->element->label, pad->entity->flags & GTOP_OUTPUT ? "given" : "had",
                   gtop_format_time (silence_of (pad)).text);
  if (search->holder)
    g_string_append_printf (text, "; %s has taken %s buffer%s and has yet to emit", search->holder->label,
                            gtop_format_count (ever (search->holder->inputs)).text,
                            ever (search->holder->inputs) == 1 ? "" : "s");
  /* In a long chain of waits, the last few are the ones that matter. */
  for (guint i = (guint) gtop_minus (search->steps->len, MAX_STEPS_TOLD); i < search->steps->len; i++)
    g_string_append_printf (text, "; %s", (const char *) search->steps->pdata[i]);
  return g_string_free (g_string_append_c (text, '.'), FALSE);
}

static GtopVerdict *judge_pad (const GtopGraph *graph, const GtopPad *pad) {
  g_autoptr (GHashTable) visited = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) steps = g_ptr_array_new_with_free_func (g_free);
  Search search = { .graph = graph, .visited = visited, .steps = steps, .culprit = pad->element };
  gboolean is_sink = !(pad->entity->flags & GTOP_OUTPUT);
  GtopField state = GTOP_CPU;
  const GtopShare *place = pad->stage ? resting_place (pad->stage, &state) : NULL;
  if (is_sink && place && place->element == pad->element && state == GTOP_PAUSED)
    return NULL; /* it has prerolled, and waits for the one that has not */
  if (is_sink && !(place && place->element == pad->element))
    look_upstream (&search, pad);
  else if (pad->stage || own_stage (pad))
    follow_stage (&search, pad->stage ? pad->stage : own_stage (pad));
  if (!search.culprit)
    return NULL;
  if (search.prerolled && (search.holder || search.full_queue))
    search.culprit = search.holder ? search.holder : search.full_queue;

  GtopVerdict *verdict = gtop_verdict_new (GTOP_VERDICT_STALLED, search.culprit,
                                           is_sink ? pad : gtop_busiest_pad (graph->sinks));
  verdict->text = tell (&search, pad, graph->pipeline && (graph->pipeline->entity->flags & GTOP_PREROLLING));
  advise_on_preroll (verdict, &search, pad);
  return verdict;
}

GtopVerdict *gtop_judge_stall (const GtopGraph *graph) {
  const GPtrArray *ends[] = { graph->sinks, graph->sources };
  for (guint i = 0; i < G_N_ELEMENTS (ends); i++)
    GTOP_EACH (GtopPad, pad, ends[i]) {
      gboolean counts = ends[i] == graph->sinks || (pad->element->entity->flags & GTOP_LIVE);
      GtopVerdict *verdict =
          counts && !gtop_pad_is_sparse (pad) && gtop_pad_is_overdue (pad) ? judge_pad (graph, pad) : NULL;
      if (verdict)
        return verdict;
    }
  return NULL;
}
