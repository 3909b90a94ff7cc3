/* One page that needs no network: the verdicts, a sortable table, the graph and the plots. */
#include "export/html.h"

#include "config.h"

#include <string.h>

#define TEXT_CHARACTERS 2000
#define MAX_COMMAND_BYTES 20000
#define MAX_VERDICTS_BYTES 300000
#define MAX_TABLE_BYTES 1200000
#define MAX_DETAILS_BYTES 40000 /* before escaping, which can make six of one */

/* The table always has these; the rest of the metrics are behind a switch. */
static const char *const main_columns[] = { "name", "thread",  "busy", "cpu",     "mean", "p50",     "p99",
                                            "max",  "max_fps", "fps",  "latency", "fill", "dropped", NULL };

void gtop_html_text (GString *out, const char *text, glong max_characters) {
  g_autofree char *shown = gtop_export_shorten (text, max_characters),
                  *escaped = g_markup_escape_text (shown, -1);
  g_string_append (out, escaped);
}

void gtop_html_more (GString *out, guint n_left_out) {
  if (n_left_out)
    g_string_append_printf (out, "<p class=note>%u more not shown.</p>\n", n_left_out);
}

static void add_tag (GString *out, const char *open, const char *text, const char *close) {
  if (!text)
    return;
  gtop_html_text (g_string_append (out, open), text, TEXT_CHARACTERS);
  g_string_append (out, close);
}

/* The policy lets the page load nothing, and run no script but its own. */
static void add_head (GString *out, const char *heading) {
  guint8 digest[32];
  gsize size = sizeof digest;
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  g_checksum_update (checksum, (const guchar *) gtop_html_script, -1);
  g_checksum_get_digest (checksum, digest, &size);
  g_autofree char *hash = g_base64_encode (digest, size);
  g_string_append_printf (out,
                          "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
                          "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
                          "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                          "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n<style>%s</style>\n",
                          hash, gtop_html_style);
  add_tag (out, "<title>", heading, "</title></head><body>\n");
}

static void add_advice (GString *out, const GtopAdvice *advice) {
  g_autofree char *command = gtop_advice_command (advice);
  g_autofree char *escaped = command ? g_markup_escape_text (command, -1) : NULL;
  add_tag (out, "<li>", advice->text, "");
  if (escaped && strnlen (escaped, MAX_COMMAND_BYTES) < MAX_COMMAND_BYTES)
    g_string_append_printf (out, "<pre>%s</pre>", escaped);
  g_string_append (out, "</li>\n");
}

static void add_verdicts (GString *out, const GtopReport *report) {
  guint i = 0;
  for (gsize limit = out->len + MAX_VERDICTS_BYTES; i < report->verdicts->len && out->len < limit; i++) {
    const GtopVerdict *verdict = report->verdicts->pdata[i];
    const char *kind = gtop_verdict_kind_name (verdict->kind);
    g_autofree char *ceiling = gtop_verdict_ceiling (verdict);
    g_string_append_printf (out, "<section class=\"verdict %s\"><p class=lead><b>%s</b> ", kind, kind);
    add_tag (out, "", verdict->text, "</p>\n");
    for (guint note = GTOP_NOTES_IN_TEXT; note < verdict->notes->len && out->len < limit; note++)
      add_tag (out, "<p>", verdict->notes->pdata[note], "</p>\n");
    add_tag (out, "<p>", ceiling, "</p>\n");
    g_string_append (out, "<ol>");
    GTOP_EACH (GtopAdvice, advice, verdict->advice)
      add_advice (out, advice);
    g_string_append (out, "</ol></section>\n");
  }
  gtop_html_more (out, report->verdicts->len - i);
}

/* Returns: (transfer container): the main metrics, the one sorted by, and then any other that has a value. */
static GPtrArray *choose_columns (const GtopReport *report, guint *n_main) {
  GPtrArray *columns = g_ptr_array_new ();
  for (const char *const *key = main_columns; *key; key++)
    if (gtop_report_has_column (report, gtop_metric_find (*key)))
      g_ptr_array_add (columns, (gpointer) gtop_metric_find (*key));
  if (!g_ptr_array_find (columns, report->sort, NULL))
    g_ptr_array_add (columns, (gpointer) report->sort);
  *n_main = columns->len;
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
    GTOP_EACH (GtopElement, element, report->figures->rows)
      if (!isnan (gtop_metric_read (metric, element)) && !g_ptr_array_find (columns, metric, NULL))
        g_ptr_array_add (columns, (gpointer) metric);
  return columns;
}

