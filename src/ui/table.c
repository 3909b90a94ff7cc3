#include "ui/table.h"

#include "ui/widgets.h"

#define LEAST_NAME_WIDTH 13
#define MAX_NAME_WIDTH 40
#define LEAST_BAR_WIDTH 5
#define MAX_BAR_WIDTH 10
#define GAUGE_WIDTH 4
#define LEAST_HISTORY_WIDTH 7
#define MAX_HISTORY_WIDTH 30

typedef struct {
  const char *key;
  int width;
  int rank;            /* the lowest are kept on a narrow screen */
  gboolean occasional; /* shown only where some element has a value above zero */
} ColumnSpec;

static const ColumnSpec specs[] = {
  { "thread", 6, 6, FALSE },
  { "busy", LEAST_BAR_WIDTH + 5, 0, FALSE },
  { "cpu", 4, 3, FALSE },
  { "app", 4, 9, TRUE },
  { "mean", 7, 1, FALSE },
  { "p50", 7, 13, FALSE },
  { "p95", 7, 15, FALSE },
  { "p99", 7, 8, FALSE },
  { "max", 7, 12, FALSE },
  { "max_fps", 6, 10, FALSE },
  { "fps", 9, 2, FALSE },
  { "bytes_per_s", 8, 14, FALSE },
  { "latency", 8, 11, FALSE },
  { "in_flight", 9, 9, TRUE },
  { "dropped", 6, 5, TRUE },
  { "packets_lost", 5, 9, TRUE },
  { "packets_late", 5, 9, TRUE },
  { "age", 7, 16, FALSE },
  { "fill", GAUGE_WIDTH + 5, 4, TRUE },
};
#define N_SPECS ((int) G_N_ELEMENTS (specs))
#define HISTORY_RANK 4
#define LAST_RANK 16

typedef struct {
  const GtopMetric *metric; /* NULL for the history */
  int width;
} Column;

typedef struct {
  Column at[N_SPECS + 3];
  int count;
} Columns;

static gboolean has_values (const ColumnSpec *spec, const GPtrArray *rows) {
  const GtopMetric *metric = gtop_metric_find (spec->key);
  GTOP_EACH (GtopElement, element, rows)
    if (gtop_metric_read (metric, element) >= (g_str_equal (spec->key, "fill") ? 0 : 0.5))
      return TRUE;
  return FALSE;
}

/* With several sources, the age of each one's last buffer shows which has died. */
static int rank_of (const ColumnSpec *spec, const GPtrArray *rows) {
  guint live_sources = 0;
  if (g_str_equal (spec->key, "age"))
    GTOP_EACH (GtopElement, element, rows)
      live_sources += element->entity->role == GTOP_ROLE_SOURCE && (element->entity->flags & GTOP_LIVE);
  return live_sources > 1 ? 5 : spec->rank;
}

static int spec_of (const GtopMetric *metric) {
  for (int i = 0; i < N_SPECS; i++)
    if (g_str_equal (specs[i].key, metric->key))
      return i;
  return -1;
}

static int take (int *spare, int wanted) {
  int taken = CLAMP (wanted, 0, MAX (*spare, 0));
  *spare -= taken;
  return taken;
}

/* A sorted column has its arrow after its title. */
static int width_of (const GtopTable *self, const GtopMetric *metric, int width) {
  return MAX (width, gtop_text_width (metric->title) + (metric == self->sort));
}

