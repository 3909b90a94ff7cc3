#include "export/json.h"

#include "export/devices.h"
#include "export/wording.h"
#include "model/late.h"
#include "model/profile.h"
#include "model/spans.h"
#include "record/mask.h"

#include <string.h>

/* Writes the metrics that share @first's object, which is null if none was measured. Returns the last of
 * them. */
static const GtopMetric *add_group (GtopJson *json, const GtopMetric *first, const GtopElement *element) {
  gsize prefix = strcspn (first->json, ".") + 1;
  char name[32];
  g_strlcpy (name, first->json, MIN (prefix, sizeof name));
  gboolean is_measured = FALSE;
  const GtopMetric *end = first;
  for (; end->json && strncmp (end->json, first->json, prefix) == 0; end++)
    is_measured = is_measured || !isnan (gtop_metric_read (end, element));
  if (!is_measured) {
    gtop_json_null (json, name);
    return end - 1;
  }
  gtop_json_open_object (json, name);
  for (const GtopMetric *metric = first; metric < end; metric++)
    gtop_json_number (json, metric->json + prefix, gtop_metric_read (metric, element),
                      gtop_metric_is_whole (metric));
  gtop_json_close_object (json);
  return end - 1;
}

static void add_functions (GtopJson *json, const GtopElement *element) {
  if (!gtop_was_sampled (element->figures)) {
    gtop_json_null (json, "functions");
    return;
  }
  double samples;
  g_autoptr (GArray) functions = gtop_element_functions (element, &samples);
  gtop_json_text (json, "functions_caveat", gtop_functions_caveat (element));
  gtop_json_open_array (json, "functions");
  for (guint i = 0; i < functions->len; i++) {
    const GtopFunction *function = &g_array_index (functions, GtopFunction, i);
    gtop_json_open_object (json, NULL);
    gtop_json_text (json, "name", function->name);
    gtop_json_text (json, "module", function->module);
    gtop_json_number (json, "pct", function->percent, FALSE);
    gtop_json_number (json, "samples", function->samples, TRUE);
    gtop_json_text (json, "missing", function->missing);
    gtop_json_close_object (json);
  }
  gtop_json_close_array (json);
}

static void add_spans (GtopJson *json, const GPtrArray *spans) {
  gtop_json_open_array (json, "spans");
  for (guint i = 0; spans && i < spans->len; i++) {
    const GtopSpan *span = spans->pdata[i];
    gtop_json_open_object (json, NULL);
    gtop_json_text (json, "name", span->name);
    gtop_json_number (json, "depth", span->depth, TRUE);
    gtop_json_number (json, "count", (double) span->durations.count, TRUE);
    gtop_json_number (json, "mean_ns", gtop_histogram_mean (&span->durations), TRUE);
    gtop_json_number (json, "p99_ns", gtop_histogram_quantile (&span->durations, 0.99), TRUE);
    gtop_json_number (json, "max_ns", gtop_histogram_max (&span->durations), TRUE);
    gtop_json_close_object (json);
  }
  gtop_json_close_array (json);
}

static void add_slow_frames (GtopJson *json, const GtopFigures *figures) {
  g_autoptr (GArray) frames = gtop_figures_late_frames (figures, FALSE);
  gtop_json_number (json, "slow_frame_count", gtop_figures_late_count (figures), TRUE);
  if (isnan (gtop_figures_late_count (figures))) {
    gtop_json_null (json, "slow_frames");
    return;
  }
  gtop_json_open_array (json, "slow_frames");
  for (guint i = 0; i < frames->len; i++) {
    const GtopLateFrame *frame = &g_array_index (frames, GtopLateFrame, i);
    g_autofree char *text = gtop_late_frame_describe (frame);
    gtop_json_open_object (json, NULL);
    gtop_json_number (json, "time_s", (double) frame->time_ns / GTOP_SECOND, FALSE);
    gtop_json_text (json, "element", frame->element);
    gtop_json_number (json, "extra_ns", frame->element ? (double) frame->episode->extra : NAN, TRUE);
    gtop_json_number (json, "usual_ns", frame->element ? (double) frame->episode->usual : NAN, TRUE);
    gtop_json_text (json, "cause", frame->cause);
    gtop_json_text (json, "sink", frame->sink);
    gtop_json_number (json, "late_ns", (double) frame->episode->late, TRUE);
    gtop_json_number (json, "dropped", (double) frame->episode->dropped, TRUE);
    gtop_json_text (json, "text", text);
    gtop_json_close_object (json);
  }
  gtop_json_close_array (json);
}

static void add_element (GtopJson *json, const GtopElement *element) {
  g_autofree char *unit = g_strconcat (gtop_counts_noun (gtop_element_counts (element)), "s", NULL);
  gtop_json_open_object (json, NULL);
  gtop_json_text (json, "path", element->path);
  gtop_json_text (json, "name", element->entity->name);
  gtop_json_text (json, "factory", element->entity->type);
  gtop_json_text (json, "unit", unit);
  gtop_json_boolean (json, "async", element->is_async);
  gtop_json_boolean (json, "gone", element->entry->gone_at != 0);
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
    if (metric->json && strchr (metric->json, '.'))
      metric = add_group (json, metric, element);
    else if (metric->json)
      gtop_json_number (json, metric->json, gtop_metric_read (metric, element),
                        gtop_metric_is_whole (metric));
  add_functions (json, element);
  add_spans (json, gtop_figures_spans (element->figures, element));
  gtop_json_close_object (json);
}

