#include "model/profile.h"

#include <string.h>

#define IN_STEP_SHARE 0.1 /* of an element's samples */
#define PACED_SHARE 0.02  /* of its time, that some element waits for the clock */

const GtopStageCounter gtop_stage_counters[] = {
  { "voluntary_switches_per_s", "SLEEPS/S", GTOP_VOLUNTARY_SWITCHES, GTOP_SPAN, GTOP_SECOND, FALSE },
  { "involuntary_switches_per_s", "PREEMPTED/S", GTOP_FORCED_SWITCHES, GTOP_SPAN, GTOP_SECOND, FALSE },
  { "minor_faults_per_s", "FAULTS/S", GTOP_MINOR_FAULTS, GTOP_SPAN, GTOP_SECOND, FALSE },
  { "major_faults_per_s", "MAJOR/S", GTOP_MAJOR_FAULTS, GTOP_SPAN, GTOP_SECOND, FALSE },
  { "instructions_per_cycle", "IPC", GTOP_INSTRUCTIONS, GTOP_CYCLES, 1, TRUE },
  { "branch_miss_pct", "BRANCH MISS%", GTOP_BRANCH_MISSES, GTOP_BRANCHES, 100, TRUE },
  { "cache_miss_pct", "CACHE MISS%", GTOP_CACHE_MISSES, GTOP_CACHE_REFERENCES, 100, TRUE },
  { 0 },
};

double gtop_stage_counter_read (const GtopStageCounter *self, const GtopStage *stage) {
  double base = gtop_counters_get (&stage->counters, self->base);
  double ratio = base > 0 ? gtop_counters_get (&stage->counters, self->count) / base : NAN;
  /* On some processors the two cache events are of different caches, and their ratio is no share. */
  return self->scale == 100 && ratio > 1 ? NAN : self->scale * ratio;
}

gboolean gtop_was_sampled (const GtopFigures *figures) {
  return gtop_counters_has (&figures->process_counters, GTOP_SAMPLES);
}

static double count_samples (const GtopElement *element) {
  double samples = 0;
  for (guint i = 0; element->functions && i < element->functions->len; i++)
    samples += g_array_index (element->functions, GtopHeat, i).samples;
  return samples;
}

/* A recording of 0.1.0 says only which were taken at the tick; with a clock, any of those may be in step. */
static double count_in_step (const GtopElement *element) {
  if (gtop_counters_has (&element->counters, GTOP_SAMPLES))
    GTOP_EACH (GtopElement, other, element->figures->elements)
      if (other->entry->pipeline == element->entry->pipeline &&
          other->times.in[GTOP_CLOCK] > PACED_SHARE * other->span)
        return gtop_value (&element->counters, GTOP_SAMPLES);
  return gtop_value (&element->counters, GTOP_IN_STEP);
}

const char *gtop_functions_caveat (const GtopElement *element) {
  if (count_in_step (element) <= IN_STEP_SHARE * count_samples (element))
    return NULL;
  return "The shares are unknown: frames keep step with the kernel's tick, so samples catch the same "
         "moments of each, and they cannot be shifted. Run it unpaced, or allow perf_event_open.";
}

static int compare_functions (gconstpointer left, gconstpointer right) {
  const GtopFunction *a = left, *b = right;
  int order = (a->samples < b->samples) - (a->samples > b->samples);
  order = order ? order : g_strcmp0 (a->name, b->name);
  return order ? order : strcmp (a->module, b->module);
}

GArray *gtop_element_functions (const GtopElement *element, double *samples) {
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (GtopFunction));
  *samples = count_samples (element);
  double whole = gtop_functions_caveat (element) ? NAN : *samples;
  for (guint i = 0; element->functions && i < element->functions->len; i++) {
    const GtopHeat *heat = &g_array_index (element->functions, GtopHeat, i);
    GtopFunction function = { heat->entity->name, heat->entity->type ? heat->entity->type : "?",
                              heat->entity->missing, heat->samples, 100 * heat->samples / whole };
    g_array_append_val (functions, function);
  }
  g_array_sort (functions, compare_functions);
  return functions;
}

GtopText gtop_function_share (const GtopFunction *self) {
  GtopText share = { "-" };
  if (!isnan (self->percent))
    g_snprintf (share.text, sizeof share.text, "%.1f%%", self->percent);
  return share;
}

char *gtop_function_label (const GtopFunction *self) {
  return self->name      ? g_strdup (self->name)
         : self->missing ? g_strdup_printf ("- (%s)", self->missing)
                         : g_strdup ("-");
}
