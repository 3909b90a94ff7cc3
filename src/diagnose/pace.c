#include "diagnose/pace.h"

#define COUNT_SLACK 2       /* buffers on their way at either end of the window */
#define BURST_FRACTION 0.05 /* a queue that is sometimes empty can grow by this much by chance */
#define NOTABLY_SLOWER 0.9

/* Each is a part of an output pad's present rate. */
typedef struct {
  double used;    /* what the keenest branch after it takes */
  double allowed; /* what is left once the queues after it that do not leak are full */
  double lasting; /* what is left once all that has also slowed its source */
} Factors;

struct GtopPace {
  GHashTable *of_pad;        /* GtopPad to Factors */
  GHashTable *of_aggregator; /* GtopElement to the speed of its slowest input */
  GtopArena arena;
};

static double count_ratio (const GtopPad *input, const GtopPad *output, gboolean has_backlog) {
  double in = gtop_value (&input->counters, GTOP_BUFFERS), out = gtop_value (&output->counters, GTOP_BUFFERS);
  gboolean is_real =
      has_backlog ? fabs (in - out) >= COUNT_SLACK : in - out > MAX (COUNT_SLACK, BURST_FRACTION * in);
  return is_real && in > 0 ? out / in : 1;
}

static double slowest_input (GtopPace *self, const GtopElement *aggregator) {
  double *slowest = g_hash_table_lookup (self->of_aggregator, aggregator);
  if (slowest)
    return *slowest;
  slowest = gtop_arena_new (&self->arena, double, 1);
  g_hash_table_insert (self->of_aggregator, (gpointer) aggregator, slowest);
  *slowest = INFINITY;
  GTOP_EACH (GtopPad, input, aggregator->inputs)
    if (!(input->entity->flags & GTOP_EOS) && !gtop_pad_is_sparse (input))
      *slowest = fmin (*slowest, gtop_pad_speed (input));
  return *slowest;
}

/* An aggregator has a queue for each input. Their buffers differ, so they are compared by the media in
 * them. */
static double aggregator_ratio (GtopPace *self, const GtopPad *input, const GtopPad *output) {
  /* A mixer can be behind all its inputs, though not while it waits for one. A muxer's output tells no
   * speed. */
  gboolean is_mixer = output->stage && !isnan (gtop_pad_speed (output)) && output->entity->type &&
                      g_str_has_suffix (output->entity->type, "/x-raw");
  double keeping_up = is_mixer ? gtop_stage_fraction (output->stage, GTOP_STARVED) : 1;
  double skipped =
      gtop_value (&input->element->counters, GTOP_DROPPED) / gtop_value (&output->counters, GTOP_BUFFERS);
  double ratio =
      fmax (keeping_up * slowest_input (self, input->element), gtop_pad_speed (output) * (1 + skipped)) /
      gtop_pad_speed (input);
  return ratio > 0 && (1 - ratio) * gtop_value (&input->counters, GTOP_BUFFERS) >= COUNT_SLACK ? ratio : 1;
}

/* What an element passes on of what it is given, where the rest stays in it or leaks. */
static double ratio_across (GtopPace *self, const GtopPad *input, const GtopPad *output) {
  const GtopElement *element = input->element;
  if (gtop_element_gathers (element) && !gtop_stage_has_backlog (output->stage))
    return 1;
  if (element->entity->role == GTOP_ROLE_QUEUE)
    return count_ratio (input, output, gtop_stage_has_backlog (output->stage));
  if (element->is_saturated && element->device_wait < 0.1 * element->span)
    return count_ratio (input, output, FALSE);
  return element->entity->role == GTOP_ROLE_AGGREGATOR ? aggregator_ratio (self, input, output) : 1;
}

static gboolean carries (const GtopPad *input, const GtopPad *output) {
  return input->peer && output->peer && gtop_count (&output->counters, GTOP_BUFFERS) > 0 &&
         gtop_pad_leads_to (input, output);
}

static Factors *look_ahead (GtopPace *self, const GtopPad *output) {
  Factors *factors = g_hash_table_lookup (self->of_pad, output);
  if (factors)
    return factors;
  factors = gtop_arena_new (&self->arena, Factors, 1);
  *factors = (Factors){ 1, 1, NAN }; /* also the answer inside a loop */
  g_hash_table_insert (self->of_pad, (gpointer) output, factors);
  const GtopPad *input = output->peer;
  double used = 0, allowed = 1;
  for (guint i = 0; input && i < input->element->outputs->len; i++) {
    const GtopPad *next = input->element->outputs->pdata[i];
    if (!carries (input, next))
      continue;
    const Factors *after = look_ahead (self, next);
    double ratio = ratio_across (self, input, next);
    used = MAX (used, ratio * after->used);
    if (!(input->element->entity->flags & GTOP_LEAKY))
      allowed = MIN (allowed, MIN (ratio, 1) * after->allowed);
  }
  *factors = (Factors){ used > 0 ? used : 1, allowed, NAN };
  return factors;
}

static double look_back (GtopPace *self, const GtopPad *output) {
  Factors *factors = look_ahead (self, output);
  if (!isnan (factors->lasting))
    return factors->lasting;
  factors->lasting = factors->allowed;
  GTOP_EACH (GtopPad, input, output->element->inputs)
    if (carries (input, output) && gtop_count (&input->counters, GTOP_BUFFERS) > 0) {
      double ratio = ratio_across (self, input, output),
             supply = look_back (self, input->peer) / MIN (ratio, 1);
      factors->lasting = MIN (factors->lasting, supply);
    }
  return factors->lasting;
}

GtopPace *gtop_pace_new (const GtopGraph *graph) {
  GtopPace *self = g_new0 (GtopPace, 1);
  self->of_pad = g_hash_table_new (NULL, NULL);
  self->of_aggregator = g_hash_table_new (NULL, NULL);
  /* Each pass starts at the end that it recurses towards, which keeps the recursion shallow. */
  for (guint i = graph->pads->len; i-- > 0;)
    if (((GtopPad *) graph->pads->pdata[i])->entity->flags & GTOP_OUTPUT)
      look_ahead (self, graph->pads->pdata[i]);
  GTOP_EACH (GtopPad, pad, graph->pads)
    if (pad->entity->flags & GTOP_OUTPUT)
      look_back (self, pad);
  return self;
}

void gtop_pace_free (GtopPace *self) {
  g_hash_table_unref (self->of_pad);
  g_hash_table_unref (self->of_aggregator);
  gtop_arena_clear (&self->arena);
  g_free (self);
}

double gtop_pace_factor (const GtopPace *self, const GtopPad *output) {
  const Factors *factors = g_hash_table_lookup (self->of_pad, output);
  if (!factors)
    return 1;
  return factors->lasting < NOTABLY_SLOWER * MIN (factors->used, 1) ? factors->lasting : factors->used;
}
