#include "app/showing.h"

#define MANY_ENTRIES 1500 /* about 300 elements */

const GtopSubject *gtop_showing_subject (const GtopShowing *self) {
  return self->frozen.model ? &self->frozen : &self->live;
}

static gboolean shows_live_window (const GtopShowing *self) {
  return !self->frozen.model && !self->whole_run;
}

static gboolean is_large (const GtopShowing *self) {
  return self->live.model->entries->len >= MANY_ENTRIES;
}

static void forget_figures (GtopShowing *self) {
  g_clear_pointer (&self->figures, gtop_figures_free);
  self->are_verdicts_old = TRUE;
}

static void make_figures (GtopShowing *self) {
  self->figures = gtop_figures_new (gtop_showing_subject (self)->model,
                                    self->whole_run ? GTOP_SCOPE_RUN : GTOP_SCOPE_WINDOW, FALSE);
}

static void make_verdicts (GtopShowing *self) {
  g_autoptr (GPtrArray) previous = self->verdicts;
  GPtrArray *latest = shows_live_window (self) ? self->live.verdicts : NULL;
  self->verdicts = latest ? g_ptr_array_ref (latest) : gtop_diagnose_figures (self->figures, previous);
  self->are_verdicts_old = FALSE;
}

static void judge (GtopShowing *self) {
  if (shows_live_window (self) && !self->figures)
    make_figures (self);
  gtop_subject_judge (&self->live, shows_live_window (self) ? self->figures : NULL);
  self->must_judge = FALSE;
}

GtopScene gtop_showing_scene (GtopShowing *self) {
  const GtopSubject *subject = gtop_showing_subject (self);
  if (!self->figures)
    make_figures (self);
  if (self->must_judge && !is_large (self))
    judge (self);
  if (!self->verdicts || (self->are_verdicts_old && !is_large (self)))
    make_verdicts (self);
  return (GtopScene){ self->figures,
                      self->verdicts,
                      subject->history,
                      .is_frozen = subject == &self->frozen,
                      .is_past = self->is_past,
                      .journal = &subject->journal };
}

gboolean gtop_showing_catch_up (GtopShowing *self) {
  if (!self->figures)
    make_figures (self);
  else if (self->must_judge)
    judge (self);
  else if (self->are_verdicts_old)
    make_verdicts (self);
  else
    return FALSE;
  return TRUE;
}

void gtop_showing_changed (GtopShowing *self) {
  if (!self->frozen.model)
    forget_figures (self);
  self->must_judge = TRUE;
  if (!is_large (self)) /* now, so that the log misses no verdict in a burst of ticks */
    judge (self);
}

void gtop_showing_set_scope (GtopShowing *self, gboolean whole_run) {
  self->whole_run = whole_run;
  forget_figures (self);
}

void gtop_showing_set_frozen (GtopShowing *self, gboolean is_frozen) {
  self->is_past = FALSE;
  forget_figures (self);
  if (self->frozen.model)
    gtop_subject_clear (&self->frozen);
  if (is_frozen)
    self->frozen = gtop_subject_snapshot (&self->live);
}

void gtop_showing_set_past (GtopShowing *self, GtopModel *model, GtopHistory *history) {
  self->whole_run &= self->is_past; /* a moment is best seen through the window */
  gtop_showing_set_frozen (self, FALSE);
  self->frozen = (GtopSubject){ .model = model, .owns_model = TRUE, .history = history };
  self->is_past = TRUE;
  g_clear_pointer (&self->verdicts, g_ptr_array_unref); /* those of another moment must not settle a tie */
  gtop_journal_copy (&self->frozen.journal, &self->live.journal);
}

void gtop_showing_clear (GtopShowing *self) {
  gtop_showing_set_frozen (self, FALSE);
  g_clear_pointer (&self->verdicts, g_ptr_array_unref);
  gtop_subject_clear (&self->live);
}