static void add_cell (GString *out, const GtopMetric *metric, const GtopElement *element, gboolean is_extra) {
  double value = gtop_metric_read (metric, element);
  g_autofree char *text = gtop_metric_format (metric, element);
  g_string_append (out, is_extra ? "<td class=x" : "<td");
  if (!isnan (value))
    gtop_export_number (g_string_append (out, " data-v="), gtop_export_round (value, FALSE));
  if (!isnan (value) && g_str_equal (metric->key, "busy"))
    g_string_append_printf (out, " style=\"color:#000;background:%s\"", gtop_busy_colour (value).text);
  gtop_html_text (g_string_append_c (out, '>'), text, GTOP_HTML_NAME_CHARACTERS);
  if (!metric->read && element->entity->type) {
    gtop_html_text (g_string_append (out, " <small>"), element->entity->type, GTOP_HTML_NAME_CHARACTERS);
    g_string_append (out, "</small>");
  }
}

static void add_table (GString *out, const GtopReport *report) {
  guint n_main, n_rows = 0;
  g_autoptr (GPtrArray) columns = choose_columns (report, &n_main), rows = gtop_report_rows (report);
  g_autofree GtopBlame *blames = gtop_verdicts_by_element (report->verdicts, report->figures);
  gboolean ascends = (report->sort->unit == GTOP_UNIT_TEXT) != report->is_inverted;
  g_string_append (out, "<h2>Elements</h2>\n<input type=checkbox id=all> <label for=all>Show every metric"
                        "</label>\n<div class=scroll><table id=elements><thead><tr>");
  for (guint i = 0; i < columns->len; i++) {
    const GtopMetric *metric = columns->pdata[i];
    g_string_append_printf (out, "<th data-key=%s%s", metric->key, i < n_main ? "" : " class=x");
    if (metric == report->sort)
      g_string_append (out, ascends ? " aria-sort=ascending" : " aria-sort=descending");
    add_tag (out, "><button title=\"", metric->help, "\">");
    add_tag (out, "", metric->title, "</button>");
  }
  g_string_append (out, "</thead><tbody>\n");
  for (gsize limit = out->len + MAX_TABLE_BYTES; n_rows < rows->len && out->len < limit; n_rows++) {
    const GtopElement *element = rows->pdata[n_rows];
    g_string_append (out, blames[element->index].is_named ? "<tr class=blamed>" : "<tr>");
    for (guint i = 0; i < columns->len; i++)
      add_cell (out, columns->pdata[i], element, i >= n_main);
    g_string_append_c (out, '\n');
  }
  g_string_append (out, "</tbody></table></div>\n");
  gtop_html_more (out, rows->len - n_rows);
}

/* As the text report has them. */
static void add_details (GString *out, const GtopReport *report) {
  GtopReport in_unicode = *report;
  g_autoptr (GString) text = g_string_new (NULL);
  in_unicode.ascii = FALSE;
  gtop_export_details (&in_unicode, text);
  const char *end = memrchr (text->str, '\n', MIN (text->len, MAX_DETAILS_BYTES));
  if (!end)
    return;
  g_autofree char *escaped = g_markup_escape_text (text->str, end - text->str);
  g_string_append_printf (out, "<h2>Details</h2>\n<pre class=details>%s%s</pre>\n", escaped,
                          end[1] ? "\n  The rest is in the text report." : "");
}

void gtop_export_html (const GtopReport *report, GString *out) {
  g_autofree char *heading = gtop_report_heading (report);
  add_head (out, heading);
  add_tag (out, "<h1>", heading, "</h1>\n");
  add_verdicts (out, report);
  if (report->figures->rows->len > 0) {
    add_table (out, report);
    gtop_html_graph (report, out);
    gtop_html_plots (report, out);
    add_details (out, report);
  }
  g_string_append_printf (out,
                          "<p class=note>Written by gst-top " GTOP_VERSION ". A dash is a value that was not "
                          "measured.</p>\n<script>%s</script></body></html>\n",
                          gtop_html_script);
}
