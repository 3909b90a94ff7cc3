#include "app/subject.h"

#include "model/snapshot.h"

GtopSubject gtop_subject_new (GtopModel *model) {
  return (GtopSubject){ .model = model, .history = gtop_history_new () };
}

GtopSubject gtop_subject_snapshot (const GtopSubject *self) {
  GtopSubject copy = { .model = gtop_model_snapshot (self->model),
                       .owns_model = TRUE,
                       .history = gtop_history_copy (self->history) };
  gtop_journal_copy (&copy.journal, &self->journal);
  return copy;
}

void gtop_subject_clear (GtopSubject *self) {
  if (self->owns_model)
    gtop_model_free (self->model);
  gtop_history_free (self->history);
  gtop_journal_clear (&self->journal);
  g_clear_pointer (&self->verdicts, g_ptr_array_unref);
  *self = (GtopSubject){ 0 };
}

void gtop_subject_note (GtopSubject *self, GtopTopic topic, const char *text) {
  gtop_journal_add (&self->journal, self->model->time_ns, topic, text);
}

void gtop_subject_judge (GtopSubject *self, const GtopFigures *window) {
  g_autoptr (GPtrArray) previous = self->verdicts;
  self->verdicts =
      window ? gtop_diagnose_figures (window, previous) : gtop_diagnose (self->model, FALSE, previous);
  g_autoptr (GPtrArray) news = gtop_verdicts_news (self->verdicts, previous);
  GTOP_EACH (GtopVerdict, verdict, news)
    gtop_subject_note (self, GTOP_TOPIC_VERDICT, verdict->text);
}

void gtop_subject_reset (GtopSubject *self) {
  gtop_model_reset (self->model);
  gtop_history_clear (self->history);
  gtop_subject_note (self, GTOP_TOPIC_CHANGE, "The figures were reset");
}
