#include "ui/table.h"

#include "ui/widgets.h"

typedef struct {
  const GtopListing *listing;
  GtopColumns columns;
  const GtopMetric *sort, *history;
} Table;

static gboolean is_picture (const GtopMetric *metric) {
  return g_str_equal (metric->key, "busy") || g_str_equal (metric->key, "fill");
}

static void draw_heading (const Table *self, GtopPane pane, const GtopMetric *metric) {
  gboolean is_sorted = metric && metric == self->sort;
  const char *arrow = !is_sorted                                                              ? ""
                      : (metric->unit == GTOP_UNIT_TEXT) != self->listing->settings->inverted ? "▲"
                                                                                              : "▼";
  g_autofree char *title = g_strconcat (metric ? metric->title : "HISTORY", arrow, NULL);
  GtopStyle style = is_sorted ? GTOP_STYLE_SORTED : GTOP_STYLE_HEADING;
  gtop_pane_fill (pane, style);
  if (!metric || !metric->read || is_picture (metric))
    gtop_pane_text (pane, 0, 0, style, title);
  else
    gtop_pane_text_right (pane, 0, style, title);
  if (metric)
    gtop_pane_set_target (pane, GTOP_TARGET_SORT, (int) (metric - gtop_metrics));
}

static gboolean is_branch (const GtopItem *item) {
  return item->depth > 0 && item->element->entity->role == GTOP_ROLE_BIN;
}

static gboolean is_folded (const GtopListing *listing, const GtopItem *item) {
  return is_branch (item) && g_hash_table_contains (listing->folded, item->element->path);
}

static gboolean is_inside (const GtopElement *element, const GtopElement *bin) {
  for (guint depth = 0; element && element != bin && depth < GTOP_MAX_NESTING; depth++)
    element = element->bin;
  return element == bin;
}

/* A folded bin answers for what it hides. */
static gboolean is_marked (const GtopListing *listing, const GtopItem *item) {
  if (is_folded (listing, item))
    GTOP_EACH (GtopVerdict, verdict, listing->scene->verdicts)
      if (is_inside (gtop_figures_element (listing->scene->figures, verdict->element_id), item->element))
        return TRUE;
  return gtop_is_blamed (listing->scene, item->element);
}

static void draw_name (const GtopListing *listing, GtopPane pane, const GtopItem *item, GtopStyle style) {
  int indent = MIN (item->depth * GTOP_TREE_INDENT, pane.columns / 2);
  if (is_branch (item))
    gtop_pane_put (pane, indent - GTOP_TREE_INDENT, 0, GTOP_STYLE_TITLE,
                   is_folded (listing, item) ? U'▸' : U'▾');
  gtop_pane_name (gtop_pane_part (pane, indent, 0, pane.columns, 1), style,
                  item->depth > 0 ? item->element->entity->name : item->element->label);
}

/* Of a bin's figures, only CPU and drops mean something as a sum. */
static void draw_total (GtopPane pane, const GtopElement *bin, const GtopMetric *metric, GtopStyle style) {
  gboolean is_cpu = g_str_equal (metric->key, "cpu");
  double total = NAN;
  if (!is_cpu && !g_str_equal (metric->key, "dropped"))
    return;
  GTOP_EACH (GtopElement, element, bin->figures->rows) {
    double value = is_inside (element, bin) ? gtop_metric_read (metric, element) : NAN;
    total = isnan (total) ? value : isnan (value) ? total : total + value;
  }
  gtop_pane_text_right (pane, 0, style,
                        (is_cpu ? gtop_format_percent (total) : gtop_format_count (total)).text);
}

static void draw_value (GtopPane pane, const GtopElement *element, const GtopMetric *metric,
                        GtopStyle style) {
  GtopText shown = gtop_metric_text (metric, element);
  const char *text = shown.text;
  double value = gtop_metric_read (metric, element);
  GtopPane picture = gtop_pane_part (pane, 0, 0, pane.columns - 5, 1);
  if (g_str_equal (metric->key, "busy"))
    gtop_draw_busy_bar (picture, element);
  if (g_str_equal (metric->key, "fill"))
    gtop_draw_gauge (picture, value);
  if (!g_str_equal (metric->key, "fill") || !isnan (value) || element->entity->role == GTOP_ROLE_QUEUE)
    gtop_pane_text_right (pane, 0, g_str_equal (text, "-") ? GTOP_STYLE_FAINT : style, text);
}

static void draw_row (const Table *self, GtopPane pane, int index) {
  const GtopScene *scene = self->listing->scene;
  const GtopItem *item = gtop_listing_at (self->listing, index);
  gboolean is_blamed = is_marked (self->listing, item);
  GtopStyle style = is_blamed                                ? GTOP_STYLE_WARNING
                    : gtop_is_removed (scene, item->element) ? GTOP_STYLE_FAINT
                    : is_branch (item)                       ? GTOP_STYLE_STRONG
                                                             : GTOP_STYLE_TEXT;
  if (is_blamed)
    gtop_pane_put (pane, 0, 0, style, U'▶');
  for (int i = 0, left = 1; i < self->columns.count; left += self->columns.at[i++].width + 1) {
    const GtopMetric *metric = self->columns.at[i].metric;
    GtopPane cell = gtop_pane_part (pane, left, 0, self->columns.at[i].width, 1);
    if (!metric)
      gtop_draw_sparkline (cell, scene->history, item->element, self->history);
    else if (!metric->read)
      draw_name (self->listing, cell, item, style);
    else if (is_branch (item))
      draw_total (cell, item->element, metric, style);
    else
      draw_value (cell, item->element, metric, style);
  }
  gtop_pane_set_target (pane, GTOP_TARGET_ROW, index);
  if (index == self->listing->selected)
    gtop_pane_restyle (gtop_pane_part (pane, 0, 0, self->columns.at[0].width + 1, 1), GTOP_STYLE_SELECTED);
}

void gtop_table_draw (GtopListing *listing, GtopPane pane, const GtopColumnSpec *specs,
                      const GtopMetric *history) {
  Table self = { listing, gtop_columns_choose (listing, specs, pane.columns),
                 gtop_columns_sort (listing->settings, specs), history };
  GtopCursor *cursor = listing->cursor;
  int n_rows = (int) listing->items->len;
  cursor->page_items = MAX (pane.rows - 1, 1);
  if (listing->selected >= 0)
    cursor->first_row =
        CLAMP (cursor->first_row, listing->selected - cursor->page_items + 1, listing->selected);
  cursor->first_row = CLAMP (cursor->first_row, 0, MAX (n_rows - cursor->page_items, 0));
  gtop_pane_fill (gtop_pane_row (pane, 0), GTOP_STYLE_HEADING);
  for (int i = 0, left = 1; i < self.columns.count; left += self.columns.at[i++].width + 1)
    draw_heading (&self, gtop_pane_part (pane, left, 0, self.columns.at[i].width, 1),
                  self.columns.at[i].metric);
  for (int row = 1; row < pane.rows && cursor->first_row + row <= n_rows; row++)
    draw_row (&self, gtop_pane_row (pane, row), cursor->first_row + row - 1);
}
