#include "diagnose/evidence.h"

#include "model/metrics.h"

#define SHARER 0.15 /* of a stage's time: worth naming */
#define FULL_PCT 50
#define MAX_SHARERS 3
#define MAX_SUSPECTS 5
#define KEEPS_UP 0.97 /* of real time */
#define FEW_BUFFERS 100
#define NOTABLE_LAG_NS (200.0 * GTOP_MS)

/* The last place before @sink where the stream is of frames, and does not come in bursts. */
static const GtopPad *frames_pad (const GtopPad *sink) {
  if (gtop_pad_counts (sink) == GTOP_COUNTS_FRAMES)
    return sink;
  g_autoptr (GPtrArray) before = gtop_pads_beyond (sink, FALSE);
  GTOP_EACH (GtopPad, pad, before)
    if (gtop_pad_counts (pad) == GTOP_COUNTS_FRAMES && gtop_count (&pad->counters, GTOP_BUFFERS) > 0 &&
        !gtop_element_gathers (pad->element))
      return pad;
  return sink;
}

static double in_frames (const GtopLimit *limit, double at_sink) {
  return at_sink * gtop_pad_rate (frames_pad (limit->sink)) / gtop_pad_rate (limit->sink);
}

GtopText gtop_limit_rate (const GtopLimit *limit, double at_sink) {
  return gtop_rate_at (frames_pad (limit->sink), in_frames (limit, at_sink));
}

static void append_sink_rate (GString *text, const GtopLimit *limit, double at_sink) {
  if (frames_pad (limit->sink) != limit->sink)
    g_string_append_printf (text, " (%s at %s)", gtop_rate_at (limit->sink, at_sink).text,
                            limit->sink->element->label);
}

gboolean gtop_is_application_time (const GtopElement *element) {
  return element->app_time > 0.5 * gtop_busy (&element->times);
}

gboolean gtop_sink_is_full (const GtopElement *element) {
  return element->entity->role == GTOP_ROLE_SINK && gtop_read (element, "fill") > FULL_PCT;
}

const GtopElement *gtop_limit_culprit (const GtopLimit *limit) {
  return limit->suspects->len == 0   ? limit->element
         : limit->suspects->len == 1 ? limit->suspects->pdata[0]
                                     : NULL;
}

void gtop_append_suspects (GString *text, const GtopLimit *limit) {
  guint n = limit->suspects->len;
  for (guint i = 0; i < MIN (n, MAX_SUSPECTS); i++)
    g_string_append_printf (text, "%s%s",
                            i == 0       ? ""
                            : i + 1 == n ? " or "
                                         : ", ",
                            ((GtopElement *) limit->suspects->pdata[i])->label);
  if (n > MAX_SUSPECTS)
    g_string_append_printf (text, " or %u more", n - MAX_SUSPECTS);
}

static void append_subject (GString *text, const GtopElement *element) {
  const GtopPad *pad = element ? element->probe_pad : NULL;
  if (!element)
    g_string_append (text, "Work on the device");
  else if (!gtop_is_application_time (element))
    g_string_append (text, element->label);
  else if (pad && gtop_value (&pad->counters, GTOP_APP) > 0.5 * element->app_time)
    g_string_append_printf (text, "The application's probe on %s.%s", pad->element->label, pad->entity->name);
  else
    g_string_append_printf (text,
                            element->entity->flags & GTOP_CALLBACKS ? "The application's code behind %s"
                                                                    : "The application's probe after %s",
                            element->label);
}

/* The pads whose buffers an element's cost is spread over. */
static const GPtrArray *costed_pads (const GtopElement *element) {
  const GtopPad *input = gtop_busiest_pad (element->inputs);
  gboolean by_input = input && element->entity->role != GTOP_ROLE_AGGREGATOR &&
                      (!(input->entity->flags & GTOP_PULLED) || element->outputs->len == 0);
  return by_input ? element->inputs : element->outputs;
}

static GtopText cost_each (const GtopElement *element, double ns) {
  double buffers = gtop_pads_total (costed_pads (element), GTOP_BUFFERS),
         mean = gtop_histogram_mean (&element->counters.proctime);
  /* With few buffers, the one that is unfinished would count for too much. */
  gboolean is_few = buffers < FEW_BUFFERS && mean > 0 && element->shares->len == 1;
  return gtop_format_time (ns / (is_few ? gtop_busy (&element->times) / mean : buffers));
}

