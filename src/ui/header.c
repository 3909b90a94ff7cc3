#include "ui/header.h"

#include "model/devices.h"
#include "ui/device_panes.h"
#include "ui/widgets.h"

#define MAX_SINK_ROWS 3
#define MAX_DEVICE_ROWS 2
#define MAX_SINK_NAME 24
#define SPARKLINE_COLUMNS 12
#define CHANGE_SHOWN_NS (60 * GTOP_SECOND) /* once it has been measured */
#define LEAST_VERDICT_ROWS 3 /* so that the table does not jump each time a sentence grows by a line */

static void draw_title (GtopPane pane, const GtopScene *scene) {
  const GtopFigures *figures = scene->figures;
  GtopSummary summary = gtop_summary_of (figures);
  g_autofree char *scope =
      figures->scope == GTOP_SCOPE_RUN
          ? g_strdup ("whole run")
          : g_strdup_printf ("window %g s", (double) figures->model->window_ns / GTOP_SECOND);
  int column = gtop_pane_text (pane, 0, 0, GTOP_STYLE_TITLE, "gst-top");
  if (*summary.name)
    column = gtop_pane_printf (gtop_pane_part (pane, 0, 0, MAX (pane.columns / 3, 20), 1), column, 0,
                               GTOP_STYLE_TEXT, "  %s", summary.name);
  const char *state = gtop_shows_end (scene)                      ? "ENDED"
                      : *summary.state || figures->model->time_ns ? summary.state
                                                                  : "STARTING";
  if (*state)
    column = gtop_pane_printf (pane, column, 0, GTOP_STYLE_STRONG, "  %s", state);
  if (scene->is_frozen)
    column = gtop_pane_text (pane, column + 2, 0, GTOP_STYLE_SELECTED, " FROZEN ");
  column = gtop_pane_printf (pane, column, 0, GTOP_STYLE_TEXT, "  %s  %s",
                             gtop_format_clock (figures->model->time_ns).text, scope);
  if (figures->model->lost)
    column = gtop_pane_printf (pane, column, 0, GTOP_STYLE_BAD, "  %" G_GUINT64_FORMAT " records lost",
                               figures->model->lost);
  if (summary.not_shown)
    column = gtop_pane_printf (pane, column, 0, GTOP_STYLE_WARNING, "  %" G_GUINT64_FORMAT " more not shown",
                               summary.not_shown);

  /* The fullest form that fits. */
  g_autofree char *cpu = g_strdup (gtop_summary_cpu (&summary).text);
  g_autofree char *shared =
      g_strdup_printf ("%s, %s unattributed", cpu, gtop_format_percent (summary.unattributed_pct).text);
  g_autofree char *full = g_strdup_printf ("%s   rss %s", shared, gtop_format_bytes (summary.rss_bytes).text);
  g_autofree char *brief =
      g_strdup_printf ("%s, %s other", cpu, gtop_format_percent (summary.unattributed_pct).text);
  g_autofree char *with_gpu =
      g_strdup_printf ("%s   gpu %s", full, gtop_format_percent (gtop_figures_device_load (figures)).text);
  const char *forms[] = { with_gpu, full, shared, brief, cpu };
  for (guint i = 0; i < G_N_ELEMENTS (forms) && !isnan (summary.cpu_pct); i++)
    if (column + 2 + gtop_text_width (forms[i]) <= pane.columns) {
      gtop_pane_text_right (pane, 0, GTOP_STYLE_TEXT, forms[i]);
      return;
    }
}

static void draw_sink (GtopPane pane, const GtopScene *scene, const GtopElement *sink, int name_width) {
  GtopText rate =
      gtop_format_rate (gtop_read (sink, "fps"), gtop_pad_counts (gtop_busiest_pad (sink->inputs)), FALSE);
  double dropped = gtop_read (sink, "dropped");
  gtop_pane_text (gtop_pane_part (pane, 0, 0, name_width, 1), 0, 0, GTOP_STYLE_TEXT, sink->label);
  int column = gtop_pane_printf (pane, name_width, 0, GTOP_STYLE_STRONG, "  %-15s", rate.text);
  gtop_draw_sparkline (gtop_pane_part (pane, column, 0, SPARKLINE_COLUMNS, 1), scene->history, sink,
                       gtop_metric_find ("fps"));
  column += SPARKLINE_COLUMNS + 2;
  gtop_pane_printf (pane, column, 0, GTOP_STYLE_TEXT, "latency %s",
                    gtop_format_time (gtop_read (sink, "latency")).text);
  gtop_pane_printf (pane, column + 17, 0, dropped > 0 ? GTOP_STYLE_WARNING : GTOP_STYLE_TEXT, "dropped %s",
                    gtop_format_count (dropped).text);
}

/* Where there are too many for a row each, their rates share the rows. */
static int draw_sink_rates (GtopPane pane, const GPtrArray *sinks) {
  g_autoptr (GString) text = g_string_new (NULL);
  GTOP_EACH (GtopElement, sink, sinks) {
    g_autofree char *rate = gtop_metric_format (gtop_metric_find ("fps"), sink);
    g_string_append_printf (text, "%s%s %s", text->len ? ",  " : "", sink->label, rate);
  }
  int rows = gtop_pane_paragraph (pane, GTOP_STYLE_TEXT, text->str);
  return MIN (rows, pane.rows);
}

