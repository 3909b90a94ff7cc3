#include "ui/chart.h"

#include "ui/page.h"

#define LABEL_WIDTH 8

static GtopPane plot_of (GtopPane pane) {
  return gtop_pane_part (pane, LABEL_WIDTH + 2, 1, pane.columns, pane.rows - 2);
}

/* The first of 1, 2, 5, 10 and so on that holds all @values. */
static double round_top (const double *values, int count) {
  double peak = 0;
  for (int i = 0; i < count; i++)
    peak = fmax (peak, values[i]);
  if (!(peak > 0))
    return 1;
  double decade = pow (10, floor (log10 (peak))), digit = peak / decade / 1.001;
  return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void draw_columns (GtopPane plot, const double *values, double top) {
  static const gunichar eighths[] = U" ▁▂▃▄▅▆▇█";
  for (int column = 0; column < plot.columns; column++) {
    /* Zero is a sliver, and so differs from not measured. */
    int height = isnan (values[column])
                     ? 0
                     : (int) fmax (nearbyint (fmin (values[column] / top, 1) * 8 * plot.rows), 1);
    for (int row = plot.rows - 1; height > 0; row--, height -= 8)
      gtop_pane_put (plot, column, row, GTOP_STYLE_HISTORY, eighths[MIN (height, 8)]);
  }
}

static void draw_axes (GtopPane pane, const char *top, const char *left, const char *right) {
  GtopPane labels = gtop_pane_part (pane, 1, 0, LABEL_WIDTH, pane.rows),
           axis = gtop_pane_part (pane, LABEL_WIDTH + 2, pane.rows - 1, pane.columns, 1);
  gtop_pane_text_right (labels, 1, GTOP_STYLE_FAINT, top);
  gtop_pane_text_right (labels, pane.rows - 1, GTOP_STYLE_FAINT, "0");
  for (int row = 1; row < pane.rows; row++)
    gtop_pane_put (pane, LABEL_WIDTH + 1, row, GTOP_STYLE_FAINT,
                   row == pane.rows - 1 ? U'└'
                   : row == 1           ? U'┤'
                                        : U'│');
  for (int column = gtop_pane_printf (axis, 0, 0, GTOP_STYLE_FAINT, " %s ", left);
       column < axis.columns - gtop_text_width (right) - 1; column++)
    gtop_pane_put (axis, column, 0, GTOP_STYLE_FAINT, U'─');
  gtop_pane_text_right (axis, 0, GTOP_STYLE_FAINT, right);
}

/* A metric of an element or, with no element, a track of a device. */
typedef struct {
  guint32 id;
  GtopUnit unit;
  const GtopElement *element;
  const GtopMetric *metric;
  GtopTrack track;
} Series;

static GtopText format_as (const Series *series, double value, gboolean brief) {
  const GtopElement *element = series->element;
  if (series->unit == GTOP_UNIT_BYTES)
    return gtop_format_bytes (value);
  if (series->unit == GTOP_UNIT_RATE)
    return gtop_format_rate (value, gtop_pad_counts (gtop_busiest_pad (gtop_element_rated_pads (element))),
                             brief);
  return series->unit == GTOP_UNIT_NS ? gtop_format_time (value) : gtop_format_percent (value);
}

static void mark_changes (GtopPane plot, const GPtrArray *changes, guint64 start, guint64 end) {
  GTOP_EACH (GtopChange, change, changes) {
    if (change->time_ns < start || change->time_ns > end || end == start)
      continue;
    int column = MIN ((int) ((change->time_ns - start) * plot.columns / (end - start)), plot.columns - 1);
    GtopText number = gtop_format_count (change->number);
    for (int row = 1; row < plot.rows; row++)
      gtop_pane_put (plot, column, row, GTOP_STYLE_WARNING, U'┊');
    gtop_pane_text (plot, MIN (column, plot.columns - gtop_text_width (number.text)), 0, GTOP_STYLE_WARNING,
                    number.text);
  }
}

static void draw_series (GtopPane pane, const GtopScene *scene, const Series *series, const char *title,
                         double latest) {
  GtopPane plot = plot_of (pane);
  if (!gtop_pane_is_visible (pane))
    return;
  guint64 start = gtop_history_time (scene->history, scene->figures->scope == GTOP_SCOPE_RUN
                                                         ? G_MAXINT
                                                         : MIN (plot.columns, GTOP_HISTORY_POINTS));
  guint64 end = gtop_history_time (scene->history, 0);
  g_autofree double *values = g_new (double, plot.columns + 1);
  gboolean has_values = FALSE;
  for (int i = 0; i < plot.columns; i++) {
    guint64 from = start + (end - start) * i / plot.columns,
            to = start + (end - start) * (i + 1) / plot.columns;
    values[i] = series->element
                    ? gtop_history_mean (scene->history, series->id, series->metric, from, to)
                    : gtop_history_device_mean (scene->history, series->id, series->track, from, to);
    has_values |= !isnan (values[i]);
  }
  g_autofree char *heading = g_strdup_printf ("%s  %s", title, format_as (series, latest, FALSE).text);
  gtop_draw_heading (pane, heading);
  if (!has_values) {
    gtop_pane_text (pane, 1, 1, GTOP_STYLE_FAINT, "Not measured.");
    return;
  }
  double top = series->unit == GTOP_UNIT_PERCENT ? 100 : round_top (values, plot.columns);
  draw_columns (plot, values, top);
  draw_axes (pane, format_as (series, top, TRUE).text, gtop_format_clock (start).text,
             gtop_format_clock (end).text);
  if (scene->changes)
    mark_changes (plot, scene->changes, start, end);
}

void gtop_draw_chart (GtopPane pane, const GtopScene *scene, const GtopElement *element, const char *key,
                      const char *title) {
  const GtopMetric *metric = gtop_metric_find (key);
  Series series = { element->entity->id, metric->unit, .element = element, .metric = metric };
  draw_series (pane, scene, &series, title, gtop_metric_read (metric, element));
}

void gtop_draw_device_chart (GtopPane pane, const GtopScene *scene, guint32 id, GtopTrack track,
                             const char *title, double latest) {
  Series series = { id, track == GTOP_TRACK_MEMORY ? GTOP_UNIT_BYTES : GTOP_UNIT_PERCENT, .track = track };
  draw_series (pane, scene, &series, title, latest);
}

void gtop_draw_histogram (GtopPane pane, const GtopHistogram *histogram, const char *title) {
  GtopPane plot = plot_of (pane);
  gtop_draw_heading (pane, title);
  if (histogram->n_bins == 0 || histogram->count == 0 || plot.columns == 0) {
    gtop_pane_text (pane, 1, 1, GTOP_STYLE_FAINT, "Not measured.");
    return;
  }
  /* A whole number of buckets to a column, or some columns would look fuller than they are. */
  int lowest = histogram->bins[0].bucket, used = histogram->bins[histogram->n_bins - 1].bucket - lowest + 1;
  int per_column = (used + plot.columns - 1) / plot.columns, span = per_column * plot.columns;
  int first = MAX (lowest - (span - used) / 2, 0);
  g_autofree double *shares = g_new (double, plot.columns);
  for (int i = 0; i < plot.columns; i++)
    shares[i] = NAN;
  for (guint i = 0; i < histogram->n_bins; i++) {
    double *share = &shares[(histogram->bins[i].bucket - first) / per_column];
    *share = fmax (*share, 0) + 100.0 * (double) histogram->bins[i].count / (double) histogram->count;
  }
  double top = round_top (shares, plot.columns);
  draw_columns (plot, shares, top);
  draw_axes (pane, gtop_format_percent (top).text, gtop_format_time ((double) gtop_bucket_floor (first)).text,
             gtop_format_time ((double) gtop_bucket_floor (MIN (first + span, (int) GTOP_BUCKETS - 1))).text);
}
