#include "export/wording.h"
#include "model/late.h"
#include "model/profile.h"
#include "model/spans.h"

#include "export/devices.h"
#include "export/json_parts.h"
#include "record/mask.h"

#include <string.h>

/* Writes the metrics that share @first's object, which is null if none was measured. Returns the last of
 * them. */
static const GtopMetric *set_group (JsonObject *parent, const GtopMetric *first, const GtopElement *element) {
  gsize prefix = strcspn (first->json, ".") + 1;
  g_autofree char *name = g_strndup (first->json, prefix - 1);
  g_autoptr (JsonObject) group = json_object_new ();
  gboolean is_measured = FALSE;
  const GtopMetric *metric = first;
  for (; metric->json && strncmp (metric->json, first->json, prefix) == 0; metric++) {
    double value = gtop_metric_read (metric, element);
    set_number (group, metric->json + prefix, value, gtop_metric_is_whole (metric));
    is_measured |= !isnan (value);
  }
  json_object_set_object_member (parent, name, is_measured ? g_steal_pointer (&group) : NULL);
  return metric - 1;
}

static void set_functions (JsonObject *object, const GtopElement *element) {
  if (!gtop_was_sampled (element->figures)) {
    json_object_set_null_member (object, "functions");
    return;
  }
  double samples;
  g_autoptr (GArray) functions = gtop_element_functions (element, &samples);
  set_text (object, "functions_caveat", gtop_functions_caveat (element));
  JsonArray *list = add_array (object, "functions");
  for (guint i = 0; i < functions->len; i++) {
    const GtopFunction *function = &g_array_index (functions, GtopFunction, i);
    JsonObject *item = add_object (list);
    set_text (item, "name", function->name);
    set_text (item, "module", function->module);
    set_number (item, "pct", function->percent, FALSE);
    set_number (item, "samples", function->samples, TRUE);
    set_text (item, "missing", function->missing);
  }
}

static void set_spans (JsonObject *object, const GPtrArray *spans) {
  JsonArray *list = add_array (object, "spans");
  for (guint i = 0; spans && i < spans->len; i++) {
    const GtopSpan *span = spans->pdata[i];
    JsonObject *item = add_object (list);
    set_text (item, "name", span->name);
    set_number (item, "depth", span->depth, TRUE);
    set_number (item, "count", (double) span->durations.count, TRUE);
    set_number (item, "mean_ns", gtop_histogram_mean (&span->durations), TRUE);
    set_number (item, "p99_ns", gtop_histogram_quantile (&span->durations, 0.99), TRUE);
    set_number (item, "max_ns", gtop_histogram_max (&span->durations), TRUE);
  }
}

static void set_slow_frames (JsonObject *root, const GtopFigures *figures) {
  g_autoptr (GArray) frames = gtop_figures_late_frames (figures, FALSE);
  set_number (root, "slow_frame_count", gtop_figures_late_count (figures), TRUE);
  if (isnan (gtop_figures_late_count (figures))) {
    json_object_set_null_member (root, "slow_frames");
    return;
  }
  JsonArray *list = add_array (root, "slow_frames");
  for (guint i = 0; i < frames->len; i++) {
    const GtopLateFrame *frame = &g_array_index (frames, GtopLateFrame, i);
    g_autofree char *text = gtop_late_frame_describe (frame);
    JsonObject *item = add_object (list);
    set_number (item, "time_s", (double) frame->time_ns / GTOP_SECOND, FALSE);
    set_text (item, "element", frame->element);
    set_number (item, "extra_ns", frame->element ? (double) frame->episode->extra : NAN, TRUE);
    set_number (item, "usual_ns", frame->element ? (double) frame->episode->usual : NAN, TRUE);
    set_text (item, "cause", frame->cause);
    set_text (item, "sink", frame->sink);
    set_number (item, "late_ns", (double) frame->episode->late, TRUE);
    set_number (item, "dropped", (double) frame->episode->dropped, TRUE);
    set_text (item, "text", text);
  }
}

static void fill_element (JsonObject *object, const GtopElement *element) {
  g_autofree char *unit = g_strconcat (gtop_counts_noun (gtop_element_counts (element)), "s", NULL);
  set_text (object, "path", element->path);
  set_text (object, "name", element->entity->name);
  set_text (object, "factory", element->entity->type);
  set_text (object, "unit", unit);
  json_object_set_boolean_member (object, "async", element->is_async);
  json_object_set_boolean_member (object, "gone", element->entry->gone_at != 0);
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
    if (metric->json && strchr (metric->json, '.'))
      metric = set_group (object, metric, element);
    else if (metric->json)
      set_number (object, metric->json, gtop_metric_read (metric, element), gtop_metric_is_whole (metric));
  set_functions (object, element);
  set_spans (object, gtop_figures_spans (element->figures, element));
}