static void append_conversion (GString *text, const GtopElement *element) {
  const GtopPad *input = gtop_busiest_pad (element->inputs), *output = gtop_busiest_pad (element->outputs);
  const char *from = input ? input->entity->format : NULL, *to = output ? output->entity->format : NULL;
  if (from && to && !g_str_equal (from, to))
    g_string_append_printf (text, ", converting %s to %s", from, to);
}

static void append_contention (GString *text, const GtopLimit *limit) {
  const GtopFigures *figures = limit->loads->graph->figures;
  const GtopCounters *process = &figures->process_counters;
  double cores = figures->process ? figures->process->millicores / 1000.0 : NAN;
  double used = gtop_counters_get (process, GTOP_CPU) / gtop_counters_get (process, GTOP_SPAN);
  g_string_append_printf (text, "its thread waits for a free core %s of the time",
                          gtop_format_percent (100 * limit->no_core).text);
  if (used > 0.85 * cores)
    g_string_append_printf (text, ", as the process uses all of the %s CPU that it may",
                            gtop_format_percent (100 * cores).text);
  else if (cores > 0 && used >= 0)
    g_string_append_printf (text, ", while the process gets %s of %s CPU",
                            gtop_format_percent (100 * used).text, gtop_format_percent (100 * cores).text);
}

static void append_cause (GString *text, const GtopLimit *limit) {
  const GtopElement *element = limit->element;
  const char *noun = gtop_counts_noun (gtop_pad_counts (gtop_busiest_pad (costed_pads (element))));
  double workers = gtop_value (&element->counters, GTOP_WORKER_CPU),
         in_flight = gtop_element_in_flight (element);
  if (limit->suspects->len > 0) {
    g_string_append_printf (text, "%s waits %s a %s for %s the work of ", element->label,
                            cost_each (element, element->times.in[GTOP_WAIT]).text, noun,
                            gtop_limit_culprit (limit) ? "the device to finish" : "what may be");
    gtop_append_suspects (text, limit);
    if (limit->kind == GTOP_VERDICT_CONTENTION)
      append_contention (g_string_append (text, ", and "), limit);
  } else if (limit->kind == GTOP_VERDICT_CONTENTION) {
    append_contention (text, limit);
  } else if (limit->kind == GTOP_VERDICT_BUSY) {
    g_string_append_printf (text, "it takes %s a %s",
                            gtop_format_time (gtop_histogram_mean (&element->counters.proctime)).text, noun);
  } else if (limit->load->device == element) {
    g_string_append_printf (text, "it works asynchronously and finishes a %s only every %s", noun,
                            gtop_format_time (GTOP_SECOND / gtop_read (element, "fps")).text);
    if (!isnan (in_flight))
      g_string_append_printf (text, ", with %s in flight", gtop_format_number (in_flight).text);
  } else if (limit->kind == GTOP_VERDICT_CPU) {
    g_string_append_printf (text, "it uses %s of CPU a %s",
                            cost_each (element, element->times.in[GTOP_CPU] + workers).text, noun);
    if (workers > 0.2 * element->times.in[GTOP_CPU])
      g_string_append (text, " with its worker threads");
    append_conversion (text, element);
  } else {
    g_string_append_printf (text, "it waits %s a %s, off the CPU",
                            cost_each (element, element->times.in[GTOP_WAIT]).text, noun);
  }
}

static int compare_work (gconstpointer a, gconstpointer b) {
  double x = gtop_share_work (*(GtopShare *const *) a), y = gtop_share_work (*(GtopShare *const *) b);
  return (x < y) - (x > y);
}

