#include "ui/dashboard.h"

#include "record/mask.h"
#include "ui/bars.h"
#include "ui/header.h"

#define ROWS_FOR_KEY_BAR 6
#define ROWS_FOR_TABS 14
#define MAX_NOTICE_ROWS 4

void gtop_dashboard_init (GtopDashboard *self, const GtopSettings *settings) {
  *self = (GtopDashboard){ .settings = *settings,
                           .folded = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                           .filter = g_strdup (""),
                           .search = g_strdup (""),
                           .targets = g_array_new (FALSE, FALSE, sizeof (GtopTarget)) };
}

void gtop_dashboard_clear (GtopDashboard *self) {
  gtop_popup_close (&self->popup);
  g_hash_table_unref (self->folded);
  g_array_unref (self->targets);
  g_free (self->element_path);
  g_free (self->filter);
  g_free (self->search);
  g_free (self->notice);
}

void gtop_dashboard_select (GtopDashboard *self, const GtopElement *element) {
  g_free (self->element_path);
  self->element_path = element ? g_strdup (element->path) : NULL;
  self->element_id = element ? element->entity->id : 0;
}

static const GtopElement *find_selected (GtopDashboard *self, const GtopFigures *figures) {
  const GtopElement *found = gtop_figures_element (figures, self->element_id);
  if (found || !self->element_path)
    return found;
  GTOP_EACH (GtopElement, element, figures->elements)
    if (g_str_equal (element->path, self->element_path)) {
      self->element_id = element->entity->id;
      return element;
    }
  return NULL;
}

const GtopElement *gtop_dashboard_subject (GtopDashboard *self, const GtopFigures *figures) {
  return self->detail.is_open ? find_selected (self, figures) : NULL;
}

GtopListing gtop_dashboard_list (GtopDashboard *self, const GtopScene *scene) {
  const GtopView *view = gtop_view_at (self->view);
  GtopListing listing = { scene, &self->settings, self->filter, self->folded,
                          .cursor = &self->cursors[self->view] };
  find_selected (self, scene->figures);
  if (view->keys_are_elements)
    listing.cursor->selected = self->element_id;
  gtop_listing_fill (&listing, view);
  return listing;
}

void gtop_dashboard_tell (GtopDashboard *self, const char *text, gboolean is_refusal) {
  gboolean is_editing = self->popup.kind == GTOP_POPUP_PROPERTY;
  char **place = is_editing && is_refusal ? &self->popup.text : &self->notice;
  g_free (*place);
  g_autofree char *masked = gtop_mask_secrets (text);
  *place = masked ? g_utf8_make_valid (masked, -1) : NULL;
  self->is_bad_news = is_refusal;
  if (is_editing && !is_refusal)
    gtop_popup_close (&self->popup);
}

void gtop_dashboard_ask (GtopDashboard *self, const char *question, const char *warning,
                         const char *description) {
  const char *parts[] = { question, warning, description };
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++) {
    g_autofree char *masked = gtop_mask_secrets (parts[i]),
                    *line = g_strdelimit (g_utf8_make_valid (masked, -1), "\r\n\t", ' ');
    g_string_append_printf (text, "%s\n", line);
  }
  gtop_popup_open (&self->popup, GTOP_POPUP_RESTART, 0);
  self->popup.text = g_string_free (text, FALSE);
}

/* Returns what is left of @pane above it. */
static GtopPane draw_notice (const GtopDashboard *self, GtopPane pane) {
  if (!self->notice)
    return pane;
  int needed =
      gtop_pane_paragraph (gtop_pane_part (pane, 1, 0, pane.columns - 2, 0), GTOP_STYLE_TEXT, self->notice);
  int top = pane.rows - MIN (MIN (needed, MAX_NOTICE_ROWS), pane.rows);
  gtop_pane_paragraph (gtop_pane_part (pane, 1, top, pane.columns - 2, pane.rows),
                       self->is_bad_news ? GTOP_STYLE_BAD : GTOP_STYLE_TITLE, self->notice);
  return gtop_pane_part (pane, 0, 0, pane.columns, top);
}

static void draw_view (GtopDashboard *self, GtopPane pane, const GtopScene *scene, gboolean has_tabs) {
  g_auto (GtopListing) listing = gtop_dashboard_list (self, scene);
  gtop_view_at (self->view)->draw (&listing, gtop_pane_part (pane, 0, has_tabs, pane.columns, pane.rows));
  gtop_draw_tabs (gtop_pane_part (pane, 0, 0, pane.columns, has_tabs), self, &listing);
}

void gtop_dashboard_draw (GtopDashboard *self, GtopCanvas *canvas, const GtopScene *scene) {
  GtopPane screen = gtop_canvas_pane (canvas);
  const GtopElement *subject = gtop_dashboard_subject (self, scene->figures);
  gboolean is_typing = self->popup.kind > GTOP_POPUP_PROPERTY;
  int columns = screen.columns, body_rows = screen.rows - (screen.rows >= ROWS_FOR_KEY_BAR || is_typing);
  canvas->targets = g_array_set_size (self->targets, 0);
  /* The view keeps at least half of the rows. */
  int header_rows = gtop_draw_header (gtop_pane_part (screen, 0, 0, columns, body_rows / 2), scene,
                                      self->detail.is_open || gtop_view_at (self->view)->needs_room);
  GtopPane body =
      draw_notice (self, gtop_pane_part (screen, 0, header_rows, columns, body_rows - header_rows));
  if (subject)
    gtop_detail_draw (&self->detail, body, scene, subject);
  else if (self->detail.is_open)
    gtop_pane_printf (body, 1, 1, GTOP_STYLE_FAINT, "%s is not in the pipeline now; Esc goes back.",
                      self->element_path);
  else
    draw_view (self, body, scene, screen.rows >= ROWS_FOR_TABS);
  if (self->popup.kind)
    g_array_set_size (self->targets, 0);
  gtop_popup_draw (&self->popup, gtop_pane_part (screen, 0, 1, columns, body_rows - 1), scene,
                   &self->settings, subject);
  gtop_draw_key_bar (gtop_pane_row (screen, body_rows), self, scene);
  canvas->targets = NULL;
}
