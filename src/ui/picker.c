#include "ui/picker.h"

#include "ui/keys.h"
#include "ui/widgets.h"

#define LIST_TOP 3

/* Selects the row that is @distance from the selected one, as far as the list goes. Returns its index. */
static int move (GtopPicker *self, int distance) {
  int count = (int) self->choices->len, at = 0;
  for (int i = 0; i < count; i++)
    if (g_array_index (self->choices, GtopChoice, i).pid == self->pid)
      at = i;
  at = CLAMP (at + distance, 0, MAX (count - 1, 0));
  self->pid = count ? g_array_index (self->choices, GtopChoice, at).pid : 0;
  return at;
}

static void draw_list (GtopPicker *self, GtopPane pane) {
  int at = move (self, 0), count = (int) self->choices->len;
  int first = CLAMP (at - pane.rows / 2, 0, MAX (count - pane.rows, 0));
  self->page_rows = MAX (pane.rows, 1);
  for (int row = 0; row < pane.rows && first + row < count; row++) {
    gtop_pane_text (pane, 1, row, GTOP_STYLE_TEXT,
                    g_array_index (self->choices, GtopChoice, first + row).text);
    if (first + row == at) {
      gtop_pane_put (pane, 0, row, GTOP_STYLE_TEXT, U'▶');
      gtop_pane_restyle (gtop_pane_part (pane, 0, row, pane.columns, 1), GTOP_STYLE_SELECTED);
    }
  }
  if (count == 0)
    gtop_pane_paragraph (gtop_pane_part (pane, 1, 1, pane.columns - 2, pane.rows), GTOP_STYLE_TEXT,
                         self->hint);
}

void gtop_picker_draw (GtopPicker *self, GtopCanvas *canvas) {
  GtopPane screen = gtop_canvas_pane (canvas);
  GtopPane heading = gtop_pane_part (screen, 0, LIST_TOP - 1, screen.columns, 1);
  GtopPane bar = gtop_pane_part (screen, 0, screen.rows - 1, screen.columns, 1);
  int column = gtop_pane_text (screen, 1, 0, GTOP_STYLE_TITLE, "gst-top");
  gtop_pane_printf (screen, column, 0, GTOP_STYLE_TEXT, "  processes with the tracer: %u",
                    self->choices->len);
  gtop_pane_fill (heading, GTOP_STYLE_HEADING);
  gtop_pane_text (heading, 1, 0, GTOP_STYLE_HEADING, self->heading);
  draw_list (self, gtop_pane_part (screen, 0, LIST_TOP, screen.columns, screen.rows - LIST_TOP - 1));
  gtop_pane_fill (bar, GTOP_STYLE_KEY_LABEL);
  column = gtop_draw_key (bar, 0, bar.columns, GTOP_KEY_ENTER, "Watch");
  gtop_draw_key (bar, column, bar.columns, 'q', "Quit");
}

GtopPickerState gtop_picker_press (GtopPicker *self, int key) {
  GtopAction action = gtop_action_of (key);
  if (action == GTOP_ACTION_QUIT || action == GTOP_ACTION_BACK)
    return GTOP_PICKER_CLOSED;
  move (self, gtop_rows_moved (action, self->page_rows));
  return action == GTOP_ACTION_CHOOSE && self->pid ? GTOP_PICKER_CHOSEN : GTOP_PICKER_OPEN;
}
