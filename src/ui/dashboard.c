#include "ui/dashboard.h"

#include "ui/header.h"
#include "ui/keys.h"

#define FAR 1000000 /* rows: past either end of any list */

static void draw_key_bar (const GtopDashboard *self, GtopPane pane, const GtopScene *scene) {
  int column = 0, total = (int) scene->figures->rows->len, first = self->table.first_row;
  gtop_pane_fill (pane, GTOP_STYLE_KEY_LABEL);
  for (const GtopBinding *binding = gtop_bindings; binding->action; binding++) {
    g_autofree char *name = gtop_key_name (binding->keys[0]);
    if (!binding->label ||
        column + gtop_text_width (name) + gtop_text_width (binding->label) + 3 > pane.columns)
      continue;
    column = gtop_pane_printf (pane, column, 0, GTOP_STYLE_KEY, " %s ", name);
    column = gtop_pane_printf (pane, column, 0, GTOP_STYLE_KEY_LABEL, "%s ", binding->label);
  }
  g_autofree char *place =
      g_strdup_printf ("%d-%d of %d", first + 1, MIN (first + self->table.page_rows, total), total);
  if (total > self->table.page_rows && !self->popup.kind && column + gtop_text_width (place) <= pane.columns)
    gtop_pane_text_right (pane, 0, GTOP_STYLE_KEY_LABEL, place);
}

void gtop_dashboard_draw (GtopDashboard *self, GtopCanvas *canvas, const GtopScene *scene) {
  GtopPane screen = gtop_canvas_pane (canvas);
  int columns = screen.columns, body_rows = screen.rows - (screen.rows >= 6);
  /* The table keeps at least half of the rows. */
  int header_rows = gtop_draw_header (gtop_pane_part (screen, 0, 0, columns, body_rows / 2), scene);
  gtop_table_draw (&self->table, gtop_pane_part (screen, 0, header_rows, columns, body_rows - header_rows),
                   scene);
  if (self->popup.kind)
    gtop_popup_draw (&self->popup, gtop_pane_part (screen, 0, 1, columns, body_rows - 1), scene);
  draw_key_bar (self, gtop_pane_part (screen, 0, body_rows, columns, 1), scene);
}

static int rows_moved (GtopAction action, int page_rows) {
  switch (action) {
  case GTOP_ACTION_UP: return -1;
  case GTOP_ACTION_DOWN: return 1;
  case GTOP_ACTION_PAGE_UP: return -page_rows;
  case GTOP_ACTION_PAGE_DOWN: return page_rows;
  case GTOP_ACTION_FIRST: return -FAR;
  case GTOP_ACTION_LAST: return FAR;
  default: return 0;
  }
}

static void toggle_popup (GtopDashboard *self, GtopPopupKind kind, int position) {
  self->popup =
      (GtopPopup){ .kind = self->popup.kind == kind ? GTOP_POPUP_NONE : kind, .position = position };
}

static void move (GtopDashboard *self, const GtopScene *scene, GtopAction action) {
  if (self->popup.kind)
    self->popup.position = CLAMP (self->popup.position + rows_moved (action, self->popup.page_rows), 0, FAR);
  else if (rows_moved (action, 1))
    gtop_table_move (&self->table, scene, rows_moved (action, self->table.page_rows));
}

GtopCommand gtop_dashboard_press (GtopDashboard *self, const GtopScene *scene, int key) {
  GtopAction action = gtop_action_of (key);
  switch (action) {
  case GTOP_ACTION_QUIT: return GTOP_COMMAND_QUIT;
  case GTOP_ACTION_SCOPE: return GTOP_COMMAND_TOGGLE_SCOPE;
  case GTOP_ACTION_HELP: toggle_popup (self, GTOP_POPUP_HELP, 0); break;
  case GTOP_ACTION_ADVICE: toggle_popup (self, GTOP_POPUP_ADVICE, 0); break;
  case GTOP_ACTION_SORT_MENU:
    toggle_popup (self, GTOP_POPUP_SORT, (int) (self->table.sort - gtop_metrics));
    break;
  case GTOP_ACTION_SORT_LEFT: gtop_table_sort_by_neighbour (&self->table, -1); break;
  case GTOP_ACTION_SORT_RIGHT: gtop_table_sort_by_neighbour (&self->table, 1); break;
  case GTOP_ACTION_INVERT: self->table.inverted = !self->table.inverted; break;
  case GTOP_ACTION_CHOOSE:
    if (self->popup.kind == GTOP_POPUP_SORT)
      self->table.sort = gtop_popup_metric (&self->popup);
    self->popup.kind = GTOP_POPUP_NONE;
    break;
  case GTOP_ACTION_BACK:
    if (!self->popup.kind)
      self->table.selected_id = self->table.first_row = 0;
    self->popup.kind = GTOP_POPUP_NONE;
    break;
  default: move (self, scene, action);
  }
  return GTOP_COMMAND_NONE;
}