static void append_sharers (GString *text, const GtopLimit *limit) {
  const GtopStage *stage = limit->load->stage;
  g_autoptr (GPtrArray) sharers = g_ptr_array_new ();
  double total = gtop_busy (&stage->times), others = 0;
  if (limit->load->device || !gtop_element_share (limit->element, stage))
    return;
  GTOP_EACH (GtopShare, share, stage->shares)
    if (share->element != limit->element) {
      others += gtop_share_work (share);
      if (gtop_share_work (share) >= SHARER * total)
        g_ptr_array_add (sharers, share);
    }
  g_ptr_array_sort (sharers, compare_work);
  guint named = MIN (sharers->len, MAX_SHARERS);
  if (named == 0 && others > 2 * SHARER * total)
    g_string_append_printf (text, ", and the other elements on its thread add up to %s of it",
                            gtop_format_percent (100 * others / total).text);
  for (guint i = 0; i < named; i++) {
    const GtopShare *share = sharers->pdata[i];
    g_string_append (text, i == 0 ? ", and shares its thread with " : i + 1 == named ? " and " : ", ");
    g_string_append_printf (text, "%s (%s)", share->element->label,
                            cost_each (share->element, gtop_share_work (share)).text);
  }
}

/* Whether it is behind a leak, so that another branch gets more. */
static gboolean spares_a_branch (const GtopLimit *limit) {
  GTOP_EACH (GtopPad, source, limit->loads->graph->sources)
    if (gtop_slack_of (limit->slack, source->element) > 1 / KEEPS_UP)
      return TRUE;
  return FALSE;
}

static void append_consequences (GString *text, const GtopLimit *limit) {
  const GtopGraph *graph = limit->loads->graph;
  const GtopElement *dropper = NULL, *lagger = NULL, *pacer;
  gtop_loads_pace_gain (limit->loads, &pacer);
  gboolean is_live = pacer && pacer->entity->role == GTOP_ROLE_SOURCE;
  guint held_sinks = 0;
  GTOP_EACH (GtopElement, element, graph->elements) {
    if (gtop_count (&element->counters, GTOP_DROPPED) >
        (dropper ? gtop_count (&dropper->counters, GTOP_DROPPED) : 0))
      dropper = element;
    if (is_live && element->entity->role == GTOP_ROLE_QUEUE && !gtop_element_gathers (element) &&
        gtop_read (element, "queue_time") > (lagger ? gtop_read (lagger, "queue_time") : NOTABLE_LAG_NS))
      lagger = element;
  }
  GTOP_EACH (GtopPad, sink, graph->sinks)
    held_sinks += sink != limit->sink && gtop_pad_rate (sink) > 0.9 * limit->rate &&
                  gtop_pad_rate (sink) < 1.1 * limit->rate;
  if (held_sinks > 0 && !spares_a_branch (limit))
    g_string_append_printf (text, "; it holds back %s branches",
                            held_sinks + 1 < graph->sinks->len ? "other"
                            : held_sinks == 1                  ? "both"
                                                               : "all");
  if (dropper)
    g_string_append_printf (
        text, "; %s drops %s a second%s", dropper->label,
        gtop_format_number (gtop_per_second (gtop_value (&dropper->counters, GTOP_DROPPED), dropper->span))
            .text,
        dropper->entity->flags & GTOP_LEAKY ? "" : " as late");
  if (lagger)
    g_string_append_printf (text, "; %s fills and adds %s of lag", lagger->label,
                            gtop_format_time (gtop_read (lagger, "queue_time")).text);
}

static void append_heat (GString *text, const GtopFigures *figures) {
  if (gtop_value (&figures->process_counters, GTOP_HOT) >
      0.25 * gtop_value (&figures->process_counters, GTOP_SPAN))
    g_string_append (text, "; the CPU is hot and clocked down");
}

/* The stream on @pad comes at @speed times real time. */
static void append_shortfall (GString *text, const GtopPad *pad, double speed) {
  if (!(speed < KEEPS_UP))
    return;
  if (isnan (gtop_pad_nominal_rate (pad)))
    g_string_append_printf (text, ", %s of real time", gtop_format_percent (100 * speed).text);
  else
    g_string_append_printf (text, " of the %s asked for",
                            gtop_format_number (gtop_pad_nominal_rate (pad)).text);
}

