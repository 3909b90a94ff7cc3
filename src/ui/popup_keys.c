#include "ui/popup_keys.h"

#include "ui/navigation.h"

static void set_text (char **place, const char *text) {
  g_free (*place);
  *place = g_strdup (text);
}

void gtop_offer_choice (GtopPopup *popup, const GtopScene *scene, int index, gboolean is_relative) {
  const GtopProperty *property = gtop_popup_property (popup, scene);
  int count = property && property->choices ? (int) g_strv_length (property->choices) : 0,
      present = count - 1;
  while (present >= 0 && !g_str_equal (property->choices[present], popup->input.text))
    present--;
  if (count > 0)
    gtop_text_box_offer (&popup->input,
                         property->choices[CLAMP (index + (is_relative ? present : 0), 0, count - 1)]);
}

static GtopCommand accept_window (GtopDashboard *self) {
  GtopCommand command = gtop_command (GTOP_COMMAND_SET_WINDOW);
  if (!gtop_parse_seconds (self->popup.input.text, GTOP_LEAST_SECONDS, GTOP_MOST_SECONDS, &command.window_ns))
    return gtop_refuse (self, "The window takes seconds from " G_STRINGIFY (
                                  GTOP_LEAST_SECONDS) " to " G_STRINGIFY (GTOP_MOST_SECONDS) ".");
  gtop_popup_close (&self->popup);
  return command;
}

static GtopCommand press_in_text (GtopDashboard *self, const GtopScene *scene, int key) {
  GtopPopup *popup = &self->popup;
  GtopPopupKind kind = popup->kind;
  const GtopElement *subject = gtop_dashboard_subject (self, scene->figures);
  gboolean was_typed = gtop_text_box_press (&popup->input, key);
  int rows = was_typed ? 0 : gtop_rows_moved (gtop_action_of (key), popup->page_rows);
  g_clear_pointer (&popup->text, g_free);
  if (kind == GTOP_POPUP_FILTER)
    set_text (&self->filter, key == GTOP_KEY_ESCAPE ? "" : popup->input.text);
  if (kind == GTOP_POPUP_SEARCH && (was_typed || rows || key == GTOP_KEY_F (3))) {
    set_text (&self->search, popup->input.text);
    gtop_find_match (self, scene, rows < 0 ? -1 : 1, !was_typed);
  }
  if (kind == GTOP_POPUP_PROPERTY && rows)
    gtop_offer_choice (popup, scene, rows, TRUE);
  if (key == GTOP_KEY_ENTER && kind == GTOP_POPUP_WINDOW)
    return accept_window (self);
  const GtopProperty *property = gtop_popup_property (popup, scene);
  gboolean is_new = !property || g_strcmp0 (property->value, popup->input.text) != 0;
  /* It stays open until the application has checked the value. */
  if (key == GTOP_KEY_ENTER && kind == GTOP_POPUP_PROPERTY && subject && is_new)
    return (GtopCommand){ GTOP_COMMAND_SET_PROPERTY, .element = subject, .property = popup->property,
                          .value = popup->input.text, .verdict = scene->verdicts->pdata[0] };
  if (key == GTOP_KEY_ENTER || key == GTOP_KEY_ESCAPE)
    gtop_popup_close (&self->popup);
  return key == GTOP_KEY_F (10) ? gtop_command (GTOP_COMMAND_QUIT) : GTOP_NO_COMMAND;
}

static void choose_in_list (GtopDashboard *self, const GtopScene *scene) {
  GtopPopup *popup = &self->popup;
  const GtopMetric *metric = gtop_popup_metric (popup);
  guint8 *choice = &self->settings.columns[metric - gtop_metrics];
  if (popup->kind == GTOP_POPUP_COLUMNS && metric->read)
    *choice = (*choice + 1) % (GTOP_COLUMN_HIDDEN + 1);
  if (popup->kind == GTOP_POPUP_SORT)
    self->settings.sort = metric;
  if (popup->kind == GTOP_POPUP_UPSTREAM || popup->kind == GTOP_POPUP_DOWNSTREAM)
    gtop_walk (self, scene, popup->kind == GTOP_POPUP_DOWNSTREAM, popup->position);
  else if (popup->kind != GTOP_POPUP_COLUMNS)
    gtop_popup_close (&self->popup);
}

static GtopCommand press_in_list (GtopDashboard *self, const GtopScene *scene, int key) {
  static const GtopAction openers[] = {
    [GTOP_POPUP_HELP] = GTOP_ACTION_HELP,       [GTOP_POPUP_SORT] = GTOP_ACTION_SORT_MENU,
    [GTOP_POPUP_COLUMNS] = GTOP_ACTION_COLUMNS, [GTOP_POPUP_UPSTREAM] = GTOP_ACTION_RIGHT,
    [GTOP_POPUP_DOWNSTREAM] = GTOP_ACTION_LEFT, [GTOP_POPUP_RESTART] = GTOP_ACTION_BACK
  };
  GtopPopup *popup = &self->popup;
  GtopAction action = gtop_action_of (key);
  gboolean is_question = popup->kind == GTOP_POPUP_RESTART;
  int *place = is_question || popup->kind == GTOP_POPUP_HELP ? &popup->first_row : &popup->position;
  /* Not Enter: one too many after a value must not overwrite a file. */
  gboolean agrees = is_question && (key == 'y' || key == 'Y');
  if (action == GTOP_ACTION_QUIT)
    return gtop_command (GTOP_COMMAND_QUIT);
  if (agrees || action == GTOP_ACTION_BACK || action == openers[popup->kind] ||
      (is_question && (key == 'n' || key == 'N'))) {
    gtop_popup_close (&self->popup);
    return is_question ? gtop_command (agrees ? GTOP_COMMAND_RESTART : GTOP_COMMAND_CANCEL) : GTOP_NO_COMMAND;
  }
  if (!is_question && (action == GTOP_ACTION_CHOOSE || action == GTOP_ACTION_FOLD))
    choose_in_list (self, scene);
  else
    *place = CLAMP (*place + gtop_rows_moved (action, popup->page_rows), 0, G_MAXINT / 2);
  return GTOP_NO_COMMAND;
}

GtopCommand gtop_press_in_popup (GtopDashboard *self, const GtopScene *scene, int key) {
  return self->popup.kind >= GTOP_POPUP_PROPERTY ? press_in_text (self, scene, key)
                                                 : press_in_list (self, scene, key);
}
