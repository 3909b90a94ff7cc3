/* The lists that open over the table: help, advice and the choice of a metric. */
#pragma once

#include "ui/canvas.h"
#include "ui/scene.h"

typedef enum {
  GTOP_POPUP_NONE,
  GTOP_POPUP_HELP,
  GTOP_POPUP_ADVICE,
  GTOP_POPUP_SORT,
} GtopPopupKind;

typedef struct {
  GtopPopupKind kind;
  int position;  /* the chosen metric's index, or the first line shown; drawing keeps it in range */
  int page_rows; /* as last drawn */
} GtopPopup;

void gtop_popup_draw (GtopPopup *self, GtopPane pane, const GtopScene *scene);
/* Returns: the metric that a GTOP_POPUP_SORT is on. */
const GtopMetric *gtop_popup_metric (const GtopPopup *self);
