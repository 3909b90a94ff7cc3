/* Content that is written from top to bottom, and scrolls. */
#pragma once

#include "ui/canvas.h"

typedef struct {
  GtopPane pane; /* as tall as need be */
  int row;       /* the next to be written */
  int focus_top, focus_end;
} GtopPage;

/* Calls @write twice: to measure, and to draw. *@first, the top row shown, is moved so that the page fills
 * @window and its focus can be seen. Returns the page's rows. */
int gtop_page_show (GtopPane window, int *first, void (*write) (GtopPage *page, gpointer data),
                    gpointer data);
/* Returns: the next @rows of the page. */
GtopPane gtop_page_take (GtopPage *self, int rows);
/* The place of panel @index of @count, which stand side by side as far as there is room. */
GtopPane gtop_page_panel (GtopPage *self, int index, int count, int rows);
void gtop_page_text (GtopPage *self, int indent, GtopStyle style, const char *text);
/* A title and a rule across the first row of @pane. */
void gtop_draw_heading (GtopPane pane, const char *title);
/* The rows written since @top are item @index of a list: they can be clicked, and are the focus if
 * selected. */
void gtop_page_item (GtopPage *self, int top, int index, gboolean is_selected);
