/* The journal. It follows the newest line until one is selected. */
#include "ui/view.h"

#define TOPIC_WIDTH 8

static const struct {
  const char *name;
  GtopStyle style;
} topics[] = {
  [GTOP_TOPIC_BUS] = { "bus", GTOP_STYLE_FAINT },
  [GTOP_TOPIC_PROBLEM] = { "problem", GTOP_STYLE_BAD },
  [GTOP_TOPIC_DROP] = { "drop", GTOP_STYLE_WARNING },
  [GTOP_TOPIC_VERDICT] = { "verdict", GTOP_STYLE_TITLE },
  [GTOP_TOPIC_PRINTED] = { "printed", GTOP_STYLE_TEXT },
  [GTOP_TOPIC_CHANGE] = { "change", GTOP_STYLE_HISTORY },
};

static void list (GtopListing *listing) {
  for (const GList *l = listing->scene->journal ? listing->scene->journal->lines.head : NULL; l; l = l->next)
    gtop_listing_add (listing, (GtopItem){ .key = ((const GtopLine *) l->data)->number, .data = l->data });
}

static gboolean matches (const GtopItem *item, const char *text) {
  const GtopLine *line = item->data;
  return gtop_text_matches (line->text, text) || gtop_text_matches (topics[line->topic].name, text);
}

static void write_lines (GtopPage *page, gpointer data) {
  const GtopListing *listing = data;
  int left = gtop_text_width (gtop_format_clock (listing->scene->figures->model->time_ns).text) + 2;
  const GtopItem *item;
  for (int i = 0; (item = gtop_listing_at (listing, i)); i++) {
    const GtopLine *line = item->data;
    int top = page->row;
    GtopPane margin = gtop_pane_part (page->pane, 0, top, left + TOPIC_WIDTH - 1, 1);
    g_autofree char *counted =
        line->count > 1 ? g_strdup_printf ("%s (%u times)", line->text, line->count) : NULL;
    if (gtop_pane_is_visible (margin)) {
      gtop_pane_text (margin, 1, 0, GTOP_STYLE_FAINT, gtop_format_clock (line->time_ns).text);
      gtop_pane_text (margin, left, 0, topics[line->topic].style, topics[line->topic].name);
    }
    gtop_page_text (page, left + TOPIC_WIDTH, GTOP_STYLE_TEXT, counted ? counted : line->text);
    gtop_page_item (page, top, i, i == listing->selected);
    if (i == listing->selected)
      gtop_pane_restyle (margin, GTOP_STYLE_SELECTED);
  }
}

static void draw (GtopListing *listing, GtopPane pane) {
  if (listing->selected < 0)
    listing->cursor->first_row = G_MAXINT;
  listing->cursor->page_items = pane.rows * 2 / 3; /* some lines take several rows */
  gtop_page_show (pane, &listing->cursor->first_row, write_lines, listing);
  gtop_draw_emptiness (listing, pane, "Nothing has happened yet.");
}

const GtopView gtop_log_view = { "Log", .starts_at_end = TRUE, .list = list, .matches = matches,
                                 .draw = draw };
