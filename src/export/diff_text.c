#include "export/diff.h"

#include "export/wording.h"
#include "record/mask.h"

#define MAX_NAME_WIDTH 48
#define WHOLE "(overall)"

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
  const char *from = gtop_side_verdict (&comparison->sides[GTOP_BEFORE])->element,
             *to = gtop_side_verdict (&comparison->sides[GTOP_AFTER])->element;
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
    if (pair->in[side] && !gtop_pair_is_whole (pair))
      say (out, ascii, "%s%s", out->len > start ? ", " : heading, pair->in[side]->label);
  g_string_append (out, out->len > start ? "\n" : "");
}

typedef struct {
  const char *label;
  GtopDifference differences[GTOP_N_COMPARED];
} Row;

static void add_row (GArray *rows, const GtopComparison *comparison, const GtopPair *pair) {
  Row row = { .label = pair ? gtop_pair_element (pair)->label : WHOLE };
  for (guint i = 0; i < GTOP_N_COMPARED; i++)
    row.differences[i] = gtop_compare (comparison, pair, gtop_metric_find (gtop_compared_keys[i]));
  g_array_append_val (rows, row);
}

static void say_marked (GString *out, const GArray *rows, int name_width, gboolean ascii) {
  const GtopDifference *overall_rate = &g_array_index (rows, Row, 0).differences[0];
  guint n_marked = 0, n_judged = 0, n_followers = 0;
  for (guint i = 0; i < rows->len * GTOP_N_COMPARED; i++) {
    const Row *row = &g_array_index (rows, Row, i / GTOP_N_COMPARED);
    const GtopDifference *difference = &row->differences[i % GTOP_N_COMPARED];
    const GtopMetric *metric = gtop_metric_find (gtop_compared_keys[i % GTOP_N_COMPARED]);
    n_judged += !isnan (difference->variation);
    /* Every element of a chain has the same rate, which is said once. */
    gboolean follows =
        metric->unit == GTOP_UNIT_RATE && difference != overall_rate && overall_rate->is_marked &&
        fabs (difference->percent - overall_rate->percent) < 0.1 * fabs (overall_rate->percent);
    n_followers += follows && difference->is_marked;
    if (!difference->is_marked || follows)
      continue;
    g_string_append (out, n_marked++ ? "* " : "\nChanges beyond the runs' own variation:\n* ");
    gtop_append_padded (out, row->label, name_width, ascii);
    say (out, ascii, "  %-14s", metric->key);
    gtop_append_padded (out, format_value (metric, difference->values[GTOP_BEFORE]).text, -9, ascii);
    g_string_append (out, ascii ? " -> " : " → ");
    gtop_append_padded (out, format_value (metric, difference->values[GTOP_AFTER]).text, 8, ascii);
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
  for (guint i = 0; i < GTOP_N_COMPARED; i++)
    g_string_append_printf (out, "%9s%*s", gtop_metric_find (gtop_compared_keys[i])->title,
                            i + 1 < GTOP_N_COMPARED ? 8 : 0, "");
  for (guint i = 0; i < rows->len; i++) {
    const Row *row = &g_array_index (rows, Row, i);
    gtop_append_padded (g_string_append (out, "\n  "), row->label, name_width, ascii);
    for (guint j = 0; j < GTOP_N_COMPARED; j++) {
      const GtopDifference *difference = &row->differences[j];
      double after = difference->values[GTOP_AFTER];
      gtop_append_padded (out, format_value (gtop_metric_find (gtop_compared_keys[j]), after).text, -9,
                          ascii);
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
    const GtopVerdict *verdict = gtop_side_verdict (&comparison->sides[i]);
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
