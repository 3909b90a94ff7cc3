/* A grid of characters that panes draw on, free of curses. Nothing that a terminal would act on gets into
 * it. */
#pragma once

#include "ui/theme.h"

typedef struct {
  gunichar character; /* 0 in the second column of a wide one */
  GtopStyle style;
} GtopCanvasCell;

/* In the canvas's own columns and rows; @right and @bottom are just outside it. */
typedef struct {
  int left, top, right, bottom;
} GtopArea;

typedef enum {
  GTOP_TARGET_KEY,  /* a click presses it */
  GTOP_TARGET_ROW,  /* an index in whichever list has the keys */
  GTOP_TARGET_SORT, /* an index in the metric table */
} GtopTargetKind;

/* A place that answers to the mouse. */
typedef struct {
  GtopArea area;
  GtopTargetKind kind;
  int value;
} GtopTarget;

typedef struct {
  int columns, rows;
  gboolean ascii;
  GArray *targets; /* nullable, and borrowed: of GtopTarget, in the order of drawing */
  GtopCanvasCell cells[];
} GtopCanvas;

/* A rectangle of a canvas. Positions are relative to it, and whatever falls outside is cut off. */
typedef struct {
  GtopCanvas *canvas;
  int left, top, columns, rows;
  GtopArea visible; /* less than all of it, where it is scrolled */
} GtopPane;

/* Free it with g_free. */
GtopCanvas *gtop_canvas_new (int columns, int rows, gboolean ascii);
GtopPane gtop_canvas_pane (GtopCanvas *self);
/* The part of the rectangle that lies inside @parent. */
GtopPane gtop_pane_part (GtopPane parent, int left, int top, int columns, int rows);
/* A pane of @columns by @rows that is seen through @window, scrolled by @left and @top. */
GtopPane gtop_pane_scrolled (GtopPane window, int left, int top, int columns, int rows);
/* Whether any of it can be seen. */
gboolean gtop_pane_is_visible (GtopPane self);
void gtop_pane_set_target (GtopPane self, GtopTargetKind kind, int value);

static inline GtopPane gtop_pane_row (GtopPane parent, int row) {
  return gtop_pane_part (parent, 0, row, parent.columns, 1);
}

void gtop_pane_fill (GtopPane self, GtopStyle style);
void gtop_pane_restyle (GtopPane self, GtopStyle style);
/* These return the column after what they drew. Text that does not fit ends in an ellipsis. */
int gtop_pane_put (GtopPane self, int column, int row, GtopStyle style, gunichar character);
int gtop_pane_text (GtopPane self, int column, int row, GtopStyle style, const char *text);
G_GNUC_PRINTF (5, 6)
int gtop_pane_printf (GtopPane self, int column, int row, GtopStyle style, const char *format, ...);
void gtop_pane_text_right (GtopPane self, int row, GtopStyle style, const char *text);
/* Breaks @text into lines at spaces. Returns how many it needs, even where the pane has fewer. */
int gtop_pane_paragraph (GtopPane self, GtopStyle style, const char *text);
/* A name that does not fit loses its middle: the end of a path or a number tells it from the others. */
int gtop_pane_name (GtopPane self, GtopStyle style, const char *name);

typedef enum {
  GTOP_NORTH = 1,
  GTOP_EAST = 2,
  GTOP_SOUTH = 4,
  GTOP_WEST = 8,
} GtopDirections;

/* Draws a piece of line that leaves its cell in two or more @directions, joined to any that is there. */
void gtop_pane_join (GtopPane self, int column, int row, GtopStyle style, guint directions);
/* Draws a frame, and returns the emptied pane inside it. */
GtopPane gtop_pane_frame (GtopPane self, const char *title);