static Columns choose_columns (const GtopTable *self, const GPtrArray *rows, int total_width) {
  int longest_name = gtop_text_width ("ELEMENT") + 1, sorted = spec_of (self->sort), widths[N_SPECS] = { 0 },
      history_width = 0;
  GTOP_EACH (GtopElement, element, rows) {
    int width = gtop_text_width (element->label);
    longest_name = MAX (longest_name, MIN (width, MAX_NAME_WIDTH));
  }
  int spare = total_width - 1,
      name_width = take (&spare, MIN (longest_name, MAX (LEAST_NAME_WIDTH, total_width / 5)));
  int extra_width = sorted < 0 && self->sort->read ? width_of (self, self->sort, 8) : 0;
  spare -= extra_width ? extra_width + 1 : 0;
  for (int rank = -1; rank <= LAST_RANK; rank++) {
    for (int i = 0; i < N_SPECS; i++) {
      int width = width_of (self, gtop_metric_find (specs[i].key), specs[i].width);
      gboolean is_due = i == sorted ? rank == -1
                                    : rank_of (&specs[i], rows) == rank &&
                                          (!specs[i].occasional || has_values (&specs[i], rows));
      if (is_due && width < spare)
        widths[i] = take (&spare, width + 1) - 1;
    }
    if (rank == HISTORY_RANK && LEAST_HISTORY_WIDTH < spare)
      history_width = take (&spare, LEAST_HISTORY_WIDTH + 1) - 1;
    if (rank == 10) { /* the rest are not worth a cut name or a short bar */
      name_width += take (&spare, longest_name - name_width);
      int *busy = &widths[spec_of (gtop_metric_find ("busy"))];
      *busy += *busy ? take (&spare, MAX_BAR_WIDTH - LEAST_BAR_WIDTH) : 0;
    }
  }
  Columns columns = { .at = { { gtop_metric_find ("name"), name_width } }, .count = 1 };
  if (extra_width)
    columns.at[columns.count++] = (Column){ self->sort, extra_width };
  for (int i = 0; i < N_SPECS; i++)
    if (widths[i])
      columns.at[columns.count++] = (Column){ gtop_metric_find (specs[i].key), widths[i] };
  if (history_width)
    columns.at[columns.count++] =
        (Column){ NULL, history_width + take (&spare, MAX_HISTORY_WIDTH - history_width) };
  return columns;
}

static gboolean is_picture (const GtopMetric *metric) {
  return g_str_equal (metric->key, "busy") || g_str_equal (metric->key, "fill");
}

static void draw_heading (const GtopTable *self, GtopPane pane, const GtopMetric *metric) {
  gboolean is_sorted = metric == self->sort;
  const char *arrow = !is_sorted ? "" : (metric->unit == GTOP_UNIT_TEXT) != self->inverted ? "▲" : "▼";
  g_autofree char *title = g_strconcat (metric ? metric->title : "HISTORY", arrow, NULL);
  GtopStyle style = is_sorted ? GTOP_STYLE_SORTED : GTOP_STYLE_HEADING;
  gtop_pane_fill (pane, style);
  if (!metric || !metric->read || is_picture (metric))
    gtop_pane_text (pane, 0, 0, style, title);
  else
    gtop_pane_text_right (pane, 0, style, title);
}

/* The end of a path, or of a numbered name, is what tells it from the others. */
static void draw_name (GtopPane pane, GtopStyle style, const char *name) {
  if (gtop_text_width (name) <= pane.columns) {
    gtop_pane_text (pane, 0, 0, style, name);
    return;
  }
  int head = pane.columns / 2;
  const char *tail = name;
  while (*tail && gtop_text_width (tail) > pane.columns - head)
    tail = g_utf8_next_char (tail);
  gtop_pane_text (gtop_pane_part (pane, 0, 0, head, 1), 0, 0, style, name);
  gtop_pane_text (pane, head, 0, style, tail);
}

static void draw_cell (const GtopTable *self, GtopPane pane, const GtopScene *scene,
                       const GtopElement *element, const GtopMetric *metric, GtopStyle style) {
  if (!metric) {
    gtop_draw_sparkline (pane, scene->history, element,
                         gtop_history_keeps (self->sort) ? self->sort : gtop_metric_find ("busy"));
    return;
  }
  g_autofree char *text = gtop_metric_format (metric, element);
  double value = gtop_metric_read (metric, element);
  GtopPane picture = gtop_pane_part (pane, 0, 0, pane.columns - 5, 1);
  if (!metric->read) {
    draw_name (pane, style, text);
    return;
  }
  if (g_str_equal (metric->key, "busy"))
    gtop_draw_busy_bar (picture, element);
  if (g_str_equal (metric->key, "fill"))
    gtop_draw_gauge (picture, value);
  if (!g_str_equal (metric->key, "fill") || !isnan (value) || element->entity->role == GTOP_ROLE_QUEUE)
    gtop_pane_text_right (pane, 0, isnan (value) ? GTOP_STYLE_FAINT : style, text);
}

