#include "export/diff.h"

#include "export/json.h"
#include "export/wording.h"
#include "model/overall.h"
#include "record/mask.h"

#define MAX_NAME_WIDTH 48
#define WHOLE "(overall)"

static const char *const compared[] = { "fps", "mean", "p99", "cpu_per_buffer", "latency" };
#define N_COMPARED G_N_ELEMENTS (compared)

static gboolean is_in_both (const GtopPair *pair) {
  return pair->in[GTOP_BEFORE] && pair->in[GTOP_AFTER];
}

static const GtopVerdict *verdict_of (const GtopComparison *comparison, guint side) {
  return comparison->sides[side].verdicts->pdata[0];
}

static GtopText format_value (const GtopMetric *metric, double value) {
  return metric->unit == GTOP_UNIT_NS ? gtop_format_time (value) : gtop_format_number (value);
}

G_GNUC_PRINTF (3, 4) static void say (GString *out, gboolean ascii, const char *format, ...) {
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_autofree char *printable = gtop_printable_text (text, ascii, FALSE);
  g_string_append (out, printable);
}

static void say_bottleneck (GString *out, const GtopComparison *comparison, gboolean ascii) {
  const char *from = verdict_of (comparison, GTOP_BEFORE)->element,
             *to = verdict_of (comparison, GTOP_AFTER)->element;
  gboolean is_known, moved = gtop_bottleneck_moved (comparison, &is_known);
  if (!is_known)
    say (out, ascii, "Whether the bottleneck moved is not known.");
  else if (!from && !to)
    say (out, ascii, "Neither run has a bottleneck.");
  else if (!from || !to)
    say (out, ascii, from ? "The bottleneck, %s, is gone." : "There is a new bottleneck: %s.",
         from ? from : to);
  else if (moved)
    say (out, ascii, "The bottleneck moved from %s to %s.", from, to);
  else
    say (out, ascii, "The bottleneck did not move: it is %s.", to);
  g_string_append_c (out, '\n');
}

static void say_unpaired (GString *out, const GtopComparison *comparison, guint side, gboolean ascii) {
  gsize start = out->len;
  const char *heading = side == GTOP_AFTER ? "Added: " : "Gone: ";
  GTOP_EACH (GtopPair, pair, comparison->pairs)
    if (pair->in[side] && !is_in_both (pair))
      say (out, ascii, "%s%s", out->len > start ? ", " : heading, pair->in[side]->label);
  g_string_append (out, out->len > start ? "\n" : "");
}

typedef struct {
  const char *label;
  GtopDifference differences[N_COMPARED];
} Row;

static void add_row (GArray *rows, const GtopComparison *comparison, const GtopPair *pair) {
  Row row = { .label = pair ? gtop_pair_element (pair)->label : WHOLE };
  for (guint i = 0; i < N_COMPARED; i++)
    row.differences[i] = gtop_compare (comparison, pair, gtop_metric_find (compared[i]));
  g_array_append_val (rows, row);
}

static void say_padded (GString *out, gboolean ascii, const char *text, int width, gboolean to_right) {
  int padding = MAX (width - gtop_text_width (text), 0);
  say (out, ascii, "%*s%s%*s", to_right ? padding : 0, "", text, to_right ? 0 : padding, "");
}

