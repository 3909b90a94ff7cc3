#include "diagnose/device_use.h"

#include "model/devices.h"
#include "model/profile.h"

#include <string.h>

#define NOTABLE 0.1 /* of the time, or of an element's samples */
#define MIN_SAMPLES 30
#define SLOWEST_COPY_BYTES_PER_S 50e6
#define QUICKEST_CALL_NS (15 * GTOP_US) /* an element that takes less asks nothing of a device */

static gboolean has_device_memory (const GtopElement *element) {
  const GtopPad *input = gtop_busiest_pad (element->inputs), *output = gtop_busiest_pad (element->outputs);
  return (input && input->peer && gtop_link_has_device_caps (input->peer)) ||
         (output && gtop_link_has_device_caps (output));
}

gboolean gtop_takes_part_in_copy (const GtopDeviceUse *self, const GtopElement *element) {
  GTOP_EACH (GtopCopy, copy, self->copies)
    if (copy->element == element || copy->begun_by == element)
      return TRUE;
  return FALSE;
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
      (!gtop_takes_part_in_copy (self, element) && gtop_time_in_driver (element) > 0))
    return TRUE;
  return !gtop_element_passes_through (element) && !gtop_takes_part_in_copy (self, element) &&
         element->entity->role != GTOP_ROLE_SINK &&
         (has_device_memory (element) || (element->is_async && self->load_pct >= GTOP_DEVICE_IN_USE_PCT));
}

const GtopElement *gtop_device_worker_before (const GtopDeviceUse *self, const GtopElement *element) {
  const GtopPad *input = gtop_busiest_pad (element->inputs);
  g_autoptr (GPtrArray) before = input ? gtop_pads_beyond (input, FALSE) : g_ptr_array_new ();
  GTOP_EACH (GtopPad, pad, before) {
    if (!gtop_link_has_device_caps (pad) && !gtop_takes_part_in_copy (self, pad->element) &&
        !gtop_element_passes_through (pad->element))
      break;
    if (pad->element->inputs->len > 0 && gtop_shows_device_work (self, pad->element) &&
        !(gtop_histogram_quantile (&pad->element->counters.proctime, 0.5) < QUICKEST_CALL_NS))
      return pad->element;
  }
  return NULL;
}

/* One that merely maps the frames, as an encoder does, has waits of its own. */
const GtopElement *gtop_awaited_by_download (const GtopDeviceUse *self, const GtopShare *share) {
  const GtopElement *element = share->element;
  double wait = share->times.in[GTOP_WAIT] / self->graph->span;
  GTOP_EACH (GtopCopy, copy, self->copies)
    if (!copy->is_upload && (copy->begun_by ? copy->begun_by : copy->element) == element &&
        has_device_memory (element) && !(element->entity->flags & GTOP_HARDWARE) &&
        wait >= MAX (NOTABLE, copy->bytes_per_s / SLOWEST_COPY_BYTES_PER_S))
      return gtop_device_worker_before (self, element);
  return NULL;
}

gboolean gtop_graph_uses_device (const GtopDeviceUse *self) {
  GTOP_EACH (GtopElement, element, self->graph->elements)
    if (gtop_shows_device_work (self, element) || gtop_copy_by (self->copies, element))
      return TRUE;
  return FALSE;
}

double gtop_graph_device_gain (const GtopGraph *graph, const GtopElement *free_of_cost) {
  double load = gtop_figures_device_load (graph->figures);
  if (!(load >= GTOP_DEVICE_IN_USE_PCT))
    return INFINITY;
  g_autoptr (GPtrArray) copies = gtop_figures_copies (graph->figures);
  GtopDeviceUse use = { graph, copies, load };
  gboolean is_relieved = free_of_cost && (gtop_shows_device_work (&use, free_of_cost) ||
                                          gtop_takes_part_in_copy (&use, free_of_cost));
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
