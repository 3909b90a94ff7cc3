/* What the panes draw: the figures and verdicts of one moment. All of it is borrowed. */
#pragma once

#include "diagnose/verdict.h"
#include "model/history.h"
#include "model/summary.h"

typedef struct {
  const GtopFigures *figures;
  const GPtrArray *verdicts; /* of GtopVerdict, the worst first */
  const GtopHistory *history;
  const char *status; /* what the input is doing or waiting for; "" for nothing */
  gboolean has_ended;
} GtopScene;