/* With @pad at @rate. The media in buffers is added up only at some pads, such as a mixer's inputs. */
static double speed_at (const GtopPad *pad, double rate) {
  if (!isnan (gtop_pad_nominal_rate (pad)))
    return rate / gtop_pad_nominal_rate (pad);
  double speed = gtop_pad_speed (pad);
  g_autoptr (GPtrArray) after =
      pad->entity->flags & GTOP_OUTPUT ? gtop_pads_beyond (pad, TRUE) : g_ptr_array_new ();
  for (guint i = 0; i < after->len && isnan (speed); i++)
    speed = gtop_pad_speed (after->pdata[i]);
  return speed * rate / gtop_pad_rate (pad);
}

static void append_extent (GString *text, const GtopLimit *limit, double ceiling) {
  const GtopElement *pacer;
  gtop_loads_pace_gain (limit->loads, &pacer);
  const GtopPad *frames = frames_pad (limit->sink), *own = gtop_busiest_pad (limit->element->outputs);
  double speed = speed_at (frames, in_frames (limit, ceiling));
  /* A live mixer keeps its own rate by repeating the frames of an input that is late, or with silence. */
  if (pacer && own && speed >= KEEPS_UP && speed_at (own, gtop_pad_rate (own)) < KEEPS_UP) {
    g_string_append_printf (text, " limits its branch to %s", gtop_rate_at (own, gtop_pad_rate (own)).text);
    append_shortfall (text, own, speed_at (own, gtop_pad_rate (own)));
    return;
  }
  g_string_append_printf (text, " limits %s to %s", spares_a_branch (limit) ? "its branch" : "the pipeline",
                          gtop_limit_rate (limit, ceiling).text);
  if (pacer)
    append_shortfall (text, frames, speed);
}

char *gtop_explain_limit (const GtopLimit *limit, double ceiling) {
  GString *text = g_string_new (NULL);
  append_subject (text, gtop_limit_culprit (limit));
  append_extent (text, limit, ceiling);
  append_sink_rate (text, limit, ceiling);
  g_string_append (text, ": ");
  append_cause (text, limit);
  if (limit->kind != GTOP_VERDICT_CONTENTION)
    append_sharers (text, limit);
  if (limit->rival)
    g_string_append_printf (text,
                            gtop_slack_of (limit->slack, limit->rival) > 1 / KEEPS_UP
                                ? "; %s is at its limit too, for another branch"
                                : "; %s, on another thread, is as slow",
                            limit->rival->label);
  append_consequences (text, limit);
  if (limit->kind != GTOP_VERDICT_WAIT)
    append_heat (text, limit->loads->graph->figures);
  return g_string_free (g_string_append_c (text, '.'), FALSE);
}

char *gtop_explain_pace (const GtopLimit *limit, const GtopElement *pacer, const GtopElement *opaque,
                         double gain) {
  GString *text = g_string_new (NULL);
  GtopText rate = gtop_limit_rate (limit, gtop_graph_arrivals_at (limit->loads->graph, limit->sink)),
           ceiling = gtop_limit_rate (limit, limit->rate * gain);
  if (pacer->entity->role == GTOP_ROLE_SOURCE && (pacer->entity->flags & GTOP_CALLBACKS))
    g_string_append_printf (text, "Paced at %s by the application that feeds %s", rate.text, pacer->label);
  else
    g_string_append_printf (text, "Paced at %s by %s %s", rate.text,
                            pacer->entity->flags & GTOP_LIVE ? "the live source" : "the clock at",
                            pacer->label);
  if (opaque && gain > 1.05)
    g_string_append_printf (text,
                            ", with headroom for at least %s: %s works asynchronously and hides its limit",
                            ceiling.text, opaque->label);
  else if (opaque)
    g_string_append_printf (text, ", with unknown headroom: %s works asynchronously and hides its limit",
                            opaque->label);
  else if (gain < 0.99 / limit->load->load)
    g_string_append_printf (text, ", with headroom for about %s, where the %s", ceiling.text,
                            gain < gtop_loads_core_gain (limit->loads) ? "GPU would be full"
                                                                       : "cores would run out");
  else if (isfinite (gain))
    g_string_append_printf (text, ", with headroom for about %s: no thread is over %s busy", ceiling.text,
                            gtop_format_percent (ceil (100 * limit->load->load)).text);
  append_heat (text, limit->loads->graph->figures);
  return g_string_free (g_string_append_c (text, '.'), FALSE);
}
