/* The queues, and under them what the selected one's level means and how it has moved. */
#include "ui/chart.h"
#include "ui/table.h"

#define PANEL_ROWS 8
#define FULL_PERCENT 80
#define EMPTY_PERCENT 10

static void list (GtopListing *listing) {
  const GtopSettings *settings = listing->settings;
  g_autoptr (GPtrArray) sorted = gtop_metric_sort (gtop_columns_sort (settings, gtop_queue_columns),
                                                   listing->scene->figures, settings->inverted);
  GTOP_EACH (GtopElement, element, sorted)
    if (element->entity->role == GTOP_ROLE_QUEUE || !isnan (gtop_read (element, "queue_buffers")))
      gtop_listing_add_element (listing, element, 0);
}

static char *neighbour (const GPtrArray *pads, const char *format) {
  const GtopPad *pad = gtop_busiest_pad (pads);
  return pad && pad->peer ? g_strdup_printf (format, pad->peer->element->label) : g_strdup ("");
}

static void draw_panel (GtopPane pane, const GtopScene *scene, const GtopElement *queue) {
  double fill = gtop_read (queue, "fill");
  gboolean leaks = (queue->entity->flags & GTOP_LEAKY) != 0;
  g_autofree char *writer = neighbour (queue->inputs, "%s → "), *reader = neighbour (queue->outputs, " → %s");
  g_autofree char *title = g_strconcat (writer, queue->label, reader, NULL);
  gtop_draw_heading (pane, title);
  gtop_pane_text (pane, 1, 1, GTOP_STYLE_TEXT,
                  isnan (fill)            ? "Its level against a limit is not known."
                  : fill >= FULL_PERCENT  ? (leaks ? "Full and leaky: it drops what its reader cannot take."
                                                   : "Full: its reader sets the pace, and its writer waits.")
                  : fill <= EMPTY_PERCENT ? "Near empty: its reader keeps up."
                                          : "Partly full: it evens out bursts, or is filling or draining.");
  gtop_draw_chart (gtop_pane_part (pane, 0, 2, pane.columns - 1, pane.rows), scene, queue, "fill", "Level");
}

static void draw (GtopListing *listing, GtopPane pane) {
  const GtopItem *item = gtop_listing_at (listing, MAX (listing->selected, 0));
  int panel_rows = item && pane.rows >= PANEL_ROWS + 5 ? PANEL_ROWS : 0;
  gtop_table_draw (listing, gtop_pane_part (pane, 0, 0, pane.columns, pane.rows - panel_rows),
                   gtop_queue_columns, gtop_metric_find ("fill"));
  if (panel_rows)
    draw_panel (gtop_pane_part (pane, 0, pane.rows - panel_rows, pane.columns, panel_rows), listing->scene,
                item->element);
  gtop_draw_emptiness (listing, pane, "This input shows no queues.");
}

const GtopView gtop_queues_view = { "Queues", .keys_are_elements = TRUE, .list = list,
                                    .matches = gtop_item_matches, .draw = draw };
