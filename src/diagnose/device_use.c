#include "diagnose/device_use.h"

#include "model/devices.h"
#include "model/profile.h"
#include "record/rates.h"

#include <string.h>

#define NOTABLE 0.1 /* of the time, or of an element's samples */
#define MIN_SAMPLES 30
#define SLOWEST_COPY_BYTES_PER_S 50e6
#define BRISK_COPY_BYTES_PER_S 1e9      /* it leaves little time for anything else */
#define QUICKEST_CALL_NS (15 * GTOP_US) /* an element that takes less asks nothing of a device */

static gboolean has_device_memory (const GtopElement *element) {
  const GtopPad *input = gtop_busiest_pad (element->inputs), *output = gtop_busiest_pad (element->outputs);
  return (input && input->peer && gtop_link_has_device_caps (input->peer)) ||
         (output && gtop_link_has_device_caps (output));
}

gboolean gtop_takes_part_in_copy (const GtopElement *element) {
  return gtop_copy_by (element) || gtop_copy_begun_by (element);
}

static gboolean is_driver (const char *module) {
  static const char *const drivers[] = { "libcuda.so",       "libnvidia-glcore", "libnvidia-eglcore",
                                         "libnvidia-opencl", "libhsa-runtime",   "libamdhip",
                                         "libze_intel_gpu",  "libigdrcl" };
  for (guint i = 0; i < G_N_ELEMENTS (drivers); i++)
    if (g_str_has_prefix (module, drivers[i]))
      return TRUE;
  return FALSE;
}

double gtop_time_in_driver (const GtopElement *element) {
  double samples, in_driver = 0, polling = 0;
  if (!element->functions)
    return 0;
  g_autoptr (GArray) functions = gtop_element_functions (element, &samples);
  for (guint i = 0; i < functions->len; i++) {
    const GtopFunction *function = &g_array_index (functions, GtopFunction, i);
    if (is_driver (function->module))
      in_driver += function->samples;
    else if (strstr (function->module, "vdso") || (function->name && strstr (function->name, "sched_yield")))
      polling += function->samples;
  }
  if (samples < MIN_SAMPLES || in_driver < NOTABLE * samples)
    return 0;
  return (in_driver + polling) / samples *
         (element->times.in[GTOP_CPU] + gtop_value (&element->counters, GTOP_WORKER_CPU));
}

gboolean gtop_shows_device_work (const GtopDeviceUse *self, const GtopElement *element) {
  if ((element->entity->flags & GTOP_HARDWARE) ||
      (!gtop_takes_part_in_copy (element) && gtop_time_in_driver (element) > 0))
    return TRUE;
  return !gtop_element_passes_through (element) && !gtop_takes_part_in_copy (element) &&
         element->entity->role != GTOP_ROLE_SINK &&
         (has_device_memory (element) || (element->is_async && self->load_pct >= GTOP_DEVICE_IN_USE_PCT));
}

/* Returns: (transfer container): those that worked on @element's frames while they stayed on the device, the
 * nearest first. */
static GPtrArray *workers_before (const GtopDeviceUse *self, const GtopElement *element) {
  GPtrArray *workers = g_ptr_array_new ();
  g_autoptr (GPtrArray) reached = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_ptr_array_add (reached, (gpointer) element);
  g_hash_table_add (seen, (gpointer) element);
  GTOP_EACH (GtopElement, near, reached)
    GTOP_EACH (GtopPad, input, near->inputs) {
      GtopElement *far = input->peer ? input->peer->element : NULL;
      if (!far ||
          !(gtop_link_has_device_caps (input->peer) || gtop_takes_part_in_copy (far) ||
            gtop_element_passes_through (far)) ||
          !g_hash_table_add (seen, far))
        continue;
      g_ptr_array_add (reached, far);
      if (far->inputs->len > 0 && gtop_shows_device_work (self, far) &&
          !(gtop_histogram_quantile (gtop_element_durations (far, GTOP_PROCTIME), 0.5) < QUICKEST_CALL_NS))
        g_ptr_array_add (workers, far);
    }
  return workers;
}

/* The bytes that @share's element takes from the device for each second that it waits; NAN if it takes none.
 */
static double download_speed (const GtopDeviceUse *self, const GtopShare *share) {
  const GtopCopy *copy = gtop_copy_begun_by (share->element) ? gtop_copy_begun_by (share->element)
                                                             : gtop_copy_by (share->element);
  return copy && !copy->is_upload ? copy->bytes_per_s * self->graph->span / share->times.in[GTOP_WAIT] : NAN;
}

