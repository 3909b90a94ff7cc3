/* What keys and clicks do in the dashboard. */
#include "ui/columns.h"
#include "ui/dashboard.h"

#define LEAST_WINDOW_S 0.01
#define MAX_WINDOW_S 86400.0

static const GtopCommand nothing = { .kind = GTOP_COMMAND_NONE };

static GtopCommand command (GtopCommandKind kind) {
  return (GtopCommand){ .kind = kind };
}

static GtopCommand refuse (GtopDashboard *self, const char *reason) {
  gtop_dashboard_tell (self, reason, TRUE);
  return nothing;
}

static void set_text (char **place, const char *text) {
  g_free (*place);
  *place = g_strdup (text);
}

static void close_popup (GtopDashboard *self) {
  gtop_popup_open (&self->popup, GTOP_POPUP_NONE, 0);
}

static void keep_selection (GtopDashboard *self, const GtopListing *listing) {
  if (gtop_view_at (self->view)->keys_are_elements && listing->cursor->selected != self->element_id)
    gtop_dashboard_select (self, gtop_figures_element (listing->scene->figures, listing->cursor->selected));
}

static void move_in_view (GtopDashboard *self, const GtopScene *scene, GtopAction action) {
  const GtopView *view = gtop_view_at (self->view);
  g_auto (GtopListing) listing = gtop_dashboard_list (self, scene);
  int rows = gtop_rows_moved (action, listing.cursor->page_items), count = (int) listing.items->len;
  int from = listing.selected >= 0 ? listing.selected : view->starts_at_end ? count : rows == 1 ? -1 : 0;
  if (rows && view->starts_at_end && from + rows >= count)
    listing.cursor->selected = 0; /* to follow the end again */
  else if (rows)
    gtop_listing_select (&listing, from + rows);
  else if (view->act)
    view->act (&listing, action);
  keep_selection (self, &listing);
}

/* From @skip rows beyond the selection, and round the ends. */
static void find (GtopDashboard *self, const GtopScene *scene, int direction, int skip) {
  const GtopView *view = gtop_view_at (self->view);
  g_auto (GtopListing) listing = gtop_dashboard_list (self, scene);
  int count = (int) listing.items->len;
  int from = listing.selected >= 0 ? listing.selected + direction * skip : direction > 0 ? 0 : -1;
  if (!*self->search)
    return;
  for (int step = 0; step < count; step++) {
    int index = (from + direction * step + 2 * count) % count;
    if (view->matches (gtop_listing_at (&listing, index), self->search)) {
      gtop_listing_select (&listing, index);
      keep_selection (self, &listing);
      return;
    }
  }
  refuse (self, "Nothing here matches the search.");
}

static void show_view (GtopDashboard *self, int view) {
  self->view = (view + GTOP_N_VIEWS) % GTOP_N_VIEWS;
  self->detail.is_open = FALSE;
}

/* With no selection, the first row stands for it. */
static void open_details (GtopDashboard *self, const GtopScene *scene) {
  g_auto (GtopListing) listing = gtop_dashboard_list (self, scene);
  const GtopItem *item = gtop_listing_at (&listing, MAX (listing.selected, 0));
  if (!item || !item->element)
    return;
  gtop_dashboard_select (self, item->element);
  self->detail = (GtopDetail){ .is_open = TRUE, .property = -1 };
}

/* Takes branch @index; with -1, asks which if there are several. The same part of the page stays in sight. */
static void walk (GtopDashboard *self, const GtopScene *scene, gboolean downstream, int index) {
  const GtopElement *subject = gtop_dashboard_subject (self, scene->figures);
  g_autoptr (GPtrArray) far = subject ? gtop_far_pads (subject, downstream) : g_ptr_array_new ();
  close_popup (self);
  if (far->len == 0) {
    gtop_dashboard_tell (
        self, downstream ? "No link leads downstream from here." : "No link leads upstream from here.",
        FALSE);
  } else if (far->len > 1 && index < 0) {
    gtop_popup_open (&self->popup, downstream ? GTOP_POPUP_DOWNSTREAM : GTOP_POPUP_UPSTREAM, 0);
  } else {
    gtop_dashboard_select (self,
                           ((const GtopPad *) far->pdata[CLAMP (index, 0, (int) far->len - 1)])->element);
    if (self->detail.property >= 0)
      gtop_detail_go_to_properties (&self->detail);
  }
}

static GtopCommand edit (GtopDashboard *self, const GtopScene *scene) {
  if (!self->detail.is_open)
    open_details (self, scene);
  const GtopProperty *property = gtop_detail_property (&self->detail, scene);
  if (!property) {
    gtop_detail_go_to_properties (&self->detail);
    return nothing;
  }
  if (!property->is_editable || scene->has_ended)
    return refuse (self, "This property cannot be set from here.");
  gtop_popup_open (&self->popup, GTOP_POPUP_PROPERTY, 0);
  self->popup.property = g_strdup (property->name);
  gtop_text_box_offer (&self->popup.input, property->value ? property->value : "");
  return nothing;
}

