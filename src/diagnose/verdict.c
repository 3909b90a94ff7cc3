#include "diagnose/graph.h"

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

GtopBlame *gtop_verdicts_by_element (const GPtrArray *verdicts, const GtopFigures *figures) {
  GtopBlame *blames = g_new0 (GtopBlame, figures->elements->len + 1);
  for (guint i = verdicts->len; i-- > 0;) {
    const GtopVerdict *verdict = verdicts->pdata[i];
    const GtopElement *culprit = gtop_figures_element (figures, verdict->element_id),
                      *rival = gtop_figures_element (figures, verdict->rival_id);
    if (culprit)
      blames[culprit->index] = (GtopBlame){ verdict, TRUE };
    if (rival)
      blames[rival->index].is_named = TRUE;
  }
  return blames;
}

static guint hash_finding (gconstpointer data) {
  const GtopVerdict *verdict = data;
  return verdict->element_id + (verdict->sink ? g_str_hash (verdict->sink) : 0);
}

static gboolean is_same_finding (gconstpointer left, gconstpointer right) {
  const GtopVerdict *a = left, *b = right;
  return a->kind == b->kind && a->element_id == b->element_id && g_strcmp0 (a->sink, b->sink) == 0;
}

GPtrArray *gtop_verdicts_news (const GPtrArray *verdicts, const GPtrArray *before) {
  g_autoptr (GHashTable) known = g_hash_table_new (hash_finding, is_same_finding);
  GPtrArray *news = g_ptr_array_new ();
  if (before)
    GTOP_EACH (GtopVerdict, verdict, before)
      g_hash_table_add (known, verdict);
  GTOP_EACH (GtopVerdict, verdict, verdicts)
    if (!g_hash_table_contains (known, verdict))
      g_ptr_array_add (news, verdict);
  return news;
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
                         .counts = gtop_pad_counts (
                             sink ? gtop_busiest_pad (gtop_element_rated_pads (sink->element)) : NULL),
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

GtopAdvice *gtop_verdict_advise_settings (GtopVerdict *self, const GtopGraph *graph,
                                          const GtopElement *element, const char *settings,
                                          const char *reason) {
  GtopAdvice *advice = gtop_verdict_advise (
      self, "set-property", element, g_strdup_printf ("Set %s on %s, %s.", settings, element->label, reason));
  advice->settings = g_strdup (settings);
  advice->pipeline = gtop_launch_with_settings (gtop_graph_launch_text (graph), element, settings);
  return advice;
}
