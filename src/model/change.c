#include "model/change.h"

#include "record/mask.h"

#define FULL_WINDOW 0.8 /* ticks seldom add up to one exactly */

/* Over the steady part of the window that is after @since_ns. Returns how long that is. */
static double measure (GtopChange *self, const GtopModel *model, guint64 since_ns, GtopPerformance *outcome) {
  GtopModel narrowed = *model;
  narrowed.window_ns = MIN (model->window_ns, gtop_minus (model->time_ns, since_ns));
  g_autoptr (GtopFigures) figures = gtop_figures_new (&narrowed, GTOP_SCOPE_WINDOW, TRUE);
  g_autoptr (GPtrArray) sinks = gtop_figures_sinks (figures);
  const GtopElement *sink = NULL;
  GTOP_EACH (GtopElement, candidate, sinks)
    if (!sink || g_strcmp0 (candidate->label, self->sink) == 0)
      sink = candidate;
  *outcome = (GtopPerformance){ NAN, NAN, NAN };
  if (!sink || !(sink->span > 0) || narrowed.window_ns == 0)
    return 0;
  *outcome = (GtopPerformance){ gtop_read (sink, "fps"), gtop_summary_of (figures).cpu_pct,
                                gtop_read (sink, "latency") };
  self->counts = gtop_pad_counts (gtop_busiest_pad (sink->inputs));
  return sink->span;
}

GtopChange *gtop_change_new (const GtopModel *model, const GtopChange *last, const char *text,
                             const char *sink) {
  GtopChange *self = g_new (GtopChange, 1);
  *self = (GtopChange){ .number = last ? last->number + 1 : 1,
                        .text = gtop_mask_secrets (text),
                        .sink = g_strdup (sink),
                        .time_ns = model->time_ns,
                        .after = { NAN, NAN, NAN },
                        .predicted_rate = NAN };
  measure (self, model, !last ? 0 : last->settled_ns ? last->settled_ns : model->time_ns, &self->before);
  return self;
}

void gtop_change_free (gpointer data) {
  GtopChange *self = data;
  g_free (self->text);
  g_free (self->sink);
  g_free (self);
}

void gtop_change_measure (GtopChange *self, const GtopModel *model) {
  if (!self->settled_ns)
    self->settled_ns = model->time_ns;
  else if (self->state == GTOP_CHANGE_MEASURING &&
           measure (self, model, self->settled_ns, &self->after) >= FULL_WINDOW * (double) model->window_ns)
    self->state = GTOP_CHANGE_MEASURED;
}

char *gtop_change_compare (const GtopChange *self) {
  if (self->state == GTOP_CHANGE_FAILED)
    return g_strdup ("it failed, and was taken back");
  GString *text = g_string_new (NULL);
  g_string_printf (text, "rate %s → %s", gtop_format_number (self->before.rate).text,
                   gtop_format_rate (self->after.rate, self->counts, FALSE).text);
  if (!isnan (self->predicted_rate))
    g_string_append_printf (text, " (predicted %s)", gtop_format_number (self->predicted_rate).text);
  g_string_append_printf (text, ", cpu %s → %s", gtop_format_percent (self->before.cpu_pct).text,
                          gtop_format_percent (self->after.cpu_pct).text);
  if (isnan (self->before.latency_ns) && isnan (self->after.latency_ns))
    g_string_append (text, ", latency -");
  else
    g_string_append_printf (text, ", latency %s → %s", gtop_format_time (self->before.latency_ns).text,
                            gtop_format_time (self->after.latency_ns).text);
  g_string_append (text, self->is_undone                        ? " (undone)"
                         : self->state == GTOP_CHANGE_MEASURING ? " (measuring)"
                                                                : "");
  return g_string_free (text, FALSE);
}
