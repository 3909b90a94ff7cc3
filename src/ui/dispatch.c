/* What keys and clicks do in the views and the details. */
#include "ui/columns.h"
#include "ui/navigation.h"
#include "ui/popup_keys.h"

#define ENDED_TEXT "The pipeline has ended, and only a running one can be tuned"

static GtopCommand edit (GtopDashboard *self, const GtopScene *scene) {
  if (!self->detail.is_open)
    gtop_open_details (self, scene);
  const GtopProperty *property = gtop_detail_property (&self->detail, scene);
  if (!property) {
    gtop_detail_go_to_properties (&self->detail);
    return GTOP_NO_COMMAND;
  }
  if (scene->has_ended)
    return gtop_refuse (self, ENDED_TEXT "; run it again to change it.");
  if (!property->is_editable)
    return gtop_refuse (self, "This property cannot be set from here.");
  gtop_popup_open (&self->popup, GTOP_POPUP_PROPERTY, 0);
  self->popup.property = g_strdup (property->name);
  gtop_text_box_offer (&self->popup.input, property->value ? property->value : "");
  return GTOP_NO_COMMAND;
}

/* Only advice that is in sight is applied. */
static GtopCommand apply (GtopDashboard *self, const GtopScene *scene) {
  gboolean is_listed = self->view == GTOP_PLACE_ADVICE && !self->detail.is_open;
  if (!is_listed && (self->detail.is_open || gtop_view_at (self->view)->needs_room)) {
    gtop_show_view (self, GTOP_PLACE_ADVICE);
    return GTOP_NO_COMMAND;
  }
  GtopCursor top = { 0 };
  g_auto (GtopListing) listing = { scene, .filter = "",
                                   .cursor = is_listed ? &self->cursors[self->view] : &top };
  gtop_listing_fill (&listing, &gtop_advice_view);
  GtopCommand result = { .kind = GTOP_COMMAND_APPLY };
  if (listing.cursor->selected && listing.selected < 0)
    return gtop_refuse (self, "That advice no longer holds.");
  result.advice = gtop_advice_at (&listing, MAX (listing.selected, 0), &result.verdict);
  if (!result.advice)
    return gtop_refuse (self, "There is no advice here to apply.");
  result.element = gtop_listing_at (&listing, MAX (listing.selected, 0))->element;
  if (!result.element || !gtop_can_apply (scene, result.advice))
    return gtop_refuse (self,
                        "That advice is not a change that gst-top can make. Key 5 lists all the advice.");
  return result;
}

static void prompt (GtopDashboard *self, GtopPopupKind kind, const char *text) {
  self->detail.is_open &= kind == GTOP_POPUP_WINDOW;
  gtop_popup_open (&self->popup, kind, 0);
  gtop_text_box_offer (&self->popup.input, text);
}

static GtopCommand seek (GtopSeek how, int key) {
  return (GtopCommand){ .kind = GTOP_COMMAND_SEEK,
                        .seek = how,
                        .direction = key == gtop_binding_of (key)->keys[0] ? -1 : 1 };
}

