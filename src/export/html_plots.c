/* Plots over time as SVG: for each metric, a small panel for each element, on a scale of its own. */
#include "export/html.h"

#include "model/devices.h"

#define OPEN_PANELS 6 /* of a metric; the rest are folded away */
#define MAX_PANELS 48
#define LOG_ABOVE 30 /* times its mean: such a peak would flatten all else on a linear scale */

/* The plotting area, in the units of a panel's viewBox. */
#define LEFT 56
#define WIDTH 300
#define TOP 8
#define HEIGHT 80

static const struct {
  const char *id, *title, *note;
} plots[GTOP_N_PLOTS] = {
  { "proctime", "Proctime", "The line is the mean; the band reaches the slowest single buffer." },
  { "rate", "Rate", "The line is the mean; the band spans the slowest and the fastest tick." },
  { "fill", "Queue levels", "Against the nearest limit. The band spans the emptiest and the fullest tick." },
  { "latency", "Latency", "For a sink, since the source. The band reaches the slowest single buffer." },
  { "cpu", "CPU", "100% is one core. The band spans the idlest and the busiest tick." },
};

typedef struct {
  const GtopElement *element; /* NULL for the process or a device */
  const char *title;
  guint32 id;
  int rank; /* what matters whatever its values: the higher the sooner */
  GtopPoint whole;
  guint extreme; /* the column with the peak, or with the lowest rate */
} Panel;

typedef struct {
  const GtopTimeline *timeline;
  GtopPlot plot;
  GtopUnit unit;
  guint n_columns;
  double least_top;
  double top, log_bottom; /* of the panel being drawn; the latter is 0 for a linear scale */
} Chart;

static GtopPoint point_at (const Chart *self, const Panel *panel, guint column) {
  return gtop_timeline_point (self->timeline, panel->id, self->plot, column);
}

static guint64 time_at (const Chart *self, guint column) {
  return gtop_timeline_edge (self->timeline, column);
}

static int x_of (const Chart *self, guint column) {
  return LEFT + (int) (WIDTH * (double) (time_at (self, column) - time_at (self, 0)) /
                       (double) MAX (time_at (self, self->n_columns) - time_at (self, 0), 1));
}

static int y_of (const Chart *self, double value) {
  double part = self->log_bottom > 0 ? log (value / self->log_bottom) / log (self->top / self->log_bottom)
                                     : value / self->top;
  return TOP + HEIGHT - (int) nearbyint (HEIGHT * fmin (fmax (part, 0), 1));
}

static GtopText format_value (const Chart *self, const Panel *panel, double value) {
  switch (self->unit) {
  case GTOP_UNIT_BYTES: return gtop_format_bytes (value);
  case GTOP_UNIT_NS: return gtop_format_time (value);
  case GTOP_UNIT_RATE: return gtop_format_rate (value, gtop_element_counts (panel->element), TRUE);
  default: break;
  }
  GtopText percent = value < 10 && value > 0 ? gtop_format_number (value) : gtop_format_count (value);
  g_strlcat (percent.text, "%", sizeof percent.text);
  return percent;
}

static GtopText format_moment (const Chart *self, guint64 ns) {
  GtopText text = gtop_format_clock (ns);
  if (time_at (self, self->n_columns) < 60 * GTOP_SECOND) {
    g_ascii_formatd (text.text, sizeof text.text, "%.2f", (double) ns / GTOP_SECOND);
    g_strlcat (text.text, " s", sizeof text.text);
  }
  return text;
}

/* Steps, one for each column; a column where nothing was measured is a gap. */
static void add_paths (GString *out, const Chart *self, const Panel *panel) {
  g_autoptr (GString) line = g_string_new (NULL), band = g_string_new (NULL);
  for (guint first = 0, end = 0; first < self->n_columns; first = ++end) {
    for (; end < self->n_columns && point_at (self, panel, end).weight > 0; end++) {
      GtopPoint point = point_at (self, panel, end);
      g_autofree char *move = end == first ? g_strdup_printf ("M%d ", x_of (self, end)) : g_strdup ("V");
      g_string_append_printf (line, "%s%dH%d", move, y_of (self, point.mean), x_of (self, end + 1));
      g_string_append_printf (band, "%s%dH%d", move, y_of (self, point.high), x_of (self, end + 1));
    }
    for (guint i = end; i-- > first;)
      g_string_append_printf (band, "V%dH%d%s", y_of (self, point_at (self, panel, i).low), x_of (self, i),
                              i == first ? "Z" : "");
  }
  g_string_append_printf (out, "<path class=band d=\"%s\"/><path class=mean d=\"%s\"/>", band->str,
                          line->str);
}

