/* The details' account of an element's time: now, in its spans, and as it has moved. */
#include "model/spans.h"
#include "ui/chart.h"
#include "ui/detail_parts.h"
#include "ui/device_panes.h"
#include "ui/widgets.h"

#define TIME_ROWS (1 + GTOP_N_STATES)
#define PERCENTILE_ROWS 2

/* "title value" for each of @keys; with @if_any, only for those above zero. */
static void append_figures (GString *text, const GtopElement *element, const char *keys, gboolean if_any) {
  g_auto (GStrv) list = g_strsplit (keys, " ", -1);
  for (char **key = list; *key; key++) {
    const GtopMetric *metric = gtop_metric_find (*key);
    g_autofree char *value = gtop_metric_format (metric, element),
                    *title = g_ascii_strdown (metric->title, -1);
    if (!if_any || gtop_metric_read (metric, element) > 0)
      g_string_append_printf (text, "%s%s %s", text->len ? "  " : "", title, value);
  }
}

static void draw_proctime (GtopPane pane, const GtopElement *element) {
  static const char *const rows[PERCENTILE_ROWS] = { "p50 p95", "p99 max" };
  g_autofree char *title =
      g_strdup_printf ("Proctime of %s buffers", gtop_format_count (gtop_read (element, "count")).text);
  gtop_draw_histogram (gtop_pane_part (pane, 0, 0, pane.columns, pane.rows - PERCENTILE_ROWS),
                       gtop_element_durations (element, GTOP_PROCTIME),
                       element->counters.proctime.count ? title : "Proctime");
  for (int i = 0; i < PERCENTILE_ROWS && element->counters.proctime.count; i++) {
    g_autoptr (GString) text = g_string_new (NULL);
    append_figures (text, element, rows[i], FALSE);
    gtop_pane_text (pane, 1, pane.rows - PERCENTILE_ROWS + i, GTOP_STYLE_TEXT, text->str);
  }
}

static void draw_times (GtopPane pane, const GtopElement *element) {
  static const char *const keys[GTOP_N_STATES] = { "on_cpu",  "wait",    "runnable", "clock",
                                                   "blocked", "starved", "paused" };
  gtop_draw_heading (pane, "Where its time goes");
  for (GtopField state = 0; state < GTOP_N_STATES; state++) {
    double percent = gtop_read (element, keys[state]);
    GtopPane row = gtop_pane_row (pane, 1 + (int) state);
    int column = gtop_pane_printf (row, 1, 0, percent >= 0.5 ? GTOP_STYLE_TEXT : GTOP_STYLE_FAINT,
                                   "%-8s %4s ", gtop_state_name (state), gtop_format_percent (percent).text);
    gtop_draw_state_bar (gtop_pane_part (row, column, 0, row.columns, 1), state, percent);
  }
}

void gtop_write_times (GtopPage *page, const GtopElement *element) {
  g_autoptr (GString) figures = g_string_new (NULL);
  append_figures (figures, element, "cpu mean cpu_per_buffer max_fps dropped", FALSE);
  append_figures (figures, element, "app in_flight queue_buffers queue_time packets_lost packets_late", TRUE);
  g_auto (GStrv) each = g_strsplit (figures->str, "  ", -1);
  gtop_page_text (page, 1, GTOP_STYLE_TEXT, element->path);
  int column = 1 + gtop_text_width (element->path);
  for (char **figure = each; *figure; figure++) { /* none is broken over two lines */
    gboolean fits = column + 2 + gtop_text_width (*figure) <= page->pane.columns;
    page->row += !fits;
    column = gtop_pane_text (page->pane, fits ? column + 2 : 1, page->row - 1, GTOP_STYLE_TEXT, *figure);
  }
  gtop_write_copies (page, element);
  draw_proctime (gtop_page_panel (page, 0, 2, TIME_ROWS), element);
  draw_times (gtop_page_panel (page, 1, 2, TIME_ROWS), element);
}

void gtop_write_spans (GtopPage *page, const GtopElement *element) {
  const GPtrArray *spans = gtop_figures_spans (element->figures, element);
  g_auto (GStrv) lines = spans ? gtop_spans_table (spans) : NULL;
  if (spans)
    gtop_draw_heading (gtop_page_take (page, 1), "Spans");
  for (char **line = lines; line && *line; line++)
    gtop_pane_text (gtop_page_take (page, 1), 1, 0, line == lines ? GTOP_STYLE_FAINT : GTOP_STYLE_TEXT,
                    *line);
}

void gtop_write_charts (GtopPage *page, const GtopScene *scene, const GtopElement *element, int window_rows) {
  gboolean holds = element->entity->role == GTOP_ROLE_QUEUE || !isnan (gtop_read (element, "fill"));
  const char *const charts[][2] = {
    { "mean", "Mean proctime" },
    { "fps", "Rate" },
    { holds ? "fill" : "busy", holds ? "Queue level" : "Busy" },
    { "latency", element->entity->role == GTOP_ROLE_SINK ? "Latency from the source" : "Latency" }
  };
  int rows = window_rows >= 40 ? 8 : window_rows > 20 ? 6 : 5, count = G_N_ELEMENTS (charts);
  for (int i = 0; i < count; i++)
    gtop_draw_chart (gtop_page_panel (page, i, count, rows), scene, element, charts[i][0], charts[i][1]);
}