static GtopCommand press_anywhere (GtopDashboard *self, const GtopScene *scene, int key) {
  GtopAction action = gtop_action_of (key);
  GtopSettings *settings = &self->settings;
  const GtopColumnSpec *specs = self->view == GTOP_PLACE_QUEUES ? gtop_queue_columns : gtop_element_columns;
  char seconds[G_ASCII_DTOSTR_BUF_SIZE];
  switch (action) {
  case GTOP_ACTION_QUIT: return gtop_command (GTOP_COMMAND_QUIT);
  case GTOP_ACTION_SCOPE: return gtop_command (GTOP_COMMAND_TOGGLE_SCOPE);
  case GTOP_ACTION_FREEZE: return gtop_command (GTOP_COMMAND_TOGGLE_FREEZE);
  case GTOP_ACTION_STEP: return seek (GTOP_SEEK_TICK, key);
  case GTOP_ACTION_STRIDE: return seek (GTOP_SEEK_STRIDE, key);
  case GTOP_ACTION_VERDICT_CHANGE: return seek (GTOP_SEEK_VERDICT, key);
  case GTOP_ACTION_FOLLOW: return gtop_command (GTOP_COMMAND_FOLLOW);
  case GTOP_ACTION_RESET: return gtop_command (GTOP_COMMAND_RESET);
  case GTOP_ACTION_SAVE: return gtop_command (GTOP_COMMAND_SAVE);
  case GTOP_ACTION_SAMPLE:
    return scene->can_sample
               ? gtop_command (GTOP_COMMAND_TOGGLE_SAMPLING)
               : gtop_refuse (self, "Only a running pipeline that has the tracer can be sampled.");
  case GTOP_ACTION_THEME: return gtop_command (GTOP_COMMAND_NEXT_THEME);
  case GTOP_ACTION_UNDO: return gtop_command (GTOP_COMMAND_UNDO);
  case GTOP_ACTION_PAUSE: return gtop_command (GTOP_COMMAND_TOGGLE_PAUSE);
  case GTOP_ACTION_MOUSE:
    settings->uses_mouse = !settings->uses_mouse;
    return gtop_command (GTOP_COMMAND_SET_MOUSE);
  case GTOP_ACTION_EDIT: return edit (self, scene);
  case GTOP_ACTION_APPLY: return apply (self, scene);
  case GTOP_ACTION_HELP: gtop_popup_open (&self->popup, GTOP_POPUP_HELP, 0); break;
  case GTOP_ACTION_COLUMNS: gtop_popup_open (&self->popup, GTOP_POPUP_COLUMNS, 1); break;
  case GTOP_ACTION_SORT_MENU:
    gtop_popup_open (&self->popup, GTOP_POPUP_SORT, (int) (settings->sort - gtop_metrics));
    break;
  case GTOP_ACTION_SORT_LEFT: settings->sort = gtop_columns_neighbour (settings, specs, -1); break;
  case GTOP_ACTION_SORT_RIGHT: settings->sort = gtop_columns_neighbour (settings, specs, 1); break;
  case GTOP_ACTION_INVERT: settings->inverted = !settings->inverted; break;
  case GTOP_ACTION_TREE:
    settings->as_tree = !settings->as_tree;
    gtop_show_view (self, GTOP_PLACE_ELEMENTS);
    break;
  case GTOP_ACTION_VIEW: gtop_show_view (self, key - '1'); break;
  case GTOP_ACTION_ADVICE: gtop_show_view (self, GTOP_PLACE_ADVICE); break;
  case GTOP_ACTION_NEXT_VIEW: gtop_show_view (self, (int) self->view + 1); break;
  case GTOP_ACTION_PREVIOUS_VIEW: gtop_show_view (self, (int) self->view - 1); break;
  case GTOP_ACTION_SEARCH: prompt (self, GTOP_POPUP_SEARCH, ""); break;
  case GTOP_ACTION_FILTER: prompt (self, GTOP_POPUP_FILTER, self->filter); break;
  case GTOP_ACTION_WINDOW:
    prompt (self, GTOP_POPUP_WINDOW,
            g_ascii_formatd (seconds, sizeof seconds, "%g",
                             (double) scene->figures->model->window_ns / GTOP_SECOND));
    break;
  case GTOP_ACTION_NEXT_MATCH: gtop_find_match (self, scene, 1, 1); break;
  case GTOP_ACTION_PREVIOUS_MATCH: gtop_find_match (self, scene, -1, 1); break;
  case GTOP_ACTION_CHOOSE: gtop_open_details (self, scene); break;
  case GTOP_ACTION_BACK: gtop_go_back (self); break;
  case GTOP_ACTION_NONE: break;
  default: gtop_move_in_view (self, scene, action);
  }
  return GTOP_NO_COMMAND;
}

