#include "model/attribution.h"

#include "model/flow.h"

/* Fractions of wall time. */
#define NOTABLE 0.03
#define INPUT_WAITS 0.1
/* Between two outputs, a device that works while its last result is pushed looks just like one that takes
 * turns with the consumer. Free for this long, the element is the larger part of the limit either way. */
#define OUTPUT_FREE 0.4

static void move (GtopShare *share, GtopField from, GtopField to, double amount) {
  amount = CLAMP (amount, 0, share->times.in[from]);
  share->times.in[from] -= amount;
  share->times.in[to] += amount;
  share->stage->times.in[from] -= amount;
  share->stage->times.in[to] += amount;
}

static GtopShare *share_at (const GtopPad *pad) {
  return pad && pad->stage ? gtop_element_share (pad->element, pad->stage) : NULL;
}

/* Probes on an input are sampled, and run before a queue can be found full. */
static void attribute_probes (GtopElement *element) {
  GTOP_EACH (GtopPad, pad, element->inputs) {
    GtopShare *share = share_at (pad);
    double probing = gtop_value (&pad->counters, GTOP_APP);
    if (!share || probing <= 0)
      continue;
    if (element->entity->role != GTOP_ROLE_FILTER && element->entity->role != GTOP_ROLE_SINK)
      move (share, GTOP_BLOCKED, GTOP_WAIT, probing - gtop_busy (&share->times));
    element->app_time += MIN (probing, gtop_busy (&share->times));
  }
}

/* The probes are its bin's. They wait for the next keyframe, and for the other streams to reach it. */
static void attribute_gathering (GtopElement *element) {
  GTOP_EACH (GtopShare, share, element->shares)
    move (share, GTOP_WAIT, share->stage->owner == element ? GTOP_STARVED : GTOP_BLOCKED, INFINITY);
  element->app_time = 0;
}

static void name_probe_pads (const GtopFigures *figures) {
  GTOP_EACH (GtopPad, pad, figures->pads) {
    GtopElement *element = pad->element;
    if (gtop_count (&pad->counters, GTOP_APP) >
        (element->probe_pad ? gtop_count (&element->probe_pad->counters, GTOP_APP) : 0))
      element->probe_pad = pad;
  }
  /* Time at a bin's ghost pad is billed to the element that was pushing. */
  GTOP_EACH (GtopElement, bin, figures->elements) {
    if (bin->entity->role != GTOP_ROLE_BIN || !bin->probe_pad)
      continue;
    GtopElement *nearest = NULL;
    double probing = gtop_value (&bin->probe_pad->counters, GTOP_APP);
    GTOP_EACH (GtopElement, element, figures->rows)
      if (!element->probe_pad && element->app_time > 0 &&
          (!nearest || fabs (element->app_time - probing) < fabs (nearest->app_time - probing)))
        nearest = element;
    if (nearest)
      nearest->probe_pad = bin->probe_pad;
  }
}

/* Whether something further on keeps its results waiting: the clock, a full queue or a stage that never
 * rests. */
static gboolean is_held_back (const GtopPad *output) {
  const GtopShare *own = share_at (output);
  if (output->stage->times.in[GTOP_CLOCK] - own->times.in[GTOP_CLOCK] > NOTABLE * output->element->span ||
      gtop_stage_fraction (output->stage, GTOP_BLOCKED) > INPUT_WAITS)
    return TRUE;
  g_autoptr (GPtrArray) beyond = gtop_pads_beyond (output, TRUE);
  GTOP_EACH (GtopPad, pad, beyond)
    if (pad->stage != output->stage && gtop_stage_has_backlog (pad->stage))
      return TRUE;
  return FALSE;
}

static double time_held (const GtopShare *share) {
  return share->times.in[GTOP_WAIT] + share->times.in[GTOP_BLOCKED];
}

/* Whether most buffers now stay for a whole turn longer than the quickest ever did: they wait inside.
 */
static gboolean has_standing_queue (const GtopElement *element, const GtopPad *input) {
  return gtop_histogram_quantile (gtop_element_durations (element, GTOP_LATENCY), 0.25) -
             gtop_histogram_quantile (&element->entry->run.latency, 0) >
         GTOP_SECOND / gtop_pad_rate (input);
}

/* Of buffers in and out: by more than those on their way at either end of the window. */
static gboolean takes_in_more (double in, double out) {
  return in > 1.05 * out + 2;
}

static gboolean is_filling_up (const GtopElement *owner) {
  double in = gtop_pads_total (owner->inputs, GTOP_BUFFERS),
         out = gtop_pads_total (owner->outputs, GTOP_BUFFERS);
  return owner->entity->role == GTOP_ROLE_QUEUE && owner->outputs->len == 1 && takes_in_more (in, out);
}

/* Whether the thread that feeds @input would go faster if this element let it. */
static gboolean is_kept_waiting (const GtopShare *input, const GtopPad *pad) {
  const GtopTimes *stage = &input->stage->times;
  double idle_elsewhere = stage->in[GTOP_CLOCK] + stage->in[GTOP_STARVED] + stage->in[GTOP_BLOCKED] -
                          input->times.in[GTOP_BLOCKED];
  double running = input->element->span - stage->in[GTOP_PAUSED];
  /* A live source or a queue still rests while the element's inside fills, but is already behind. */
  gboolean is_behind =
      idle_elsewhere < time_held (input) &&
      (gtop_pad_rate (pad) < 0.95 * gtop_pad_nominal_rate (pad) || is_filling_up (input->stage->owner));
  /* A short wait can be just what a hand-over takes. */
  gboolean waits = time_held (input) > INPUT_WAITS * running ||
                   (time_held (input) > NOTABLE * running && has_standing_queue (input->element, pad));
  return waits && (idle_elsewhere < 2 * NOTABLE * running || is_behind);
}

