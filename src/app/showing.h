/* Which moment and scope the dashboard shows, and its figures and verdicts, made no sooner than needed. */
#pragma once

#include "app/subject.h"
#include "ui/scene.h"

typedef struct {
  GtopSubject live;
  GtopSubject frozen;   /* its model is NULL while the screen runs */
  GtopFigures *figures; /* of what is shown; NULL from a change until they are next needed */
  GPtrArray *verdicts;
  gboolean must_judge; /* the live verdicts are behind the model */
  gboolean are_verdicts_old;
  gboolean whole_run;
  gboolean is_past; /* what is frozen is an earlier moment */
} GtopShowing;

void gtop_showing_clear (GtopShowing *self);
const GtopSubject *gtop_showing_subject (const GtopShowing *self);
/* All but what the input knows. With a large model the verdicts may be old, so that a key need not wait. */
GtopScene gtop_showing_scene (GtopShowing *self);
/* Does one step of what is owed, and returns FALSE if there was none: with a thousand elements, all of them
 * together would keep a key waiting. */
gboolean gtop_showing_catch_up (GtopShowing *self);

/* Call when the live model has changed. */
void gtop_showing_changed (GtopShowing *self);
void gtop_showing_set_scope (GtopShowing *self, gboolean whole_run);
void gtop_showing_set_frozen (GtopShowing *self, gboolean is_frozen);
/* Freezes at an earlier moment. Takes @model and @history. */
void gtop_showing_set_past (GtopShowing *self, GtopModel *model, GtopHistory *history);
