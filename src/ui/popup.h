/* What opens over a view and takes the keys: help, lists to choose from, and questions. */
#pragma once

#include "ui/text_box.h"
#include "ui/view.h"

typedef enum {
  GTOP_POPUP_NONE,
  GTOP_POPUP_HELP,
  GTOP_POPUP_SORT,
  GTOP_POPUP_COLUMNS,
  GTOP_POPUP_UPSTREAM, /* the choice of a branch */
  GTOP_POPUP_DOWNSTREAM,
  GTOP_POPUP_RESTART,
  /* These take text. All but the first have only the key bar's row. */
  GTOP_POPUP_PROPERTY,
  GTOP_POPUP_SEARCH,
  GTOP_POPUP_FILTER,
  GTOP_POPUP_WINDOW,
} GtopPopupKind;

typedef struct {
  GtopPopupKind kind;
  int position; /* the chosen row; drawing keeps it in range */
  int first_row;
  int page_rows; /* as last drawn */
  char *text;    /* nullable: the question, or why a value was refused */
  char *property;
  GtopTextBox input;
} GtopPopup;

/* Closes whichever is open. */
void gtop_popup_open (GtopPopup *self, GtopPopupKind kind, int position);

static inline void gtop_popup_close (GtopPopup *self) {
  gtop_popup_open (self, GTOP_POPUP_NONE, 0);
}

/* @element, which may be NULL, is the one that is open in the details. */
void gtop_popup_draw (GtopPopup *self, GtopPane pane, const GtopScene *scene, const GtopSettings *settings,
                      const GtopElement *element);
/* Returns: the metric that a list of them is on. */
const GtopMetric *gtop_popup_metric (const GtopPopup *self);
/* Returns: (nullable): the property that is being edited. */
const GtopProperty *gtop_popup_property (const GtopPopup *self, const GtopScene *scene);

void gtop_write_help (GtopPage *page, gpointer unused);