/* Only advice that is in sight is applied. */
static GtopCommand apply (GtopDashboard *self, const GtopScene *scene) {
  gboolean is_listed = self->view == GTOP_PLACE_ADVICE && !self->detail.is_open;
  if (!is_listed && (self->detail.is_open || gtop_view_at (self->view)->needs_room)) {
    show_view (self, GTOP_PLACE_ADVICE);
    return nothing;
  }
  GtopCursor top = { 0 };
  g_auto (GtopListing) listing = { scene, .filter = "",
                                   .cursor = is_listed ? &self->cursors[self->view] : &top };
  gtop_listing_fill (&listing, &gtop_advice_view);
  GtopCommand result = { .kind = GTOP_COMMAND_APPLY };
  if (listing.cursor->selected && listing.selected < 0)
    return refuse (self, "That advice no longer holds.");
  result.advice = gtop_advice_at (&listing, MAX (listing.selected, 0), &result.verdict);
  if (!result.advice)
    return refuse (self, "There is no advice here to apply.");
  result.element = gtop_listing_at (&listing, MAX (listing.selected, 0))->element;
  if (!result.element || !gtop_can_apply (scene, result.advice))
    return refuse (self, "That advice is not a change that gst-top can make. Key 5 lists all the advice.");
  return result;
}

static void go_back (GtopDashboard *self) {
  if (self->detail.is_open) {
    self->detail.is_open = FALSE;
  } else if (*self->filter) {
    set_text (&self->filter, "");
  } else {
    gtop_dashboard_select (self, NULL);
    self->cursors[self->view] = (GtopCursor){ 0 };
  }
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
  case GTOP_ACTION_QUIT: return command (GTOP_COMMAND_QUIT);
  case GTOP_ACTION_SCOPE: return command (GTOP_COMMAND_TOGGLE_SCOPE);
  case GTOP_ACTION_FREEZE: return command (GTOP_COMMAND_TOGGLE_FREEZE);
  case GTOP_ACTION_STEP: return seek (GTOP_SEEK_TICK, key);
  case GTOP_ACTION_STRIDE: return seek (GTOP_SEEK_STRIDE, key);
  case GTOP_ACTION_VERDICT_CHANGE: return seek (GTOP_SEEK_VERDICT, key);
  case GTOP_ACTION_FOLLOW: return command (GTOP_COMMAND_FOLLOW);
  case GTOP_ACTION_RESET: return command (GTOP_COMMAND_RESET);
  case GTOP_ACTION_SAVE: return command (GTOP_COMMAND_SAVE);
  case GTOP_ACTION_SAMPLE:
    return scene->can_sample ? command (GTOP_COMMAND_TOGGLE_SAMPLING)
                             : refuse (self, "Only a running pipeline that has the tracer can be sampled.");
  case GTOP_ACTION_THEME: return command (GTOP_COMMAND_NEXT_THEME);
  case GTOP_ACTION_UNDO: return command (GTOP_COMMAND_UNDO);
  case GTOP_ACTION_PAUSE: return command (GTOP_COMMAND_TOGGLE_PAUSE);
  case GTOP_ACTION_MOUSE:
    settings->uses_mouse = !settings->uses_mouse;
    return command (GTOP_COMMAND_SET_MOUSE);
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
    show_view (self, GTOP_PLACE_ELEMENTS);
    break;
  case GTOP_ACTION_VIEW: show_view (self, key - '1'); break;
  case GTOP_ACTION_ADVICE: show_view (self, GTOP_PLACE_ADVICE); break;
  case GTOP_ACTION_NEXT_VIEW: show_view (self, (int) self->view + 1); break;
  case GTOP_ACTION_PREVIOUS_VIEW: show_view (self, (int) self->view - 1); break;
  case GTOP_ACTION_SEARCH: prompt (self, GTOP_POPUP_SEARCH, ""); break;
  case GTOP_ACTION_FILTER: prompt (self, GTOP_POPUP_FILTER, self->filter); break;
  case GTOP_ACTION_WINDOW:
    prompt (self, GTOP_POPUP_WINDOW,
            g_ascii_formatd (seconds, sizeof seconds, "%g",
                             (double) scene->figures->model->window_ns / GTOP_SECOND));
    break;
  case GTOP_ACTION_NEXT_MATCH: find (self, scene, 1, 1); break;
  case GTOP_ACTION_PREVIOUS_MATCH: find (self, scene, -1, 1); break;
  case GTOP_ACTION_CHOOSE: open_details (self, scene); break;
  case GTOP_ACTION_BACK: go_back (self); break;
  case GTOP_ACTION_NONE: break;
  default: move_in_view (self, scene, action);
  }
  return nothing;
}

