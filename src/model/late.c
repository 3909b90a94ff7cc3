#include "model/late.h"

#include "model/format.h"

#define JUDGING_NS (250 * GTOP_MS) /* a late frame can be reported in the tick after its own */

double gtop_figures_late_count (const GtopFigures *figures) {
  return gtop_counters_get (&figures->process_counters, GTOP_LATE_FRAMES);
}

static int compare_times (gconstpointer a, gconstpointer b) {
  guint64 x = ((const GtopLateFrame *) a)->time_ns, y = ((const GtopLateFrame *) b)->time_ns;
  return (x > y) - (x < y);
}

GArray *gtop_figures_late_frames (const GtopFigures *figures, gboolean all) {
  GArray *frames = g_array_new (FALSE, FALSE, sizeof (GtopLateFrame));
  GTOP_EACH (GtopEpisode, episode, figures->model->episodes) {
    if (episode->kind != GTOP_EPISODE_LATE ||
        (!all && figures->scope != GTOP_SCOPE_RUN && (double) episode->age > figures->duration + JUDGING_NS))
      continue;
    const GtopElement *sink = gtop_figures_element (figures, (guint32) episode->sink);
    GtopLateFrame frame = { episode, gtop_minus (figures->model->time_ns, episode->age),
                            .culprit = gtop_figures_element (figures, (guint32) episode->element) };
    frame.sink = sink ? sink->label : episode->sink_name ? episode->sink_name : "?";
    frame.element = frame.culprit ? frame.culprit->label : episode->element_name;
    frame.cause = frame.element ? gtop_state_name (MIN (episode->state, GTOP_RUNNABLE)) : NULL;
    g_array_append_val (frames, frame);
  }
  g_array_sort (frames, compare_times);
  return frames;
}

char *gtop_late_frame_describe (const GtopLateFrame *self) {
  static const char *const causes[] = {
    [GTOP_CPU] = "working", [GTOP_WAIT] = "waiting", [GTOP_RUNNABLE] = "without a core"
  };
  const GtopEpisode *episode = self->episode;
  GString *text = g_string_new (NULL);
  if (self->element)
    g_string_printf (text, "%s took %s longer than its usual %s, %s: ", self->element,
                     gtop_format_time ((double) episode->extra).text,
                     gtop_format_time ((double) episode->usual).text,
                     causes[MIN (episode->state, GTOP_RUNNABLE)]);
  g_string_append_printf (text, "%s frame reached %s %s late", self->element ? "a" : "A", self->sink,
                          gtop_format_time ((double) episode->late).text);
  if (episode->dropped)
    g_string_append_printf (text, ", and %" G_GUINT64_FORMAT " %s dropped", episode->dropped,
                            episode->dropped == 1 ? "was" : "were");
  g_string_append (text, self->element ? "." : "; no one element took much longer than usual.");
  return g_string_free (text, FALSE);
}
