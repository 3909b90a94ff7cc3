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
  gboolean has_ended, is_frozen;
  const GtopJournal *journal;       /* nullable */
  gboolean can_sample, is_sampling; /* functions */
  /* Only a pipeline that gst-top launched has the rest. */
  gboolean is_tunable;
  const GPtrArray *changes;    /* nullable: of GtopChange, oldest first */
  const GPtrArray *properties; /* of GtopProperty, for the element that is open; NULL until they are known */
} GtopScene;

static inline gboolean gtop_can_apply (const GtopScene *scene, const GtopAdvice *advice) {
  return scene->is_tunable && !scene->has_ended && (advice->pipeline || advice->settings);
}