static void say_marked (GString *out, const GArray *rows, int name_width, gboolean ascii) {
  const GtopDifference *overall_rate = &g_array_index (rows, Row, 0).differences[0];
  guint n_marked = 0, n_judged = 0, n_followers = 0;
  for (guint i = 0; i < rows->len * N_COMPARED; i++) {
    const Row *row = &g_array_index (rows, Row, i / N_COMPARED);
    const GtopDifference *difference = &row->differences[i % N_COMPARED];
    const GtopMetric *metric = gtop_metric_find (compared[i % N_COMPARED]);
    n_judged += !isnan (difference->variation);
    /* Every element of a chain has the same rate, which is said once. */
    gboolean follows =
        metric->unit == GTOP_UNIT_RATE && difference != overall_rate && overall_rate->is_marked &&
        fabs (difference->percent - overall_rate->percent) < 0.1 * fabs (overall_rate->percent);
    n_followers += follows && difference->is_marked;
    if (!difference->is_marked || follows)
      continue;
    g_string_append (out, n_marked++ ? "* " : "\nChanges beyond the runs' own variation:\n* ");
    say_padded (out, ascii, row->label, name_width, FALSE);
    say (out, ascii, "  %-14s", metric->key);
    say_padded (out, ascii, format_value (metric, difference->values[GTOP_BEFORE]).text, 9, TRUE);
    g_string_append (out, ascii ? " -> " : " → ");
    say_padded (out, ascii, format_value (metric, difference->values[GTOP_AFTER]).text, 8, FALSE);
    say (out, ascii, " %7s  %s", gtop_format_change (difference->percent).text,
         (difference->percent > 0) == (metric->unit == GTOP_UNIT_RATE) ? "better" : "worse");
    g_string_append_c (out, '\n');
  }
  if (n_followers > 0)
    g_string_append_printf (out, "  The rate of %u element%s changed with the overall rate.\n", n_followers,
                            n_followers > 1 ? "s" : "");
  if (n_marked == 0)
    g_string_append (out, n_judged
                              ? "\nNo change exceeds the runs' own variation.\n"
                              : "\nNothing is marked: a run's own variation takes three ticks of data to "
                                "tell. Make the runs longer, or their ticks shorter with -d.\n");
}

static void say_table (GString *out, const GArray *rows, int name_width, gboolean ascii) {
  g_string_append_printf (out, "\nB, and the change from A:\n  %-*s", name_width, "ELEMENT");
  for (guint i = 0; i < N_COMPARED; i++)
    g_string_append_printf (out, "%9s%*s", gtop_metric_find (compared[i])->title, i + 1 < N_COMPARED ? 8 : 0,
                            "");
  for (guint i = 0; i < rows->len; i++) {
    const Row *row = &g_array_index (rows, Row, i);
    say_padded (g_string_append (out, "\n  "), ascii, row->label, name_width, FALSE);
    for (guint j = 0; j < N_COMPARED; j++) {
      const GtopDifference *difference = &row->differences[j];
      double after = difference->values[GTOP_AFTER];
      say_padded (out, ascii, format_value (gtop_metric_find (compared[j]), after).text, 9, TRUE);
      say (out, ascii, "%7s%c", isnan (after) ? "" : gtop_format_change (difference->percent).text,
           difference->is_marked ? '*' : ' ');
    }
    while (out->str[out->len - 1] == ' ')
      g_string_truncate (out, out->len - 1);
  }
  g_string_append_c (out, '\n');
}

void gtop_export_diff_text (const GtopComparison *comparison, gboolean ascii, GString *out) {
  for (guint i = 0; i < 2; i++) {
    const GtopSide *side = &comparison->sides[i];
    const GtopVerdict *verdict = verdict_of (comparison, i);
    g_autofree char *name = gtop_mask_secrets (side->name);
    double duration = side->figures->duration;
    say (out, ascii, "%c  %s, %s", 'A' + i, name,
         (duration < 100.0 * GTOP_SECOND ? gtop_format_time (duration)
                                         : gtop_format_clock ((guint64) duration))
             .text);
    if (side->figures->model->lost)
      say (out, ascii, ", %" G_GUINT64_FORMAT " records lost", side->figures->model->lost);
    say (g_string_append (out, "\n   "), ascii, "[%s] %s", gtop_verdict_kind_name (verdict->kind),
         verdict->text);
    g_string_append_c (out, '\n');
  }
  say_bottleneck (g_string_append_c (out, '\n'), comparison, ascii);
  say_unpaired (out, comparison, GTOP_AFTER, ascii);
  say_unpaired (out, comparison, GTOP_BEFORE, ascii);

  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  int name_width = gtop_text_width (WHOLE);
  add_row (rows, comparison, NULL);
  GTOP_EACH (GtopPair, pair, comparison->pairs)
    if (pair->in[GTOP_AFTER]) {
      int width = gtop_text_width (pair->in[GTOP_AFTER]->label);
      name_width = CLAMP (width, name_width, MAX_NAME_WIDTH);
      add_row (rows, comparison, pair);
    }
  say_marked (out, rows, name_width, ascii);
  say_table (out, rows, name_width, ascii);
}

