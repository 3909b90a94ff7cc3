#include "diagnose/graph.h"
#include "diagnose/launch_text.h"

const char *gtop_verdict_kind_name (GtopVerdictKind kind) {
  static const char *const names[] = { "unknown", "paced", "busy", "wait", "cpu", "contention", "stalled" };
  return names[kind];
}

gboolean gtop_verdicts_blame (const GPtrArray *verdicts, guint32 element_id) {
  GTOP_EACH (GtopVerdict, verdict, verdicts)
    if (verdict->element_id == element_id || verdict->rival_id == element_id)
      return TRUE;
  return FALSE;
}

gboolean *gtop_verdicts_blamed (const GPtrArray *verdicts, const GtopFigures *figures) {
  gboolean *is_blamed = g_new0 (gboolean, figures->elements->len + 1);
  GTOP_EACH (GtopVerdict, verdict, verdicts) {
    const GtopElement *named[] = { gtop_figures_element (figures, verdict->element_id),
                                   gtop_figures_element (figures, verdict->rival_id) };
    for (guint i = 0; i < G_N_ELEMENTS (named); i++)
      if (named[i])
        is_blamed[named[i]->index] = TRUE;
  }
  return is_blamed;
}

gboolean gtop_verdicts_include (const GPtrArray *verdicts, const GtopVerdict *verdict) {
  if (verdicts)
    GTOP_EACH (GtopVerdict, other, verdicts)
      if (other->kind == verdict->kind && other->element_id == verdict->element_id &&
          g_strcmp0 (other->sink, verdict->sink) == 0)
        return TRUE;
  return FALSE;
}

const GtopAdvice *gtop_verdict_idle_advice (const GtopVerdict *self) {
  GTOP_EACH (GtopAdvice, advice, self->advice)
    if (advice->idle_cause)
      return advice;
  return NULL;
}

static void advice_free (gpointer data) {
  GtopAdvice *self = data;
  g_free (self->element);
  g_free (self->settings);
  g_free (self->text);
  g_free (self->pipeline);
  g_free (self);
}

GtopVerdict *gtop_verdict_new (GtopVerdictKind kind, const GtopElement *element, const GtopPad *sink) {
  GtopVerdict *self = g_new (GtopVerdict, 1);
  *self = (GtopVerdict){ .kind = kind,
                         .element_id = element ? element->entity->id : 0,
                         .element = element ? g_strdup (element->label) : NULL,
                         .sink = sink ? g_strdup (sink->element->label) : NULL,
                         .ceiling = NAN,
                         .advice = g_ptr_array_new_with_free_func (advice_free),
                         .notes = g_ptr_array_new_with_free_func (g_free) };
  return self;
}

void gtop_verdict_free (gpointer data) {
  GtopVerdict *self = data;
  g_free (self->element);
  g_free (self->sink);
  g_free (self->text);
  g_ptr_array_unref (self->advice);
  g_ptr_array_unref (self->notes);
  g_free (self);
}

GtopAdvice *gtop_verdict_advise (GtopVerdict *self, const char *action, const GtopElement *element,
                                 char *text) {
  GtopAdvice *advice = g_new (GtopAdvice, 1);
  *advice = (GtopAdvice){
    .action = action, .element = g_strdup (element->label), .predicted_rate = NAN, .text = text
  };
  g_ptr_array_add (self->advice, advice);
  return advice;
}

GtopAdvice *gtop_verdict_advise_settings (GtopVerdict *self, const GtopElement *element, const char *settings,
                                          const char *reason) {
  GtopAdvice *advice = gtop_verdict_advise (
      self, "set-property", element, g_strdup_printf ("Set %s on %s, %s.", settings, element->label, reason));
  advice->settings = g_strdup (settings);
  advice->pipeline = gtop_launch_with_settings (element, settings);
  return advice;
}