static void add_axes (GString *out, const Chart *self, const Panel *panel) {
  static const char *const anchors[] = { "start", "middle", "end" };
  guint64 start = time_at (self, 0), length = time_at (self, self->n_columns) - start;
  double values[] = { self->top, self->log_bottom > 0 ? sqrt (self->top * self->log_bottom) : self->top / 2,
                      self->log_bottom };
  for (int i = 0; i < 3; i++)
    g_string_append_printf (out,
                            "<path class=axis d=\"M%d %dh%d\"/><text class=end x=%d y=%d>%s</text>"
                            "<text class=%s x=%d y=%d>%s</text>",
                            LEFT, TOP + i * HEIGHT / 2, WIDTH, LEFT - 4, TOP + i * HEIGHT / 2 + 4,
                            values[i] > 0 ? format_value (self, panel, values[i]).text : "0", anchors[i],
                            LEFT + i * WIDTH / 2, TOP + HEIGHT + 15,
                            format_moment (self, start + length / 2 * (guint) i).text);
}

static void add_panel (GString *out, Chart *self, const GtopReport *report, const Panel *panel) {
  GtopPoint whole = panel->whole;
  gboolean is_rate = self->plot == GTOP_PLOT_RATE, is_time = self->unit == GTOP_UNIT_NS;
  self->top = MAX (whole.high, self->least_top);
  self->log_bottom =
      is_time && whole.high > LOG_ABOVE * whole.mean ? MAX (whole.low, whole.mean / 10) / 2 : 0;
  g_string_append (out,
                   gtop_verdicts_blame (report->verdicts, panel->id) ? "<figure class=blamed>" : "<figure>");
  gtop_html_text (g_string_append (out, "<figcaption>"), panel->title, GTOP_HTML_NAME_CHARACTERS);
  g_string_append_printf (out, "<small>mean %s, %s %s (%s to %s)%s</small></figcaption>",
                          format_value (self, panel, whole.mean).text, is_rate ? "lowest" : "peak",
                          format_value (self, panel, is_rate ? whole.low : whole.high).text,
                          format_moment (self, time_at (self, panel->extreme)).text,
                          format_moment (self, time_at (self, panel->extreme + 1)).text,
                          self->log_bottom > 0 ? "; log scale" : "");
  g_string_append_printf (out, "<svg viewBox=\"0 0 %d %d\">", LEFT + WIDTH + 2, TOP + HEIGHT + 20);
  add_axes (out, self, panel);
  add_paths (out, self, panel);
  g_string_append (out, "</svg></figure>\n");
}

static void offer_panel (GArray *panels, const Chart *self, Panel panel) {
  for (guint column = 0; column < self->n_columns; column++) {
    GtopPoint point = point_at (self, &panel, column);
    gboolean is_beyond =
        self->plot == GTOP_PLOT_RATE ? point.low < panel.whole.low : point.high > panel.whole.high;
    if (point.weight > 0 && (is_beyond || panel.whole.weight == 0))
      panel.extreme = column;
    gtop_point_merge (&panel.whole, &point);
  }
  if (panel.whole.weight > 0)
    g_array_append_val (panels, panel);
}

/* Rates keep the order of flow, in which one can see where buffers go missing. */
static int compare_panels (gconstpointer left, gconstpointer right, gpointer chart) {
  const Panel *a = left, *b = right;
  if (a->rank != b->rank || ((const Chart *) chart)->plot == GTOP_PLOT_RATE)
    return b->rank - a->rank;
  return (a->whole.high < b->whole.high) - (a->whole.high > b->whole.high);
}

