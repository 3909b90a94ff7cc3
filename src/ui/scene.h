/* What the panes draw: the figures and verdicts of one moment. All of it is borrowed. */
#pragma once

#include "diagnose/verdict.h"
#include "model/change.h"
#include "model/history.h"
#include "model/journal.h"
#include "record/property.h"

typedef struct {
  const GtopFigures *figures;
  const GPtrArray *verdicts; /* of GtopVerdict, the worst first */
  const GtopHistory *history;
  const char *status; /* what the input is doing or waiting for; "" for nothing */
  gboolean has_ended; /* the input has, whichever moment is shown */
  gboolean is_frozen, is_past;
  const GtopJournal *journal;       /* nullable */
  gboolean can_sample, is_sampling; /* functions */
  /* Only a pipeline that gst-top launched has the rest. */
  gboolean is_tunable;
  const GPtrArray *changes;    /* nullable: of GtopChange, oldest first */
  const GPtrArray *properties; /* of GtopProperty, for the element that is open; NULL until they are known */
} GtopScene;

static inline gboolean gtop_shows_end (const GtopScene *scene) {
  return scene->has_ended && !scene->is_past;
}

/* All is taken down at the end, which is no news. */
static inline gboolean gtop_is_removed (const GtopScene *scene, const GtopElement *element) {
  return element->entry->gone_at && !gtop_shows_end (scene);
}

static inline gboolean gtop_can_tune (const GtopScene *scene) {
  return scene->is_tunable && !scene->has_ended;
}

static inline gboolean gtop_can_apply (const GtopScene *scene, const GtopAdvice *advice) {
  return gtop_can_tune (scene) && (advice->pipeline || advice->settings);
}