static void add_thread (GtopJson *json, const GtopStage *stage) {
  gtop_json_open_object (json, NULL);
  gtop_json_number (json, "number", stage->number, TRUE);
  gtop_json_number (json, "tid", stage->entity->system_id ? stage->entity->system_id : NAN, TRUE);
  gtop_json_text (json, "name", stage->entity->name);
  gtop_json_number (json, "busy_pct",
                    gtop_knows_state (stage->owner, GTOP_WAIT)
                        ? gtop_stage_percent (stage, gtop_busy (&stage->times))
                        : NAN,
                    FALSE);
  gtop_json_number (json, "cpu_pct", gtop_stage_percent (stage, stage->times.in[GTOP_CPU]), FALSE);
  gtop_json_open_object (json, "time_pct");
  for (GtopField state = 0; state < GTOP_N_STATES; state++)
    gtop_json_number (
        json, gtop_state_name (state),
        gtop_knows_state (stage->owner, state) ? gtop_stage_percent (stage, stage->times.in[state]) : NAN,
        FALSE);
  gtop_json_close_object (json);
  for (const GtopStageCounter *counter = gtop_stage_counters; counter->title; counter++)
    gtop_json_number (json, counter->json, gtop_stage_counter_read (counter, stage), FALSE);
  gtop_json_open_array (json, "elements");
  GTOP_EACH (GtopShare, share, stage->shares)
    if (gtop_share_is_member (share))
      gtop_json_text (json, NULL, share->element->label);
  gtop_json_close_array (json);
  gtop_json_close_object (json);
}

void gtop_json_verdict (GtopJson *json, const char *name, const GtopVerdict *verdict) {
  gtop_json_open_object (json, name);
  gtop_json_text (json, "kind", gtop_verdict_kind_name (verdict->kind));
  gtop_json_text (json, "element", verdict->element);
  gtop_json_text (json, "sink", verdict->sink);
  gtop_json_number (json, "ceiling_fps", verdict->ceiling, FALSE);
  gtop_json_text (json, "text", verdict->text);
  gtop_json_open_array (json, "advice");
  GTOP_EACH (GtopAdvice, advice, verdict->advice) {
    gtop_json_open_object (json, NULL);
    gtop_json_text (json, "action", advice->action);
    gtop_json_text (json, "idle_cause", advice->idle_cause);
    gtop_json_text (json, "element", advice->element);
    gtop_json_text (json, "settings", advice->settings);
    gtop_json_number (json, "predicted_fps", advice->predicted_rate, FALSE);
    gtop_json_text (json, "text", advice->text);
    g_autofree char *pipeline = gtop_mask_secrets (advice->pipeline);
    gtop_json_text (json, "pipeline", pipeline);
    gtop_json_close_object (json);
  }
  gtop_json_close_array (json);
  gtop_json_open_array (json, "notes");
  GTOP_EACH (const char, note, verdict->notes)
    gtop_json_text (json, NULL, note);
  gtop_json_close_array (json);
  gtop_json_close_object (json);
}

static void add_process (GtopJson *json, const GtopFigures *figures, const GtopSummary *summary) {
  gtop_json_open_object (json, "process");
  gtop_json_number (
      json, "pid", figures->process && figures->process->system_id ? figures->process->system_id : NAN, TRUE);
  gtop_json_number (json, "cpu_pct", summary->cpu_pct, FALSE);
  gtop_json_number (json, "cpu_limit_pct", summary->cpu_limit_pct, FALSE);
  gtop_json_number (json, "unattributed_cpu_pct", summary->unattributed_pct, FALSE);
  gtop_json_number (json, "rss_bytes", summary->rss_bytes, TRUE);
  gtop_json_close_object (json);
}

void gtop_export_json (const GtopReport *report, GString *out) {
  const GtopFigures *figures = report->figures;
  GtopSummary summary = gtop_summary_of (figures);
  g_autoptr (GtopJson) json = gtop_json_new (out, !report->is_one_of_many);
  gtop_json_open_object (json, NULL);
  gtop_json_text (json, "schema", "gst-top/1");
  gtop_json_number (json, "time_s", (double) figures->model->time_ns / GTOP_SECOND, FALSE);
  gtop_json_number (json, "duration_s", figures->duration / GTOP_SECOND, FALSE);
  gtop_json_number (json, "lost_records", (double) figures->model->lost, TRUE);
  gtop_json_number (json, "not_shown", (double) summary.not_shown, TRUE);
  gtop_json_text (json, "state", *summary.state ? summary.state : NULL);
  add_process (json, figures, &summary);

  g_autoptr (GPtrArray) rows = gtop_report_rows (report);
  gtop_json_open_array (json, "elements");
  GTOP_EACH (GtopElement, element, rows)
    add_element (json, element);
  gtop_json_close_array (json);
  gtop_json_open_array (json, "threads");
  GTOP_EACH (GtopStage, stage, figures->stages)
    add_thread (json, stage);
  gtop_json_close_array (json);
  gtop_json_add_devices (json, figures);
  add_spans (json, gtop_figures_spans (figures, NULL));
  add_slow_frames (json, figures);
  gtop_json_verdict (json, "verdict", report->verdicts->pdata[0]);
  gtop_json_open_array (json, "verdicts");
  GTOP_EACH (GtopVerdict, verdict, report->verdicts)
    gtop_json_verdict (json, NULL, verdict);
  gtop_json_close_array (json);
  gtop_json_close_object (json);
}