static void fill_thread (JsonObject *object, const GtopStage *stage) {
  set_number (object, "number", stage->number, TRUE);
  set_number (object, "tid", stage->entity->system_id ? stage->entity->system_id : NAN, TRUE);
  set_text (object, "name", stage->entity->name);
  set_number (object, "busy_pct",
              gtop_knows_state (stage->owner, GTOP_WAIT)
                  ? gtop_stage_percent (stage, gtop_busy (&stage->times))
                  : NAN,
              FALSE);
  set_number (object, "cpu_pct", gtop_stage_percent (stage, stage->times.in[GTOP_CPU]), FALSE);
  JsonObject *times = json_object_new ();
  for (GtopField state = 0; state < GTOP_N_STATES; state++)
    set_number (times, gtop_state_name (state),
                gtop_knows_state (stage->owner, state) ? gtop_stage_percent (stage, stage->times.in[state])
                                                       : NAN,
                FALSE);
  json_object_set_object_member (object, "time_pct", times);
  for (const GtopStageCounter *counter = gtop_stage_counters; counter->title; counter++)
    set_number (object, counter->json, gtop_stage_counter_read (counter, stage), FALSE);
  JsonArray *members = add_array (object, "elements");
  GTOP_EACH (GtopShare, share, stage->shares)
    if (gtop_share_is_member (share))
      json_array_add_string_element (members, share->element->label);
}

void gtop_json_fill_verdict (JsonObject *object, const GtopVerdict *verdict) {
  set_text (object, "kind", gtop_verdict_kind_name (verdict->kind));
  set_text (object, "element", verdict->element);
  set_text (object, "sink", verdict->sink);
  set_number (object, "ceiling_fps", verdict->ceiling, FALSE);
  set_text (object, "text", verdict->text);
  JsonArray *list = add_array (object, "advice"), *notes = add_array (object, "notes");
  GTOP_EACH (GtopAdvice, advice, verdict->advice) {
    JsonObject *item = add_object (list);
    set_text (item, "action", advice->action);
    set_text (item, "idle_cause", advice->idle_cause);
    set_text (item, "element", advice->element);
    set_text (item, "settings", advice->settings);
    set_number (item, "predicted_fps", advice->predicted_rate, FALSE);
    set_text (item, "text", advice->text);
    g_autofree char *pipeline = gtop_mask_secrets (advice->pipeline);
    set_text (item, "pipeline", pipeline);
  }
  GTOP_EACH (const char, note, verdict->notes)
    json_array_add_string_element (notes, note);
}

static JsonObject *process_object (const GtopFigures *figures, const GtopSummary *summary) {
  JsonObject *object = json_object_new ();
  set_number (object, "pid",
              figures->process && figures->process->system_id ? figures->process->system_id : NAN, TRUE);
  set_number (object, "cpu_pct", summary->cpu_pct, FALSE);
  set_number (object, "cpu_limit_pct", summary->cpu_limit_pct, FALSE);
  set_number (object, "unattributed_cpu_pct", summary->unattributed_pct, FALSE);
  set_number (object, "rss_bytes", summary->rss_bytes, TRUE);
  return object;
}

/* json-glib gives 46.2 as 46.200000000000003, and leaves some control characters as they are, which JSON
 * forbids or a terminal would act on. */
static void append_tidied (GString *out, const char *text) {
  gboolean is_quoted = FALSE, is_escaped = FALSE;
  for (const char *at = text, *next; *at; at = next) {
    gunichar character = g_utf8_get_char (at);
    gsize digits = is_quoted ? 0 : strspn (at, "0123456789");
    next = at + MAX (digits, (gsize) (g_utf8_next_char (at) - at));
    if (digits && *next == '.')
      gtop_export_number (out, g_ascii_strtod (at, (char **) &next));
    else if (g_unichar_iscntrl (character) && character != '\n')
      g_string_append_printf (out, "\\u%04x", character);
    else
      g_string_append_len (out, at, next - at);
    is_quoted ^= character == '"' && !is_escaped;
    is_escaped = character == '\\' && !is_escaped;
  }
}

void gtop_export_json (const GtopReport *report, GString *out) {
  const GtopFigures *figures = report->figures;
  GtopSummary summary = gtop_summary_of (figures);
  g_autoptr (JsonObject) root = json_object_new ();
  set_text (root, "schema", "gst-top/1");
  set_number (root, "time_s", (double) figures->model->time_ns / GTOP_SECOND, FALSE);
  set_number (root, "duration_s", figures->duration / GTOP_SECOND, FALSE);
  set_number (root, "lost_records", (double) figures->model->lost, TRUE);
  set_number (root, "not_shown", (double) summary.not_shown, TRUE);
  set_text (root, "state", *summary.state ? summary.state : NULL);
  json_object_set_object_member (root, "process", process_object (figures, &summary));

  JsonArray *elements = add_array (root, "elements"), *threads = add_array (root, "threads");
  g_autoptr (GPtrArray) rows = gtop_report_rows (report);
  GTOP_EACH (GtopElement, element, rows)
    fill_element (add_object (elements), element);
  GTOP_EACH (GtopStage, stage, figures->stages)
    fill_thread (add_object (threads), stage);
  gtop_json_add_devices (root, figures);
  set_spans (root, gtop_figures_spans (figures, NULL));
  set_slow_frames (root, figures);
  JsonObject *worst = json_object_new ();
  gtop_json_fill_verdict (worst, report->verdicts->pdata[0]);
  json_object_set_object_member (root, "verdict", worst);
  JsonArray *verdicts = add_array (root, "verdicts");
  GTOP_EACH (GtopVerdict, verdict, report->verdicts)
    gtop_json_fill_verdict (add_object (verdicts), verdict);
  gtop_json_append (root, !report->is_one_of_many, out);
}

void gtop_json_append (JsonObject *root, gboolean pretty, GString *out) {
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), root);
  g_autofree char *text = json_to_string (node, pretty);
  append_tidied (out, text);
  g_string_append_c (out, '\n');
}
