#include "ui/page.h"

#define LEAST_PANEL_WIDTH 38
#define MAX_ROWS 1000000

/* The last column is the scroll bar's. */
static GtopPage page_in (GtopPane window, int first) {
  return (GtopPage){ .pane = gtop_pane_scrolled (window, 0, first, MAX (window.columns - 1, 0), MAX_ROWS) };
}

static void draw_scroll_bar (GtopPane window, int first, int total) {
  int length = MAX (window.rows * window.rows / total, 1);
  int top = (first * (window.rows - length) + (total - window.rows) / 2) / (total - window.rows);
  for (int row = 0; row < window.rows; row++)
    gtop_pane_put (window, window.columns - 1, row, GTOP_STYLE_FAINT,
                   row >= top && row < top + length ? U'┃' : U'┊');
}

int gtop_page_show (GtopPane window, int *first, void (*write) (GtopPage *page, gpointer data),
                    gpointer data) {
  GtopPage unseen = page_in (gtop_pane_part (window, 0, 0, window.columns, 0), 0);
  write (&unseen, data);
  if (unseen.focus_end > unseen.focus_top)
    *first = MIN (MAX (*first, unseen.focus_end - window.rows), unseen.focus_top);
  *first = CLAMP (*first, 0, MAX (unseen.row - window.rows, 0));
  GtopPage page = page_in (window, *first);
  write (&page, data);
  if (page.row > window.rows)
    draw_scroll_bar (window, *first, page.row);
  return page.row;
}

GtopPane gtop_page_take (GtopPage *self, int rows) {
  self->row += rows;
  return gtop_pane_part (self->pane, 0, self->row - rows, self->pane.columns, rows);
}

void gtop_page_text (GtopPage *self, int indent, GtopStyle style, const char *text) {
  GtopPane place = gtop_pane_part (self->pane, indent, self->row, self->pane.columns, MAX_ROWS);
  int rows = place.columns > 0 ? gtop_pane_paragraph (place, style, text) : 0;
  self->row += MAX (rows, 1);
}

void gtop_draw_heading (GtopPane pane, const char *title) {
  for (int column = gtop_pane_text (pane, 1, 0, GTOP_STYLE_TITLE, title) + 1; column < pane.columns; column++)
    gtop_pane_put (pane, column, 0, GTOP_STYLE_FAINT, U'─');
}

void gtop_page_item (GtopPage *self, int top, int index, gboolean is_selected) {
  gtop_pane_set_target (gtop_pane_part (self->pane, 0, top, self->pane.columns, self->row - top),
                        GTOP_TARGET_ROW, index);
  if (!is_selected)
    return;
  self->focus_top = top;
  self->focus_end = self->row;
}

GtopPane gtop_page_panel (GtopPage *self, int index, int count, int rows) {
  int abreast = self->pane.columns >= 4 * (LEAST_PANEL_WIDTH + 10) ? 4
                : self->pane.columns >= 2 * LEAST_PANEL_WIDTH      ? 2
                                                                   : 1;
  int width = self->pane.columns / MIN (abreast, count);
  self->row += index % abreast == 0 ? rows : 0;
  return gtop_pane_part (self->pane, index % abreast * width, self->row - rows, width, rows);
}
