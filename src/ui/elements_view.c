/* The elements, as a flat list or as a tree of bins. */
#include "ui/table.h"

static void add_branch (GtopListing *listing, GHashTable *children, const GtopElement *bin, int depth) {
  const GPtrArray *members = g_hash_table_lookup (children, bin);
  if (!members || (bin && g_hash_table_contains (listing->folded, bin->path)))
    return;
  GTOP_EACH (GtopElement, element, members) {
    gtop_listing_add_element (listing, element, depth);
    if (depth < GTOP_MAX_NESTING)
      add_branch (listing, children, element, depth + 1);
  }
}

/* Among its neighbours, a bin has the place of the first of its elements. */
static void list_tree (GtopListing *listing, const GPtrArray *sorted) {
  g_autoptr (GHashTable) children =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) placed = g_hash_table_new (NULL, NULL);
  GTOP_EACH (GtopElement, row, sorted)
    for (GtopElement *element = row; element && g_hash_table_add (placed, element); element = element->bin) {
      GPtrArray *members = g_hash_table_lookup (children, element->bin);
      if (!members)
        g_hash_table_insert (children, element->bin, members = g_ptr_array_new ());
      g_ptr_array_add (members, element);
    }
  add_branch (listing, children, NULL, 1);
}

static void list (GtopListing *listing) {
  const GtopSettings *settings = listing->settings;
  g_autoptr (GPtrArray) sorted =
      gtop_metric_sort (settings->sort, listing->scene->figures, settings->inverted);
  if (settings->as_tree && !*listing->filter) {
    list_tree (listing, sorted);
    return;
  }
  GTOP_EACH (GtopElement, element, sorted)
    gtop_listing_add_element (listing, element, 0);
}

static void draw (GtopListing *listing, GtopPane pane) {
  const GtopMetric *sort = listing->settings->sort;
  gtop_table_draw (listing, pane, gtop_element_columns,
                   gtop_history_keeps (sort) ? sort : gtop_metric_find ("busy"));
  gtop_draw_emptiness (listing, pane, "");
}

/* Left folds a bin, or else goes to the bin around the selection. */
static void act (GtopListing *listing, GtopAction action) {
  const GtopItem *item = gtop_listing_at (listing, listing->selected);
  if (!item || item->depth == 0)
    return;
  const GtopElement *element = item->element;
  gboolean is_open =
      element->entity->role == GTOP_ROLE_BIN && !g_hash_table_contains (listing->folded, element->path);
  if (is_open && action != GTOP_ACTION_RIGHT)
    g_hash_table_add (listing->folded, g_strdup (element->path));
  else if (action != GTOP_ACTION_LEFT)
    g_hash_table_remove (listing->folded, element->path);
  else if (element->bin)
    listing->cursor->selected = element->bin->entity->id;
}

const GtopView gtop_elements_view = { "Elements",   .keys_are_elements = TRUE,
                                      .list = list, .matches = gtop_item_matches,
                                      .draw = draw, .act = act };
