/* A grid of characters that panes draw on, free of curses. Nothing that a terminal would act on gets into it.
 */
#pragma once

#include "ui/theme.h"

typedef struct {
  gunichar character; /* 0 in the second column of a wide one */
  GtopStyle style;
} GtopCanvasCell;

typedef struct {
  int columns, rows;
  gboolean ascii;
  GtopCanvasCell cells[];
} GtopCanvas;

/* A rectangle of a canvas. Positions are relative to it, and whatever falls outside is cut off. */
typedef struct {
  GtopCanvas *canvas;
  int left, top, columns, rows;
} GtopPane;

/* Free it with g_free. */
GtopCanvas *gtop_canvas_new (int columns, int rows, gboolean ascii);
/* Returns: (transfer full): its lines, without trailing spaces. */
char *gtop_canvas_to_text (const GtopCanvas *self);
GtopPane gtop_canvas_pane (GtopCanvas *self);
/* The part of the rectangle that lies inside @parent. */
GtopPane gtop_pane_part (GtopPane parent, int left, int top, int columns, int rows);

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
/* Draws a frame, and returns the emptied pane inside it. */
GtopPane gtop_pane_frame (GtopPane self, const char *title);
