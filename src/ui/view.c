#include "ui/view.h"

#include <string.h>

const GtopView *gtop_view_at (GtopPlace place) {
  static const GtopView *const views[GTOP_N_VIEWS] = { &gtop_elements_view, &gtop_graph_view,
                                                       &gtop_threads_view,  &gtop_queues_view,
                                                       &gtop_advice_view,   &gtop_log_view,
                                                       &gtop_late_view };
  return views[place];
}

void gtop_listing_fill (GtopListing *self, const GtopView *view) {
  self->items = g_array_new (FALSE, FALSE, sizeof (GtopItem));
  self->selected = -1;
  view->list (self);
  int kept = 0;
  for (guint i = 0; i < self->items->len; i++) {
    GtopItem item = g_array_index (self->items, GtopItem, i);
    if (*self->filter && !view->shows_all && !view->matches (&item, self->filter))
      continue;
    if (item.key == self->cursor->selected)
      self->selected = kept;
    g_array_index (self->items, GtopItem, kept++) = item;
  }
  g_array_set_size (self->items, kept);
}

void gtop_listing_clear (GtopListing *self) {
  g_clear_pointer (&self->items, g_array_unref);
}

void gtop_listing_add (GtopListing *self, GtopItem item) {
  g_array_append_val (self->items, item);
}

void gtop_listing_add_element (GtopListing *self, const GtopElement *element, int depth) {
  gtop_listing_add (self, (GtopItem){ element->entity->id, element, NULL, depth });
}

const GtopItem *gtop_listing_at (const GtopListing *self, int index) {
  return index >= 0 && index < (int) self->items->len ? &g_array_index (self->items, GtopItem, index) : NULL;
}

void gtop_listing_select (GtopListing *self, int index) {
  if (self->items->len == 0)
    return;
  self->selected = CLAMP (index, 0, (int) self->items->len - 1);
  self->cursor->selected = g_array_index (self->items, GtopItem, self->selected).key;
}

gboolean gtop_text_matches (const char *text, const char *part) {
  if (g_str_is_ascii (part))
    return strcasestr (text, part) != NULL;
  g_autofree char *folded_text = g_utf8_casefold (text, -1), *folded_part = g_utf8_casefold (part, -1);
  return strstr (folded_text, folded_part) != NULL;
}

gboolean gtop_element_matches (const GtopElement *element, const char *text) {
  const char *below = strchr (text, '/') ? NULL : strchr (element->path, '/');
  return gtop_text_matches (below ? below : element->path, text) ||
         (element->entity->type && gtop_text_matches (element->entity->type, text));
}

gboolean gtop_item_matches (const GtopItem *item, const char *text) {
  return item->element && gtop_element_matches (item->element, text);
}

gboolean gtop_is_blamed (const GtopScene *scene, const GtopElement *element) {
  return gtop_verdicts_blame (scene->verdicts, element->entity->id);
}

void gtop_draw_emptiness (const GtopListing *listing, GtopPane pane, const char *reason) {
  if (listing->items->len == 0)
    gtop_pane_paragraph (gtop_pane_part (pane, 1, 1, pane.columns - 2, pane.rows), GTOP_STYLE_FAINT,
                         *listing->filter ? "Nothing matches the filter; Esc clears it." : reason);
}
