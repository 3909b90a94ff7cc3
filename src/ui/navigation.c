#include "ui/navigation.h"

void gtop_keep_selection (GtopDashboard *self, const GtopListing *listing) {
  if (gtop_view_at (self->view)->keys_are_elements && listing->cursor->selected != self->element_id)
    gtop_dashboard_select (self, gtop_figures_element (listing->scene->figures, listing->cursor->selected));
}

void gtop_move_in_view (GtopDashboard *self, const GtopScene *scene, GtopAction action) {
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
  gtop_keep_selection (self, &listing);
}

void gtop_find_match (GtopDashboard *self, const GtopScene *scene, int direction, int skip) {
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
      gtop_keep_selection (self, &listing);
      return;
    }
  }
  gtop_refuse (self, "Nothing here matches the search.");
}

void gtop_show_view (GtopDashboard *self, int view) {
  self->view = (view + GTOP_N_VIEWS) % GTOP_N_VIEWS;
  self->detail.is_open = FALSE;
}

void gtop_open_details (GtopDashboard *self, const GtopScene *scene) {
  g_auto (GtopListing) listing = gtop_dashboard_list (self, scene);
  const GtopItem *item = gtop_listing_at (&listing, MAX (listing.selected, 0));
  if (!item || !item->element)
    return;
  gtop_dashboard_select (self, item->element);
  self->detail = (GtopDetail){ .is_open = TRUE, .property = -1 };
}

void gtop_walk (GtopDashboard *self, const GtopScene *scene, gboolean downstream, int index) {
  const GtopElement *subject = gtop_dashboard_subject (self, scene->figures);
  g_autoptr (GPtrArray) far = subject ? gtop_far_pads (subject, downstream) : g_ptr_array_new ();
  gtop_popup_close (&self->popup);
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

void gtop_go_back (GtopDashboard *self) {
  if (self->detail.is_open) {
    self->detail.is_open = FALSE;
  } else if (*self->filter) {
    *self->filter = '\0';
  } else {
    gtop_dashboard_select (self, NULL);
    self->cursors[self->view] = (GtopCursor){ 0 };
  }
}