static void add_plot (GString *out, Chart *self, const GtopReport *report) {
  g_autoptr (GArray) panels = g_array_new (FALSE, FALSE, sizeof (Panel));
  g_autofree GtopBlame *blames = gtop_verdicts_by_element (report->verdicts, report->figures);
  self->unit = gtop_plot_metric (self->plot)->unit;
  self->least_top = self->plot == GTOP_PLOT_FILL ? 100 : 1;
  gboolean favours_sinks = self->plot == GTOP_PLOT_RATE || self->plot == GTOP_PLOT_LATENCY;
  if (self->plot == GTOP_PLOT_CPU && report->figures->process)
    offer_panel (panels, self,
                 (Panel){ .title = "The whole process", .id = report->figures->process->id, .rank = 3 });
  GTOP_EACH (GtopElement, element, report->figures->rows)
    offer_panel (panels, self,
                 (Panel){ .element = element,
                          .title = element->label,
                          .id = element->entity->id,
                          .rank = favours_sinks && element->entity->role == GTOP_ROLE_SINK
                                      ? 2
                                      : blames[element->index].is_named });
  g_array_sort_with_data (panels, compare_panels, self);
  guint n_shown = MIN (panels->len, MAX_PANELS);
  g_string_append_printf (out, "<section id=%s><h3>%s</h3><p class=note>%s</p><div class=panels>\n",
                          plots[self->plot].id, plots[self->plot].title,
                          n_shown ? plots[self->plot].note : "Not measured.");
  for (guint i = 0; i < n_shown; i++) {
    if (i == OPEN_PANELS)
      g_string_append_printf (out, "</div><details><summary>%u more</summary><div class=panels>\n",
                              n_shown - i);
    add_panel (out, self, report, &g_array_index (panels, Panel, i));
  }
  g_string_append (out, "</div>");
  gtop_html_more (out, panels->len - n_shown);
  g_string_append (out, n_shown > OPEN_PANELS ? "</details></section>\n" : "</section>\n");
}

static void add_device_plots (GString *out, Chart *self, const GtopReport *report) {
  const GPtrArray *parts = report->figures->device_parts;
  if (parts->len == 0)
    return;
  g_string_append (out,
                   "<section id=gpu><h3>GPU</h3><p class=note>The process's load on each engine, and its "
                   "memory.</p><div class=panels>\n");
  for (guint i = 0; i < MIN (parts->len, MAX_PANELS); i++) {
    const GtopEntity *entity = ((const GtopDevicePart *) parts->pdata[i])->entry->entity;
    gboolean is_memory = entity->kind == GTOP_KIND_DEVICE;
    g_autofree char *title = gtop_device_part_name (report->figures, parts->pdata[i]);
    g_autoptr (GArray) offered = g_array_new (FALSE, FALSE, sizeof (Panel));
    self->plot = is_memory ? GTOP_PLOT_FILL : GTOP_PLOT_CPU;
    self->unit = is_memory ? GTOP_UNIT_BYTES : GTOP_UNIT_PERCENT;
    self->least_top = 100;
    offer_panel (offered, self, (Panel){ .title = title, .id = entity->id });
    if (title && offered->len > 0)
      add_panel (out, self, report, &g_array_index (offered, Panel, 0));
  }
  g_string_append (out, "</div>");
  gtop_html_more (out, (guint) gtop_minus (parts->len, MAX_PANELS));
  g_string_append (out, "</section>\n");
}

void gtop_html_plots (const GtopReport *report, GString *out) {
  if (!report->timeline)
    return;
  Chart self = { .timeline = report->timeline,
                 .n_columns = gtop_timeline_columns (report->timeline, report->figures->model->time_ns) };
  g_string_append (out, "<h2>Over time</h2>\n");
  if (report->figures->elements->len >= GTOP_TIMELINE_ELEMENTS)
    g_string_append (out, "<p class=note>Only " G_STRINGIFY (
                              GTOP_TIMELINE_ELEMENTS) " elements are followed "
                                                      "over time; the others have no plots.</p>\n");
  add_device_plots (out, &self, report);
  for (self.plot = 0; self.plot < GTOP_N_PLOTS; self.plot++)
    add_plot (out, &self, report);
}
