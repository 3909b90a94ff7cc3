#include "ui/bars.h"

#include "ui/widgets.h"

#define FULL_TABS_WIDTH 68

void gtop_draw_tabs (GtopPane pane, const GtopDashboard *dashboard, const GtopListing *listing) {
  g_autoptr (GString) place = g_string_new (NULL);
  int total = (int) listing->items->len;
  if (*dashboard->filter)
    g_string_printf (place, "filter: %s ", dashboard->filter);
  if (total > listing->cursor->page_items && listing->selected >= 0)
    g_string_append_printf (place, " %d of %d ", listing->selected + 1, total);
  else if (total > listing->cursor->page_items)
    g_string_append_printf (place, " %d in all ", total);
  gboolean has_room =
      pane.columns >= FULL_TABS_WIDTH + (*dashboard->filter ? gtop_text_width (place->str) : 0);
  int column = 0;
  for (GtopPlace view = 0; view < GTOP_N_VIEWS; view++) {
    gboolean is_shown = view == dashboard->view;
    int left = column;
    column = gtop_pane_printf (pane, column, 0, is_shown ? GTOP_STYLE_TITLE : GTOP_STYLE_FAINT,
                               is_shown ? "[%d%s%s]" : " %d%s%s ", view + 1, is_shown || has_room ? " " : "",
                               is_shown || has_room ? gtop_view_at (view)->title : "");
    gtop_pane_set_target (gtop_pane_part (pane, left, 0, column - left, 1), GTOP_TARGET_KEY,
                          '1' + (int) view);
  }
  gtop_pane_text_right (gtop_pane_part (pane, column, 0, pane.columns, 1), 0,
                        *dashboard->filter ? GTOP_STYLE_WARNING : GTOP_STYLE_FAINT, place->str);
}

static void draw_popup_keys (GtopPane pane, const GtopPopup *popup) {
  static const struct {
    const char *prompt;
    int key;
    const char *accept, *leave;
  } kinds[] = { [GTOP_POPUP_HELP] = { NULL, GTOP_KEY_PAGE_DOWN, "More", "Close" },
                [GTOP_POPUP_SORT] = { NULL, GTOP_KEY_ENTER, "Choose", "Close" },
                [GTOP_POPUP_COLUMNS] = { NULL, ' ', "Show, hide, or leave it to the room there is", "Close" },
                [GTOP_POPUP_UPSTREAM] = { NULL, GTOP_KEY_ENTER, "Go", "Stay" },
                [GTOP_POPUP_DOWNSTREAM] = { NULL, GTOP_KEY_ENTER, "Go", "Stay" },
                [GTOP_POPUP_RESTART] = { NULL, 'y', "Restart", "Leave it as it is" },
                [GTOP_POPUP_PROPERTY] = { NULL, GTOP_KEY_ENTER, "Set", "Cancel" },
                [GTOP_POPUP_SEARCH] = { " Search: ", GTOP_KEY_ENTER, "Done", "Close" },
                [GTOP_POPUP_FILTER] = { " Filter: ", GTOP_KEY_ENTER, "Keep", "Clear" },
                [GTOP_POPUP_WINDOW] = { " Window, in seconds: ", GTOP_KEY_ENTER, "Set", "Cancel" } };
  int column = 0;
  if (kinds[popup->kind].prompt) {
    column = MAX (pane.columns - gtop_key_width (GTOP_KEY_ENTER, "Done") -
                      gtop_key_width (GTOP_KEY_ESCAPE, "Cancel"),
                  MIN (pane.columns, 40));
    GtopPane line = gtop_pane_part (pane, 0, 0, column, 1);
    gtop_pane_fill (line, GTOP_STYLE_TEXT);
    gtop_text_box_draw (
        &popup->input,
        gtop_pane_part (line, gtop_pane_text (line, 0, 0, GTOP_STYLE_TITLE, kinds[popup->kind].prompt), 0,
                        column, 1));
  }
  column = gtop_draw_key (pane, column, pane.columns, kinds[popup->kind].key, kinds[popup->kind].accept);
  gtop_draw_key (pane, column, pane.columns, GTOP_KEY_ESCAPE, kinds[popup->kind].leave);
}

void gtop_draw_key_bar (GtopPane pane, const GtopDashboard *dashboard, const GtopScene *scene) {
  gtop_pane_fill (pane, GTOP_STYLE_KEY_LABEL);
  if (dashboard->popup.kind) {
    draw_popup_keys (pane, &dashboard->popup);
    return;
  }
  const GtopBinding *quit = gtop_binding_of ('q');
  guint place = 1U << (dashboard->detail.is_open ? GTOP_PLACE_DETAIL : dashboard->view);
  int column = 0, reserved = gtop_key_width (quit->keys[0], quit->label);
  for (const GtopBinding *binding = gtop_bindings; binding->action; binding++)
    if ((binding->places & place) && (!binding->tunes || gtop_can_tune (scene)))
      column = gtop_draw_key (pane, column, pane.columns - (binding == quit ? 0 : reserved), binding->keys[0],
                              binding->label);
}
