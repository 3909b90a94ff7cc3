#include "config.h"
#include "export/devices.h"
#include "export/profile_text.h"
#include "export/table.h"
#include "export/timeline_text.h"
#include "export/wording.h"

#define BRIEF_ROWS 5

/* Each table begins with the names. */
static const char *const full_columns[] = {
  "thread",      "busy",         "cpu",          "count",   "mean",      "cpu_per_buffer",
  "p50",         "p95",          "p99",          "max",     "max_fps",   "fps",
  "bytes_per_s", "latency",      "fill",         "dropped", "in_flight", "app",
  "age",         "packets_lost", "packets_late", NULL
};
/* A report has the same in two tables, narrow enough to paste. */
static const char *const cost_columns[] = { "busy",    "cpu", "mean", "cpu_per_buffer",
                                            "p50",     "p95", "p99",  "max",
                                            "max_fps", "fps", NULL };
static const char *const flow_columns[] = { "thread", "count",        "bytes_per_s",  "latency",
                                            "fill",   "dropped",      "in_flight",    "app",
                                            "age",    "packets_lost", "packets_late", NULL };
static const char *const brief_columns[] = { "busy", "cpu", "mean", "p99", "max_fps", "fps", NULL };
static const char *const time_columns[] = { "on_cpu",  "wait",    "runnable", "clock",
                                            "blocked", "starved", "paused",   NULL };

static void append_table (GString *out, const GtopReport *report, const char *const *keys, guint max_rows) {
  const GtopMetric *columns[G_N_ELEMENTS (full_columns) + 1] = { NULL };
  guint n_columns = 0;
  for (const char *const *key = keys; *key; key++) {
    const GtopMetric *metric = gtop_metric_find (*key);
    if (gtop_report_has_column (report, metric))
      columns[n_columns++] = metric;
  }
  if ((keys == full_columns || keys == cost_columns) && report->sort->read &&
      !g_strv_contains (keys, report->sort->key))
    columns[n_columns] = report->sort;
  gtop_append_table (out, report, columns, max_rows);
}

static void append_heading (GString *out, const GtopReport *report) {
  g_autofree char *heading = gtop_report_heading (report);
  gtop_append_line (out, "", heading, report->ascii);
}

static void append_advice (GString *out, const GtopReport *report, const GtopVerdict *verdict,
                           guint max_advice) {
  for (guint i = 0; i < MIN (verdict->advice->len, max_advice); i++) {
    const GtopAdvice *advice = verdict->advice->pdata[i];
    g_autofree char *command = report->is_one_of_many ? NULL : gtop_advice_command (advice);
    gtop_append_line (out, "  - ", advice->text, report->ascii);
    if (command)
      g_string_append_printf (out, "      %s\n", command);
  }
}

static void append_verdicts (GString *out, const GtopReport *report, guint max_advice) {
  GTOP_EACH (GtopVerdict, verdict, report->verdicts) {
    g_autofree char *kind = g_strdup_printf ("[%s] ", gtop_verdict_kind_name (verdict->kind));
    gtop_append_line (out, kind, verdict->text, report->ascii);
    for (guint i = GTOP_NOTES_IN_TEXT; i < verdict->notes->len; i++)
      gtop_append_line (out, "  ", verdict->notes->pdata[i], report->ascii);
    append_advice (out, report, verdict, max_advice);
  }
}

static void append_prospects (GString *out, const GtopReport *report) {
  GTOP_EACH (GtopVerdict, verdict, report->verdicts) {
    g_autofree char *ceiling = gtop_verdict_ceiling (verdict);
    if (ceiling || verdict->advice->len > 0)
      gtop_append_line (out, "\n", ceiling ? ceiling : "Ceiling: not known", report->ascii);
    append_advice (out, report, verdict, G_MAXUINT);
  }
}

void gtop_export_details (const GtopReport *report, GString *out) {
  gtop_append_stage_counters (out, report);
  gtop_append_functions (out, report, GTOP_FUNCTION_ROWS);
  gtop_text_append_devices (out, report);
  gtop_append_late_frames (out, report, G_MAXUINT);
  gtop_append_spans (out, report);
}

static void append_tick (GString *out, const GtopReport *report) {
  append_verdicts (out, report, 1);
  append_table (out, report, full_columns, G_MAXUINT);
  gtop_append_functions (out, report, BRIEF_ROWS);
  gtop_text_append_devices (out, report);
  gtop_append_late_frames (out, report, BRIEF_ROWS);
  gtop_append_spans (out, report);
  g_string_append_c (out, '\n');
}

void gtop_export_text (const GtopReport *report, GString *out) {
  append_heading (out, report);
  if (report->is_one_of_many) {
    append_tick (out, report);
    return;
  }
  append_verdicts (out, report, 0);
  append_table (out, report, cost_columns, G_MAXUINT);
  append_prospects (out, report);
  append_table (out, report, flow_columns, G_MAXUINT);
  if (report->figures->stages->len > 0)
    append_table (out, report, time_columns, G_MAXUINT);
  gtop_export_details (report, out);
  g_string_append (out, "\ngst-top " GTOP_VERSION "; a dash is a value that was not measured.\n");
}

void gtop_export_brief (const GtopReport *report, GString *out) {
  append_heading (out, report);
  append_verdicts (out, report, 2);
  append_table (out, report, brief_columns, BRIEF_ROWS);
  gtop_append_late_frames (out, report, 3);
}
