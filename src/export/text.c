#include "export/export.h"

#include "record/mask.h"

#define BRIEF_ROWS 5
#define MAX_NAME_WIDTH 48 /* a longer name pushes its own row out, and not every row */

static const char *const full_columns[] = {
  "name",      "thread", "busy",    "cpu",          "count",        "mean",    "p50",  "p95",
  "p99",       "max",    "max_fps", "fps",          "bytes_per_s",  "latency", "fill", "dropped",
  "in_flight", "app",    "age",     "packets_lost", "packets_late", NULL
};
static const char *const brief_columns[] = { "name", "busy", "cpu", "mean", "p99", "max_fps", "fps", NULL };
static const char *const time_columns[] = { "name",    "on_cpu",  "wait",   "runnable", "clock",
                                            "blocked", "starved", "paused", NULL };

static void append_printable (GString *out, const char *text, gboolean ascii) {
  g_autofree char *printable = gtop_printable_text (text, ascii, FALSE);
  g_string_append (out, printable);
}

/* Columns for what most pipelines lack are left out where there is nothing in them. */
static gboolean is_worth_a_column (const GtopMetric *metric, const GtopReport *report) {
  static const char *const occasional[] = {
    "fill", "in_flight", "app", "packets_lost", "packets_late", NULL
  };
  if (metric == report->sort || !g_strv_contains (occasional, metric->key))
    return TRUE;
  GTOP_EACH (GtopElement, element, report->figures->rows)
    if (gtop_metric_read (metric, element) >= (g_str_equal (metric->key, "app") ? 0.5 : 0))
      return TRUE;
  return FALSE;
}

static void append_column (GString **lines, const GtopMetric *metric, GtopElement *const *rows, guint n_rows,
                           gboolean ascii) {
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  int width = 0;
  for (guint i = 0; i <= n_rows; i++) {
    g_autofree char *text = i == 0 ? g_strdup (metric->title) : gtop_metric_format (metric, rows[i - 1]);
    g_ptr_array_add (cells, gtop_printable_text (text, ascii, FALSE));
    int cell_width = gtop_text_width (cells->pdata[i]);
    width = MAX (width, MIN (cell_width, MAX_NAME_WIDTH));
  }
  for (guint i = 0; i <= n_rows; i++) {
    int padding = MAX (width - gtop_text_width (cells->pdata[i]), 0);
    if (metric->read)
      g_string_append_printf (lines[i], "  %*s%s", padding, "", (const char *) cells->pdata[i]);
    else
      g_string_append_printf (lines[i], "%s%*s", (const char *) cells->pdata[i], padding, "");
  }
}

static void append_table (GString *out, const GtopReport *report, const char *const *keys, guint max_rows) {
  g_autoptr (GPtrArray) rows = gtop_metric_sort (report->sort, report->figures, FALSE);
  guint n_rows = MIN (rows->len, max_rows);
  if (n_rows == 0)
    return;
  g_autofree GString **lines = g_new (GString *, n_rows + 1);
  for (guint i = 0; i <= n_rows; i++)
    lines[i] = g_string_new (
        i > 0 && gtop_verdicts_blame (report->verdicts, ((GtopElement *) rows->pdata[i - 1])->entity->id)
            ? "> "
            : "  ");
  for (const char *const *key = keys; *key; key++)
    if (is_worth_a_column (gtop_metric_find (*key), report))
      append_column (lines, gtop_metric_find (*key), (GtopElement *const *) rows->pdata, n_rows,
                     report->ascii);
  if (keys == full_columns && !g_strv_contains (keys, report->sort->key))
    append_column (lines, report->sort, (GtopElement *const *) rows->pdata, n_rows, report->ascii);
  g_string_append_c (out, '\n');
  for (guint i = 0; i <= n_rows; i++) {
    g_string_append_printf (out, "%s\n", lines[i]->str);
    g_string_free (lines[i], TRUE);
  }
  if (rows->len > n_rows)
    g_string_append_printf (out, "  and %u more\n", rows->len - n_rows);
}

static void append_heading (GString *out, const GtopReport *report) {
  const GtopFigures *figures = report->figures;
  GtopSummary summary = gtop_summary_of (figures);
  GtopText duration = gtop_format_time (figures->duration);
  g_autoptr (GString) line = g_string_new (NULL);
  if (figures->scope == GTOP_SCOPE_RUN)
    g_string_printf (line, "gst-top  %s  whole run, %s", summary.name, duration.text);
  else
    g_string_printf (line, "gst-top  %s  %s  %s  last %s", summary.name, summary.state,
                     gtop_format_clock (figures->model->time_ns).text, duration.text);
  if (!isnan (summary.cpu_pct))
    g_string_append_printf (line, "  cpu %s of %s (%s unattributed)",
                            gtop_format_percent (summary.cpu_pct).text,
                            gtop_format_percent (summary.cpu_limit_pct).text,
                            gtop_format_percent (summary.unattributed_pct).text);
  if (figures->model->lost)
    g_string_append_printf (line, "  %" G_GUINT64_FORMAT " records lost", figures->model->lost);
  if (summary.not_shown)
    g_string_append_printf (line, "  %" G_GUINT64_FORMAT " more not shown", summary.not_shown);
  append_printable (out, line->str, report->ascii);
  g_string_append_c (out, '\n');
}

static void append_line (GString *out, const char *prefix, const char *text, gboolean ascii) {
  append_printable (g_string_append (out, prefix), text, ascii);
  g_string_append_c (out, '\n');
}

static void append_verdicts (GString *out, const GtopReport *report, guint max_advice) {
  GTOP_EACH (GtopVerdict, verdict, report->verdicts) {
    g_autofree char *kind = g_strdup_printf ("[%s] ", gtop_verdict_kind_name (verdict->kind));
    append_line (out, kind, verdict->text, report->ascii);
    for (guint i = GTOP_NOTES_IN_TEXT; i < verdict->notes->len; i++)
      append_line (out, "  ", verdict->notes->pdata[i], report->ascii);
    for (guint i = 0; i < MIN (verdict->advice->len, max_advice); i++) {
      const GtopAdvice *advice = verdict->advice->pdata[i];
      append_line (out, "  - ", advice->text, report->ascii);
      if (!advice->pipeline || report->is_one_of_many)
        continue;
      /* To be pasted, so line breaks and file names stay as typed. */
      g_autofree char *masked = gtop_mask_secrets (advice->pipeline),
                      *printable = gtop_printable_text (masked, FALSE, TRUE),
                      *quoted = g_shell_quote (printable);
      g_string_append_printf (out, "      gst-top %s\n", quoted);
    }
  }
}

void gtop_export_text (const GtopReport *report, GString *out) {
  append_heading (out, report);
  append_verdicts (out, report, report->is_one_of_many ? 1 : G_MAXUINT);
  append_table (out, report, full_columns, G_MAXUINT);
  if (report->is_one_of_many)
    g_string_append_c (out, '\n');
  else if (report->figures->stages->len > 0)
    append_table (out, report, time_columns, G_MAXUINT);
}

void gtop_export_brief (const GtopReport *report, GString *out) {
  append_heading (out, report);
  append_verdicts (out, report, 2);
  append_table (out, report, brief_columns, BRIEF_ROWS);
}