static GtopCommand press_in_details (GtopDashboard *self, const GtopScene *scene, int key) {
  GtopAction action = gtop_action_of (key);
  if (action == GTOP_ACTION_LEFT || action == GTOP_ACTION_RIGHT)
    gtop_walk (self, scene, action == GTOP_ACTION_RIGHT, -1);
  else if (action == GTOP_ACTION_NEXT_VIEW || action == GTOP_ACTION_PREVIOUS_VIEW ||
           gtop_rows_moved (action, 1))
    gtop_detail_move (&self->detail, scene, action);
  else if (action == GTOP_ACTION_CHOOSE)
    return edit (self, scene);
  else if (action != GTOP_ACTION_FOLD)
    return press_anywhere (self, scene, key);
  return GTOP_NO_COMMAND;
}

GtopCommand gtop_dashboard_press (GtopDashboard *self, const GtopScene *scene, int key) {
  g_clear_pointer (&self->notice, g_free);
  if (self->popup.kind)
    return gtop_press_in_popup (self, scene, key);
  if (gtop_binding_of (key)->tunes && !scene->is_tunable)
    return gtop_refuse (
        self, "This input is only watched. gst-top changes no pipeline but one that it launched itself.");
  if (gtop_binding_of (key)->tunes && scene->has_ended)
    return gtop_refuse (self, gtop_action_of (key) == GTOP_ACTION_APPLY
                                  ? ENDED_TEXT ". Where advice has a changed pipeline to run, key 5 shows it."
                                  : ENDED_TEXT "; run it again to change it.");
  if (gtop_action_of (key) == GTOP_ACTION_RESET && scene->has_ended)
    return gtop_refuse (self, "The input has ended, so a reset would leave no figures.");
  return self->detail.is_open ? press_in_details (self, scene, key) : press_anywhere (self, scene, key);
}

/* A row of a view or of the properties is selected first, and opened by a second click. */
static GtopCommand click_row (GtopDashboard *self, const GtopScene *scene, int index) {
  gboolean was_selected = TRUE;
  if (self->popup.kind == GTOP_POPUP_PROPERTY) {
    gtop_offer_choice (&self->popup, scene, index, FALSE);
    was_selected = FALSE;
  } else if (self->popup.kind) {
    self->popup.position = index;
  } else if (self->detail.is_open) {
    was_selected = self->detail.property == index;
    self->detail.property = index;
  } else {
    g_auto (GtopListing) listing = gtop_dashboard_list (self, scene);
    const GtopItem *item = gtop_listing_at (&listing, index);
    was_selected = listing.selected == index;
    gtop_listing_select (&listing, index);
    gtop_keep_selection (self, &listing);
    if (was_selected && item && item->element && item->element->entity->role == GTOP_ROLE_BIN)
      return gtop_dashboard_press (self, scene, ' ');
  }
  return was_selected ? gtop_dashboard_press (self, scene, GTOP_KEY_ENTER) : GTOP_NO_COMMAND;
}

GtopCommand gtop_dashboard_click (GtopDashboard *self, const GtopScene *scene, int column, int row) {
  g_clear_pointer (&self->notice, g_free);
  for (guint i = self->targets->len; i-- > 0;) {
    GtopTarget target = g_array_index (self->targets, GtopTarget, i);
    if (column < target.area.left || column >= target.area.right || row < target.area.top ||
        row >= target.area.bottom)
      continue;
    if (target.kind != GTOP_TARGET_SORT)
      return target.kind == GTOP_TARGET_KEY ? gtop_dashboard_press (self, scene, target.value)
                                            : click_row (self, scene, target.value);
    self->settings.inverted = self->settings.sort == &gtop_metrics[target.value] && !self->settings.inverted;
    self->settings.sort = &gtop_metrics[target.value];
    break;
  }
  return GTOP_NO_COMMAND;
}