/* One that merely maps the frames, as an encoder does, has waits of its own. */
gboolean gtop_is_slow_download (const GtopDeviceUse *self, const GtopShare *share) {
  const GtopElement *element = share->element;
  if (share->times.in[GTOP_WAIT] < NOTABLE * self->graph->span || !has_device_memory (element) ||
      (element->entity->flags & GTOP_HARDWARE) || !(download_speed (self, share) <= SLOWEST_COPY_BYTES_PER_S))
    return FALSE;
  g_autoptr (GPtrArray) workers = workers_before (self, element);
  return workers->len > 0;
}

static gboolean keeps_to_a_display (const GtopElement *element) {
  const GtopPad *input = gtop_busiest_pad (element->inputs);
  for (guint i = 0; i < G_N_ELEMENTS (gtop_refresh_rates); i++)
    for (guint periods = 1; periods <= 3; periods++)
      if (gtop_is_in_step (gtop_shown_rate (input), gtop_refresh_rates[i] / periods))
        return (element->entity->flags & GTOP_DISPLAY) != 0;
  return FALSE;
}

/* GL draws after an element has returned, and whoever next needs the picture waits. */
static gboolean may_wait_for_drawing (const GtopDeviceUse *self, const GtopShare *share) {
  const GtopElement *element = share->element;
  const GtopPad *input = gtop_busiest_pad (element->inputs);
  double wait_pct = 100 * share->times.in[GTOP_WAIT] / self->graph->span;
  gboolean outlasts_drawing = self->load_pct >= GTOP_DEVICE_IN_USE_PCT && self->load_pct < 0.5 * wait_pct;
  return input && input->peer && g_str_has_prefix (gtop_link_memory (input->peer).text, "GL") &&
         !gtop_element_passes_through (element) && element->app_time < 0.5 * gtop_busy (&element->times) &&
         !outlasts_drawing && !(download_speed (self, share) >= BRISK_COPY_BYTES_PER_S) &&
         !keeps_to_a_display (element);
}

GPtrArray *gtop_device_suspects (const GtopGraph *graph, const GtopShare *share) {
  if (!share || share->element->is_async || share->times.in[GTOP_WAIT] < share->times.in[GTOP_CPU])
    return g_ptr_array_new ();
  GtopDeviceUse use = { graph, gtop_figures_device_load (graph->figures) };
  if (gtop_is_slow_download (&use, share))
    return workers_before (&use, share->element);
  GPtrArray *suspects =
      may_wait_for_drawing (&use, share) ? workers_before (&use, share->element) : g_ptr_array_new ();
  if (suspects->len > 0)
    g_ptr_array_add (suspects, share->element);
  return suspects;
}

double gtop_shown_rate (const GtopPad *input) {
  const GtopElement *sink = input->element;
  return gtop_pad_rate (input) - gtop_per_second (gtop_value (&sink->counters, GTOP_DROPPED), sink->span);
}

gboolean gtop_graph_uses_device (const GtopDeviceUse *self) {
  GTOP_EACH (GtopElement, element, self->graph->elements)
    if (gtop_shows_device_work (self, element) || gtop_copy_by (element))
      return TRUE;
  return FALSE;
}

double gtop_graph_device_gain (const GtopGraph *graph, const GtopElement *free_of_cost) {
  double load = gtop_figures_device_load (graph->figures);
  if (!(load >= GTOP_DEVICE_IN_USE_PCT))
    return INFINITY;
  GtopDeviceUse use = { graph, load };
  gboolean is_relieved =
      free_of_cost && (gtop_shows_device_work (&use, free_of_cost) || gtop_takes_part_in_copy (free_of_cost));
  return gtop_graph_uses_device (&use) && !is_relieved ? 100 / load : INFINITY;
}

static gboolean has_gl_caps (const GtopPad *output) {
  return output && gtop_link_has_device_caps (output) &&
         g_str_has_prefix (gtop_link_memory (output).text, "GL");
}

/* A sink has a GL thread of its own. */
double gtop_stage_gl_wait (const GtopStage *stage) {
  double wait = 0;
  GTOP_EACH (GtopShare, share, stage->shares) {
    const GtopElement *element = share->element;
    const GtopPad *input = gtop_busiest_pad (element->inputs);
    if (element->entity->role != GTOP_ROLE_SINK && gtop_value (&element->counters, GTOP_WORKER_CPU) > 0 &&
        (has_gl_caps (input ? input->peer : NULL) || has_gl_caps (gtop_busiest_pad (element->outputs))))
      wait += share->times.in[GTOP_WAIT];
  }
  return wait;
}