static void add_changes (GtopJson *json, const GtopComparison *comparison, const GtopPair *pair) {
  for (guint i = 0; i < N_COMPARED; i++) {
    const GtopMetric *metric = gtop_metric_find (compared[i]);
    if (!pair && !gtop_metric_is_overall (metric))
      continue;
    GtopDifference difference = gtop_compare (comparison, pair, metric);
    gboolean is_time = metric->unit == GTOP_UNIT_NS;
    g_autofree char *name = g_strconcat (metric->key, is_time ? "_ns" : "", NULL);
    gtop_json_open_object (json, name);
    gtop_json_number (json, "a", difference.values[GTOP_BEFORE], is_time);
    gtop_json_number (json, "b", difference.values[GTOP_AFTER], is_time);
    gtop_json_number (json, "change_pct", difference.percent, FALSE);
    gtop_json_number (json, "variation", difference.variation, is_time);
    gtop_json_boolean (json, "significant", difference.is_marked);
    gtop_json_close_object (json);
  }
}

static void add_run (GtopJson *json, const char *letter, const GtopSide *side) {
  const GtopVerdict *worst = side->verdicts->pdata[0];
  g_autofree char *valid = g_utf8_make_valid (side->name, -1), *name = gtop_mask_secrets (valid);
  gtop_json_open_object (json, letter);
  gtop_json_text (json, "input", name);
  gtop_json_number (json, "duration_s", side->figures->duration / GTOP_SECOND, FALSE);
  gtop_json_number (json, "lost_records", (double) side->figures->model->lost, TRUE);
  gtop_json_verdict (json, "verdict", worst);
  gtop_json_close_object (json);
}

static void add_unpaired (GtopJson *json, const char *name, const GtopComparison *comparison, guint side) {
  gtop_json_open_array (json, name);
  GTOP_EACH (GtopPair, pair, comparison->pairs)
    if (!is_in_both (pair) && pair->in[side])
      gtop_json_text (json, NULL, pair->in[side]->label);
  gtop_json_close_array (json);
}

void gtop_export_diff_json (const GtopComparison *comparison, GString *out) {
  g_autoptr (GtopJson) json = gtop_json_new (out, TRUE);
  gtop_json_open_object (json, NULL);
  gtop_json_text (json, "schema", "gst-top-diff/1");
  add_run (json, "a", &comparison->sides[GTOP_BEFORE]);
  add_run (json, "b", &comparison->sides[GTOP_AFTER]);
  gtop_json_open_object (json, "bottleneck");
  gboolean is_known, moved = gtop_bottleneck_moved (comparison, &is_known);
  gtop_json_text (json, "a", verdict_of (comparison, GTOP_BEFORE)->element);
  gtop_json_text (json, "b", verdict_of (comparison, GTOP_AFTER)->element);
  if (is_known)
    gtop_json_boolean (json, "moved", moved);
  else
    gtop_json_null (json, "moved");
  gtop_json_close_object (json);
  gtop_json_open_object (json, "overall");
  add_changes (json, comparison, NULL);
  gtop_json_close_object (json);

  gtop_json_open_array (json, "elements");
  GTOP_EACH (GtopPair, pair, comparison->pairs) {
    const GtopElement *element = gtop_pair_element (pair);
    gtop_json_open_object (json, NULL);
    gtop_json_text (json, "path", element->path);
    gtop_json_text (json, "name", element->entity->name);
    gtop_json_text (json, "factory", element->entity->type);
    add_changes (json, comparison, pair);
    gtop_json_close_object (json);
  }
  gtop_json_close_array (json);
  add_unpaired (json, "added", comparison, GTOP_AFTER);
  add_unpaired (json, "gone", comparison, GTOP_BEFORE);
  gtop_json_close_object (json);
}
