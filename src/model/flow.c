#include "model/flow.h"

#define MEMBER_FRACTION 0.01
#define RESTING_FRACTION 0.1
#define HELD_FRACTION 0.02
#define BACKLOG_STARVED_FRACTION 0.03

gboolean gtop_pad_leads_to (const GtopPad *input, const GtopPad *output) {
  const GtopElement *element = input->element;
  if (input->entity->lane != output->entity->lane)
    return FALSE;
  /* Several streams side by side, as in an RTP session: each stays on its thread. */
  if (element->entity->role == GTOP_ROLE_MERGER && element->outputs->len > 1 && input->stage)
    return input->stage == output->stage;
  return TRUE;
}

GPtrArray *gtop_pads_beyond (const GtopPad *start, gboolean downstream) {
  GPtrArray *found = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  if (start->peer && g_hash_table_add (seen, start->peer))
    g_ptr_array_add (found, start->peer);
  GTOP_EACH (GtopPad, near, found)
    GTOP_EACH (GtopPad, far, downstream ? near->element->outputs : near->element->inputs)
      if (far->peer && (downstream ? gtop_pad_leads_to (near, far) : gtop_pad_leads_to (far, near)) &&
          g_hash_table_add (seen, far->peer))
        g_ptr_array_add (found, far->peer);
  return found;
}

GtopCounts gtop_pad_counts (const GtopPad *pad) {
  const char *type = pad ? pad->entity->type : NULL;
  if (!type)
    return GTOP_COUNTS_BUFFERS;
  if (g_str_has_prefix (type, "application/x-rt") || g_str_has_prefix (type, "application/x-srt"))
    return GTOP_COUNTS_PACKETS;
  /* Containers are video/ too, but have no frame rate. */
  gboolean is_video =
      g_str_has_prefix (type, "video/") && (pad->entity->frames || g_str_equal (type, "video/x-raw"));
  return is_video || g_str_has_prefix (type, "image/") ? GTOP_COUNTS_FRAMES : GTOP_COUNTS_BUFFERS;
}

guint32 gtop_link_flags (const GtopPad *pad) {
  return pad->entity->flags | (pad->peer ? pad->peer->entity->flags : 0);
}

gboolean gtop_pad_is_sparse (const GtopPad *pad) {
  return (gtop_link_flags (pad) & GTOP_SPARSE) != 0;
}

/* A window seldom holds a whole number of gaps, which matters when it holds few. */
static double span_of_buffers (const GtopPad *pad) {
  double buffers = gtop_value (&pad->counters, GTOP_BUFFERS), gaps = gtop_value (&pad->counters, GTOP_GAPS);
  double n_gaps = buffers - (gtop_count (&pad->counters, GTOP_BUFFERS) ==
                             gtop_count (&pad->entry->run, GTOP_BUFFERS)); /* the very first has none */
  double span = pad->element->span, by_gaps = n_gaps > 0 ? gaps / n_gaps * buffers : 0;
  return by_gaps > 0 && fabs (by_gaps - span) < 1.5 * gaps / n_gaps ? by_gaps : span;
}

double gtop_pad_rate (const GtopPad *pad) {
  return gtop_per_second (gtop_counters_get (&pad->counters, GTOP_BUFFERS), span_of_buffers (pad));
}

double gtop_pad_nominal_rate (const GtopPad *pad) {
  return pad->entity->frames && pad->entity->per_seconds
             ? (double) pad->entity->frames / pad->entity->per_seconds
             : NAN;
}

double gtop_pad_speed (const GtopPad *pad) {
  double media = gtop_value (&pad->counters, GTOP_MEDIA);
  return media > 0 ? media / span_of_buffers (pad) : gtop_pad_rate (pad) / gtop_pad_nominal_rate (pad);
}

double gtop_pads_total (const GPtrArray *pads, GtopField field) {
  double total = NAN;
  GTOP_EACH (GtopPad, pad, pads)
    if (gtop_counters_has (&pad->counters, field))
      total = (isnan (total) ? 0 : total) + gtop_value (&pad->counters, field);
  return total;
}

const GPtrArray *gtop_element_rated_pads (const GtopElement *element) {
  return element->entity->role == GTOP_ROLE_SINK ? element->inputs : element->outputs;
}

GtopPad *gtop_busiest_pad (const GPtrArray *pads) {
  GtopPad *best = NULL;
  GTOP_EACH (GtopPad, pad, pads)
    if (!best || gtop_count (&pad->counters, GTOP_BUFFERS) > gtop_count (&best->counters, GTOP_BUFFERS))
      best = pad;
  return best;
}

GtopShare *gtop_element_share (const GtopElement *element, const GtopStage *stage) {
  if (!stage)
    return NULL;
  /* A mixer has a share for each input, and a long stage one for each element. */
  const GPtrArray *fewer = stage->shares->len < element->shares->len ? stage->shares : element->shares;
  GTOP_EACH (GtopShare, share, fewer)
    if (share->stage == stage && share->element == element)
      return share;
  return NULL;
}

double gtop_element_in_flight (const GtopElement *element) {
  return gtop_histogram_mean (&element->counters.latency) * gtop_pads_total (element->outputs, GTOP_BUFFERS) /
         element->span;
}

static gboolean carries (const GPtrArray *pads, const GtopStage *stage) {
  GTOP_EACH (GtopPad, pad, pads)
    if (pad->stage == stage)
      return TRUE;
  return FALSE;
}

static double total_of (const GtopTimes *times) {
  double total = 0;
  for (GtopField state = 0; state < GTOP_N_STATES; state++)
    total += times->in[state];
  return total;
}

gboolean gtop_share_is_member (const GtopShare *share) {
  const GtopElement *element = share->element;
  return share->stage->owner == element || total_of (&share->times) > MEMBER_FRACTION * element->span ||
         carries (element->inputs, share->stage) || carries (element->outputs, share->stage);
}

double gtop_stage_fraction (const GtopStage *stage, GtopField state) {
  double running = total_of (&stage->times) - stage->times.in[GTOP_PAUSED];
  return running > 0 ? stage->times.in[state] / running : 0;
}

gboolean gtop_source_is_unhindered (const GtopPad *output) {
  const GtopElement *source = output->element;
  return source->times.in[GTOP_CLOCK] + source->times.in[GTOP_STARVED] > RESTING_FRACTION * source->span &&
         output->stage && gtop_stage_fraction (output->stage, GTOP_BLOCKED) < HELD_FRACTION;
}

gboolean gtop_bin_gathers (const GtopEntry *bin) {
  return bin && g_strcmp0 (bin->entity->type, "splitmuxsink") == 0;
}

gboolean gtop_element_gathers (const GtopElement *element) {
  return element->entity->role == GTOP_ROLE_QUEUE && gtop_bin_gathers (element->entry->parent);
}

gboolean gtop_element_is_fed_in_groups (const GtopElement *element) {
  const GtopPad *input = element->inputs->len ? element->inputs->pdata[0] : NULL;
  return input && input->peer && gtop_element_gathers (input->peer->element);
}

gboolean gtop_stage_has_backlog (const GtopStage *stage) {
  return stage && gtop_busy (&stage->times) > 0 &&
         gtop_stage_fraction (stage, GTOP_STARVED) < BACKLOG_STARVED_FRACTION;
}
