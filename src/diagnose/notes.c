#include "diagnose/notes.h"

#include "diagnose/stall.h"
#include "model/metrics.h"

#define SLOW_FRACTION 0.9
#define MIN_EXPECTED_BUFFERS 10
#define MAX_NOTES 16
#define FEW_BUFFERS 4

static gboolean runs_slow (const GtopPad *pad) {
  double nominal = gtop_pad_nominal_rate (pad);
  return nominal * pad->element->span / GTOP_SECOND >= MIN_EXPECTED_BUFFERS &&
         gtop_pad_rate (pad) < SLOW_FRACTION * nominal && !(pad->entity->flags & GTOP_EOS);
}

/* A source that is held up is the bottleneck's doing; one that is slow and idle is its own. */
static gboolean is_slow_source (const GtopPad *pad) {
  return (pad->element->entity->flags & GTOP_LIVE) && runs_slow (pad) && gtop_source_is_unhindered (pad);
}

static const GtopPad *sole_source (const GtopPad *input) {
  g_autoptr (GPtrArray) before = gtop_pads_beyond (input, FALSE);
  const GtopPad *source = NULL;
  GTOP_EACH (GtopPad, pad, before)
    if (pad->element->entity->role == GTOP_ROLE_SOURCE) {
      if (source)
        return NULL;
      source = pad;
    }
  return source;
}

static char *note_on_mixer_input (const GtopVerdict *verdict, const GtopPad *input) {
  if (!(input->entity->flags & GTOP_EOS) && !gtop_pad_is_overdue (input) && !runs_slow (input))
    return NULL;
  const GtopPad *source = sole_source (input), *busiest = gtop_busiest_pad (input->element->inputs);
  if (!source || !(source->element->entity->flags & GTOP_LIVE) || is_slow_source (source) ||
      gtop_pad_is_sparse (input) || (busiest->entity->flags & GTOP_EOS) ||
      verdict->element_id == source->element->entity->id)
    return NULL;
  const char *camera = source->element->label, *mixer = input->element->label;
  if (input->entity->flags & GTOP_EOS)
    return g_strdup_printf ("%s has ended, while the other inputs of %s flow.", camera, mixer);
  if (gtop_pad_is_overdue (input) && !gtop_pad_is_overdue (busiest))
    return g_strdup_printf ("Nothing from %s has reached %s for %s.", camera, mixer,
                            gtop_format_time (gtop_value (&input->counters, GTOP_IDLE)).text);
  if (runs_slow (input) && (!runs_slow (busiest) || verdict->kind == GTOP_VERDICT_PACED))
    return g_strdup_printf ("%s reaches %s at %s of the %s negotiated.", camera, mixer,
                            gtop_rate_at (input, gtop_pad_rate (input)).text,
                            gtop_format_number (gtop_pad_nominal_rate (input)).text);
  return NULL;
}

static char *note_on_pad (const GtopVerdict *verdict, const GtopPad *pad) {
  const GtopElement *element = pad->element;
  GtopRole role = element->entity->role;
  gboolean is_output = (pad->entity->flags & GTOP_OUTPUT) != 0;
  if (pad->entry->gone_at)
    return NULL;
  if (is_output && !pad->entity->peer && !pad->peer && gtop_count (&pad->entry->run, GTOP_BUFFERS) > 0)
    return g_strdup_printf ("%s.%s is not linked, so its data goes nowhere.", element->label,
                            pad->entity->name);
  if (role == GTOP_ROLE_SOURCE && verdict->element_id != element->entity->id && is_slow_source (pad))
    return g_strdup_printf ("%s gives %s of the %s negotiated.", element->label,
                            gtop_rate_at (pad, gtop_pad_rate (pad)).text,
                            gtop_format_number (gtop_pad_nominal_rate (pad)).text);
  if (!is_output && element->inputs->len > 1 && (role == GTOP_ROLE_AGGREGATOR || role == GTOP_ROLE_MERGER) &&
      element->outputs->len == 1 && !gtop_element_is_fed_in_groups (element))
    return note_on_mixer_input (verdict, pad);
  return NULL;
}

static char *note_on_element (const GtopVerdict *verdict, const GtopElement *element) {
  const GtopCounters *counters = &element->counters;
  if ((element->entity->flags & GTOP_LEAKY) && element->entity->role != GTOP_ROLE_QUEUE &&
      gtop_pads_total (gtop_element_rated_pads (element), GTOP_BUFFERS) > 0 &&
      !gtop_counters_has (counters, GTOP_DROPPED))
    return g_strdup_printf ("%s may be dropping buffers, and keeps no count of them.", element->label);
  /* More than a second's worth, though not for want of speed: the application began late, or there is none.
   */
  if (element->entity->role == GTOP_ROLE_SINK && verdict->element_id != element->entity->id &&
      gtop_read (element, "queue_buffers") > fmax (FEW_BUFFERS, gtop_read (element, "fps")))
    return g_strdup_printf ("%s buffers wait in %s for the application to take them.",
                            gtop_format_count (round (gtop_read (element, "queue_buffers"))).text,
                            element->label);
  if (gtop_count (counters, GTOP_PACKETS_LOST) + gtop_count (counters, GTOP_PACKETS_LATE) > 0)
    return g_strdup_printf ("%s lost %s packets, and %s came late.", element->label,
                            gtop_format_count (gtop_value (counters, GTOP_PACKETS_LOST)).text,
                            gtop_format_count (gtop_value (counters, GTOP_PACKETS_LATE)).text);
  if (verdict->kind == GTOP_VERDICT_PACED && gtop_count (counters, GTOP_DROPPED) > 0)
    return g_strdup_printf ("%s dropped %s buffer%s.", element->label,
                            gtop_format_count (gtop_value (counters, GTOP_DROPPED)).text,
                            gtop_count (counters, GTOP_DROPPED) == 1 ? "" : "s");
  return NULL;
}

static void add_note (GtopVerdict *verdict, char *note) {
  if (note)
    g_ptr_array_add (verdict->notes, note);
}

void gtop_add_notes (GtopVerdict *verdict, const GtopGraph *graph) {
  GTOP_EACH (GtopPad, pad, graph->pads)
    if (verdict->notes->len < MAX_NOTES)
      add_note (verdict, note_on_pad (verdict, pad));
  GTOP_EACH (GtopElement, element, graph->elements)
    if (verdict->notes->len < MAX_NOTES)
      add_note (verdict, note_on_element (verdict, element));
  gtop_end_text_with_notes (verdict);
}

void gtop_end_text_with_notes (GtopVerdict *verdict) {
  for (guint i = 0; i < MIN (verdict->notes->len, GTOP_NOTES_IN_TEXT); i++) {
    g_autofree char *before = verdict->text;
    verdict->text = g_strconcat (before, " ", verdict->notes->pdata[i], NULL);
  }
}