/* With no @element, the headings. */
static void draw_row (const GtopTable *self, GtopPane pane, const GtopScene *scene, const Columns *columns,
                      const GtopElement *element) {
  gboolean is_blamed = element && gtop_verdicts_blame (scene->verdicts, element->entity->id);
  GtopStyle style = is_blamed                                                 ? GTOP_STYLE_WARNING
                    : element && element->entry->gone_at && !scene->has_ended ? GTOP_STYLE_FAINT
                                                                              : GTOP_STYLE_TEXT;
  gtop_pane_fill (pane, element ? GTOP_STYLE_TEXT : GTOP_STYLE_HEADING);
  if (is_blamed)
    gtop_pane_put (pane, 0, 0, style, U'▶');
  for (int i = 0, left = 1; i < columns->count; left += columns->at[i++].width + 1) {
    GtopPane cell = gtop_pane_part (pane, left, 0, columns->at[i].width, 1);
    if (element)
      draw_cell (self, cell, scene, element, columns->at[i].metric, style);
    else
      draw_heading (self, cell, columns->at[i].metric);
  }
  if (element && element->entity->id == self->selected_id)
    gtop_pane_restyle (gtop_pane_part (pane, 0, 0, columns->at[0].width + 1, 1), GTOP_STYLE_SELECTED);
}

/* Returns -1 where nothing is selected, or its element has gone. */
static int selected_row (const GtopTable *self, const GPtrArray *rows) {
  for (guint i = 0; i < rows->len; i++)
    if (((const GtopElement *) rows->pdata[i])->entity->id == self->selected_id)
      return (int) i;
  return -1;
}

void gtop_table_draw (GtopTable *self, GtopPane pane, const GtopScene *scene) {
  g_autoptr (GPtrArray) rows = gtop_metric_sort (self->sort, scene->figures, self->inverted);
  Columns columns = choose_columns (self, rows, pane.columns);
  int n_rows = (int) rows->len, selected = selected_row (self, rows);
  self->page_rows = MAX (pane.rows - 1, 1);
  if (selected >= 0)
    self->first_row = CLAMP (self->first_row, selected - self->page_rows + 1, selected);
  self->first_row = CLAMP (self->first_row, 0, MAX (n_rows - self->page_rows, 0));
  draw_row (self, gtop_pane_part (pane, 0, 0, pane.columns, 1), scene, &columns, NULL);
  for (int row = 1; row < pane.rows && self->first_row + row <= n_rows; row++)
    draw_row (self, gtop_pane_part (pane, 0, row, pane.columns, 1), scene, &columns,
              rows->pdata[self->first_row + row - 1]);
}

void gtop_table_move (GtopTable *self, const GtopScene *scene, int rows_down) {
  g_autoptr (GPtrArray) rows = gtop_metric_sort (self->sort, scene->figures, self->inverted);
  if (rows->len == 0)
    return;
  int from = selected_row (self, rows),
      to = (from < 0 ? self->first_row - (rows_down == 1) : from) + rows_down;
  self->selected_id = ((const GtopElement *) rows->pdata[CLAMP (to, 0, (int) rows->len - 1)])->entity->id;
}

void gtop_table_sort_by_neighbour (GtopTable *self, int direction) {
  /* The name comes before the first of the specs. */
  int position = (spec_of (self->sort) + 1 + direction + N_SPECS + 1) % (N_SPECS + 1);
  self->sort = gtop_metric_find (position == 0 ? "name" : specs[position - 1].key);
}