/* With no limit on its input, a saturated element keeps nobody waiting: buffers pile up inside it. */
static gboolean is_piling_up (const GtopElement *element, const GtopPad *input, const GtopPad *output) {
  double in = gtop_value (&input->counters, GTOP_BUFFERS), out = gtop_value (&output->counters, GTOP_BUFFERS);
  double inside =
      gtop_value (&input->entry->run, GTOP_BUFFERS) - gtop_value (&output->entry->run, GTOP_BUFFERS);
  const GtopHistogram *latency = gtop_element_durations (element, GTOP_LATENCY);
  /* Unlike in one that drops or batches, each buffer then stays longer than the one before. */
  double stay_growth = gtop_histogram_max (latency) - gtop_histogram_quantile (latency, 0.01);
  return out > 0 && inside >= 4 && ((input->entity->flags & GTOP_EOS) || takes_in_more (in, out)) &&
         stay_growth > 0.5 * element->span * MAX (1 - out / MAX (in, out), 0.1);
}

static void attribute_async (GtopElement *element, const GtopPad *input, const GtopPad *output) {
  GtopShare *in = share_at (input), *out = share_at (output);
  element->is_async = TRUE;
  gboolean pressed = is_kept_waiting (in, input) && !(gtop_element_in_flight (element) < 0.9);
  if (!pressed && !is_piling_up (element, input, output))
    return;
  double free = gtop_stage_fraction (output->stage, GTOP_STARVED);
  gboolean held_back = is_held_back (output);
  /* A second private thread is the sign of a device that works beside the output thread. */
  gboolean overlaps = gtop_counters_has (&element->counters, GTOP_WORKER_CPU) && free > 2 * NOTABLE;
  if (!held_back && (free >= OUTPUT_FREE || overlaps)) {
    element->is_saturated = TRUE;
    move (in, GTOP_BLOCKED, GTOP_WAIT, INFINITY);
    element->device_wait = in->times.in[GTOP_WAIT];
    return;
  }
  move (in, GTOP_WAIT, GTOP_BLOCKED, in->times.in[GTOP_WAIT] - element->app_time);
  if (!held_back)
    move (out, GTOP_STARVED, GTOP_WAIT, INFINITY); /* it had input all along */
}

static void attribute_aggregator (const GtopFigures *figures, GtopElement *element, const GtopPad *output) {
  GtopShare *out = share_at (output);
  double least_blocked = INFINITY;
  GTOP_EACH (GtopPad, pad, element->inputs)
    if (!(pad->entity->flags & GTOP_EOS) || figures->scope == GTOP_SCOPE_RUN)
      least_blocked = MIN (least_blocked, share_at (pad) ? share_at (pad)->times.in[GTOP_BLOCKED] : 0);
  /* Where every input waited for it while it slept, it was waiting for something of its own. Inputs that come
   * in groups wait for each other instead. */
  gboolean overlap = isfinite (least_blocked) && !gtop_element_is_fed_in_groups (element) &&
                     least_blocked + out->times.in[GTOP_STARVED] - element->deadline_wait >
                         (1 + INPUT_WAITS) * element->span;
  move (out, GTOP_STARVED, GTOP_WAIT,
        overlap && !is_held_back (output) ? INFINITY : gtop_value (&element->counters, GTOP_WORKER_PEAK));
}

/* A live aggregator waits for input until a deadline on the clock. */
static void attribute_deadline (GtopElement *element) {
  GtopRole role = element->entity->role;
  GtopShare *out = share_at (gtop_busiest_pad (element->outputs));
  if (!out || out->stage->owner != element || (role != GTOP_ROLE_AGGREGATOR && role != GTOP_ROLE_MERGER))
    return;
  element->deadline_wait = out->times.in[GTOP_CLOCK];
  move (out, GTOP_CLOCK, GTOP_STARVED, INFINITY);
}

static void attribute_element (const GtopFigures *figures, GtopElement *element) {
  GtopRole role = element->entity->role;
  const GtopPad *input = gtop_busiest_pad (element->inputs), *output = gtop_busiest_pad (element->outputs);
  if (!share_at (input) || !share_at (output) || output->stage->owner != element ||
      input->stage == output->stage)
    return;
  if (role == GTOP_ROLE_FILTER)
    attribute_async (element, input, output);
  else if (role == GTOP_ROLE_AGGREGATOR || role == GTOP_ROLE_MERGER)
    attribute_aggregator (figures, element, output);
}

static void add (GtopTimes *sum, const GtopTimes *times) {
  for (GtopField state = 0; state < GTOP_N_STATES; state++)
    sum->in[state] += times->in[state];
}

void gtop_attribute_waits (GtopFigures *figures) {
  GTOP_EACH (GtopShare, share, figures->shares)
    add (&share->stage->times, &share->times);
  GTOP_EACH (GtopElement, element, figures->rows) {
    (gtop_element_gathers (element) ? attribute_gathering : attribute_probes) (element);
    attribute_deadline (element);
  }
  name_probe_pads (figures);
  /* From the sinks backwards, since what holds an element back lies after it. */
  for (guint i = figures->rows->len; i-- > 0;)
    attribute_element (figures, figures->rows->pdata[i]);
  GTOP_EACH (GtopShare, share, figures->shares)
    add (&share->element->times, &share->times);
  GTOP_EACH (GtopElement, element, figures->rows)
    if (element->entity->flags & GTOP_CALLBACKS)
      element->app_time = gtop_busy (&element->times);
}
