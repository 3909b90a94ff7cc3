/* What the dashboard's scenes are made from: a model, and the past that the model itself does not keep. */
#pragma once

#include "diagnose/verdict.h"
#include "model/history.h"
#include "model/journal.h"

typedef struct {
  GtopModel *model;
  gboolean owns_model;
  GtopHistory *history;
  GtopJournal journal;
  GPtrArray *verdicts; /* on the window, as last judged; NULL before that */
} GtopSubject;

/* @model is borrowed. */
GtopSubject gtop_subject_new (GtopModel *model);
/* A copy that stands still. */
GtopSubject gtop_subject_snapshot (const GtopSubject *self);
void gtop_subject_clear (GtopSubject *self);

/* Adds a line to the journal, at the model's time. */
void gtop_subject_note (GtopSubject *self, GtopTopic topic, const char *text);
/* Brings the verdicts up to date, and notes those that are new. @window is NULL, or the figures of the
 * window. */
void gtop_subject_judge (GtopSubject *self, const GtopFigures *window);
/* Forgets the figures and their history. */
void gtop_subject_reset (GtopSubject *self);