static GtopCommand press_in_details (GtopDashboard *self, const GtopScene *scene, int key) {
  GtopAction action = gtop_action_of (key);
  if (action == GTOP_ACTION_LEFT || action == GTOP_ACTION_RIGHT)
    walk (self, scene, action == GTOP_ACTION_RIGHT, -1);
  else if (action == GTOP_ACTION_NEXT_VIEW || action == GTOP_ACTION_PREVIOUS_VIEW ||
           gtop_rows_moved (action, 1))
    gtop_detail_move (&self->detail, scene, action);
  else if (action == GTOP_ACTION_CHOOSE)
    return edit (self, scene);
  else if (action != GTOP_ACTION_FOLD)
    return press_anywhere (self, scene, key);
  return nothing;
}

/* Puts a property's choice @index in the line, as far as the ends allow. */
static void offer_choice (GtopPopup *popup, const GtopScene *scene, int index, gboolean is_relative) {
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
  char *end;
  double seconds = g_ascii_strtod (self->popup.input.text, &end);
  if (*end || !(seconds >= LEAST_WINDOW_S && seconds <= MAX_WINDOW_S))
    return refuse (self, "The window takes seconds from 0.01 to 86400.");
  close_popup (self);
  return (GtopCommand){ GTOP_COMMAND_SET_WINDOW, .window_ns = (guint64) nearbyint (seconds * GTOP_SECOND) };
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
    find (self, scene, rows < 0 ? -1 : 1, !was_typed);
  }
  if (kind == GTOP_POPUP_PROPERTY && rows)
    offer_choice (popup, scene, rows, TRUE);
  if (key == GTOP_KEY_ENTER && kind == GTOP_POPUP_WINDOW)
    return accept_window (self);
  const GtopProperty *property = gtop_popup_property (popup, scene);
  gboolean is_new = !property || g_strcmp0 (property->value, popup->input.text) != 0;
  /* It stays open until the application has checked the value. */
  if (key == GTOP_KEY_ENTER && kind == GTOP_POPUP_PROPERTY && subject && is_new)
    return (GtopCommand){ GTOP_COMMAND_SET_PROPERTY, .element = subject, .property = popup->property,
                          .value = popup->input.text, .verdict = scene->verdicts->pdata[0] };
  if (key == GTOP_KEY_ENTER || key == GTOP_KEY_ESCAPE)
    close_popup (self);
  return key == GTOP_KEY_F (10) ? command (GTOP_COMMAND_QUIT) : nothing;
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
    walk (self, scene, popup->kind == GTOP_POPUP_DOWNSTREAM, popup->position);
  else if (popup->kind != GTOP_POPUP_COLUMNS)
    close_popup (self);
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
    return command (GTOP_COMMAND_QUIT);
  if (agrees || action == GTOP_ACTION_BACK || action == openers[popup->kind] ||
      (is_question && (key == 'n' || key == 'N'))) {
    close_popup (self);
    return is_question ? command (agrees ? GTOP_COMMAND_RESTART : GTOP_COMMAND_CANCEL) : nothing;
  }
  if (!is_question && (action == GTOP_ACTION_CHOOSE || action == GTOP_ACTION_FOLD))
    choose_in_list (self, scene);
  else
    *place = CLAMP (*place + gtop_rows_moved (action, popup->page_rows), 0, G_MAXINT / 2);
  return nothing;
}

GtopCommand gtop_dashboard_press (GtopDashboard *self, const GtopScene *scene, int key) {
  g_clear_pointer (&self->notice, g_free);
  if (self->popup.kind)
    return self->popup.kind >= GTOP_POPUP_PROPERTY ? press_in_text (self, scene, key)
                                                   : press_in_list (self, scene, key);
  if (gtop_binding_of (key)->tunes && !scene->is_tunable)
    return refuse (
        self, "This input is only watched. gst-top changes no pipeline but one that it launched itself.");
  if ((gtop_binding_of (key)->tunes || gtop_action_of (key) == GTOP_ACTION_RESET) && scene->has_ended)
    return refuse (self, "The input has ended, and there is nothing left to change.");
  return self->detail.is_open ? press_in_details (self, scene, key) : press_anywhere (self, scene, key);
}

/* A row of a view or of the properties is selected first, and opened by a second click. */
static GtopCommand click_row (GtopDashboard *self, const GtopScene *scene, int index) {
  gboolean was_selected = TRUE;
  if (self->popup.kind == GTOP_POPUP_PROPERTY) {
    offer_choice (&self->popup, scene, index, FALSE);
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
    keep_selection (self, &listing);
    if (was_selected && item && item->element && item->element->entity->role == GTOP_ROLE_BIN)
      return gtop_dashboard_press (self, scene, ' ');
  }
  return was_selected ? gtop_dashboard_press (self, scene, GTOP_KEY_ENTER) : nothing;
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
  return nothing;
}