static int draw_sinks (GtopPane pane, const GtopScene *scene) {
  g_autoptr (GPtrArray) sinks = gtop_figures_sinks (scene->figures);
  if ((int) sinks->len > pane.rows)
    return draw_sink_rates (pane, sinks);
  int name_width = 0, row = 0;
  GTOP_EACH (GtopElement, sink, sinks) {
    int width = gtop_text_width (sink->label);
    name_width = MAX (name_width, MIN (width, MAX_SINK_NAME));
  }
  GTOP_EACH (GtopElement, sink, sinks)
    draw_sink (gtop_pane_part (pane, 0, row++, pane.columns, 1), scene, sink, name_width);
  return row;
}

GtopStyle gtop_verdict_style (const GtopVerdict *verdict) {
  switch (verdict->kind) {
  case GTOP_VERDICT_UNKNOWN: return GTOP_STYLE_TEXT;
  case GTOP_VERDICT_PACED: return GTOP_STYLE_GOOD;
  case GTOP_VERDICT_STALLED: return GTOP_STYLE_BAD;
  default: return GTOP_STYLE_WARNING;
  }
}

/* Returns the row after it. */
static int draw_item (GtopPane pane, int row, int max_rows, GtopStyle style, gunichar marker,
                      const char *text) {
  GtopPane place = gtop_pane_part (pane, 2, row, pane.columns, max_rows);
  int needed = gtop_pane_paragraph (place, style, text);
  gtop_pane_put (pane, 0, row, style, marker);
  return row + MIN (needed, place.rows);
}

char *gtop_change_sentence (const GtopChange *change) {
  g_autofree char *outcome = gtop_change_compare (change);
  return g_strdup_printf ("Change %u, %s: %s.", change->number, change->text, outcome);
}

/* Returns the row after it. */
static int draw_latest_change (GtopPane pane, int row, const GtopScene *scene) {
  const GPtrArray *changes = scene->changes;
  const GtopChange *change = changes && changes->len ? changes->pdata[changes->len - 1] : NULL;
  if (!change ||
      scene->figures->model->time_ns > change->time_ns + scene->figures->model->window_ns + CHANGE_SHOWN_NS)
    return row;
  g_autofree char *text = gtop_change_sentence (change);
  return draw_item (pane, row, 2, change->state == GTOP_CHANGE_FAILED ? GTOP_STYLE_BAD : GTOP_STYLE_HISTORY,
                    '*', text);
}

static int draw_verdicts (GtopPane pane, int row, const GtopScene *scene) {
  GTOP_EACH (GtopVerdict, verdict, scene->verdicts) {
    gboolean is_worst = verdict == scene->verdicts->pdata[0];
    if (!*scene->status || verdict->kind != GTOP_VERDICT_UNKNOWN || verdict->notes->len > 0)
      row = draw_item (pane, row, is_worst ? pane.rows : 2, gtop_verdict_style (verdict),
                       verdict->element ? U'▶' : U'·', verdict->text);
    if (is_worst)
      row = draw_latest_change (pane, row, scene);
    const GtopAdvice *advice = is_worst && verdict->advice->len > 0 ? verdict->advice->pdata[0] : NULL;
    g_autofree char *text =
        advice ? g_strconcat (gtop_can_apply (scene, advice) ? "[a] " : "", advice->text, NULL) : NULL;
    if (text)
      row = draw_item (pane, row, advice->idle_cause ? 3 : 2, GTOP_STYLE_TEXT, U'→', text);
    const GtopAdvice *idle = is_worst ? gtop_verdict_idle_advice (verdict) : NULL;
    if (idle && idle != advice)
      row = draw_item (pane, row, 3, GTOP_STYLE_TEXT, U'→', idle->text);
  }
  return MAX (row, MIN (LEAST_VERDICT_ROWS, pane.rows));
}

int gtop_draw_header (GtopPane pane, const GtopScene *scene, gboolean is_brief) {
  GtopPane inner = gtop_pane_part (pane, 1, 0, pane.columns - 2, pane.rows);
  draw_title (inner, scene);
  int row = MIN (1, pane.rows);
  if (!is_brief)
    row += draw_sinks (
        gtop_pane_part (inner, 0, row, inner.columns, MIN ((pane.rows - 2) / 3, MAX_SINK_ROWS)), scene);
  row += gtop_draw_devices (
      gtop_pane_part (inner, 0, row, inner.columns, MIN (pane.rows / 5, MAX_DEVICE_ROWS)), scene);
  GtopPane rest = gtop_pane_part (inner, 0, row, inner.columns, inner.rows);
  int used = *scene->status ? draw_item (rest, 0, rest.rows, GTOP_STYLE_STRONG, ' ', scene->status) : 0;
  return row + (is_brief ? draw_latest_change (rest, used, scene) : draw_verdicts (rest, used, scene));
}
