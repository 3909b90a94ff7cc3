/* The list of traced processes that plain `gst-top` opens with. */
#pragma once

#include "ui/canvas.h"

typedef struct {
  int pid;
  char *text; /* its row */
} GtopChoice;

typedef struct {
  const char *heading;
  const char *hint; /* shown in the place of an empty list */
  GArray *choices;  /* of GtopChoice; it may be replaced at any time */
  int pid;          /* the selected one's; drawing keeps it among them, and makes it 0 if there are none */
  int page_rows;    /* as last drawn */
} GtopPicker;

typedef enum {
  GTOP_PICKER_OPEN,
  GTOP_PICKER_CHOSEN,
  GTOP_PICKER_CLOSED,
} GtopPickerState;

void gtop_picker_draw (GtopPicker *self, GtopCanvas *canvas);
GtopPickerState gtop_picker_press (GtopPicker *self, int key);
