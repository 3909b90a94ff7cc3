/* RFC 4180: a row for each element, with the metrics under their JSON names. */
#include "export/wording.h"
#include "model/devices.h"
#include "model/links.h"

#include <string.h>

/* A spreadsheet runs a cell that starts with one of these, even after spaces and inside quotes. */
static gboolean is_formula (const char *text) {
  while (g_unichar_isspace (g_utf8_get_char (text)))
    text = g_utf8_next_char (text);
  return *text && g_utf8_strchr ("=+-@＝＋－＠", -1, g_utf8_get_char (text));
}

/* Where a semicolon parts the cells, as in much of Europe, what follows one starts a cell too. */
static void add_text (GString *out, const char *text) {
  text = text ? text : "";
  if (!text[gtop_plain_length (text)] && !strpbrk (text, ",\";") && !is_formula (text)) {
    g_string_append (g_string_append_c (out, ','), text);
    return;
  }
  g_autofree char *printable = gtop_printable_text (text, FALSE, FALSE);
  const char *quote = strpbrk (printable, ",\";") ? "\"" : "";
  g_string_append (g_string_append_c (out, ','), quote);
  for (const char *at = printable; *at; at++) {
    if ((at == printable || at[-1] == ';') && is_formula (at))
      g_string_append_c (out, '\'');
    if (*at == '"')
      g_string_append_c (out, '"');
    g_string_append_c (out, *at);
  }
  g_string_append (out, quote);
}

static void add_number (GString *out, double value, gboolean is_whole) {
  g_string_append_c (out, ',');
  if (isfinite (value))
    gtop_export_number (out, gtop_export_round (value, is_whole));
}

static void add_row (GString *out, const GtopReport *report, const GtopElement *element,
                     const GtopVerdict *verdict, double device_load) {
  gtop_export_number (out, gtop_export_round ((double) report->figures->model->time_ns / GTOP_SECOND, FALSE));
  add_number (out, report->figures->duration / GTOP_SECOND, FALSE);
  add_text (out, element->path);
  add_text (out, element->entity->name);
  add_text (out, element->entity->type);
  g_string_append_c (
      g_string_append (g_string_append_c (out, ','), gtop_counts_noun (gtop_element_counts (element))), 's');
  add_text (out, verdict ? gtop_verdict_kind_name (verdict->kind) : NULL);
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
    if (metric->json)
      add_number (out, gtop_metric_read (metric, element), gtop_metric_is_whole (metric));
  const GtopPad *pad = gtop_busiest_pad (gtop_element_rated_pads (element));
  const GtopPad *link = !pad || (pad->entity->flags & GTOP_OUTPUT) ? pad : pad->peer;
  add_text (out, link ? gtop_link_memory (link).text : NULL);
  add_number (out, link ? gtop_link_pixel_rate (link) : NAN, TRUE);
  add_number (out, device_load, FALSE);
  g_string_append (out, "\r\n");
}

void gtop_export_csv (const GtopReport *report, GString *out) {
  if (!report->is_sequel) {
    g_string_append (out, "time_s,duration_s,path,name,factory,unit,verdict");
    for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
      if (metric->json)
        add_text (out, metric->json);
    g_string_append (out, ",memory,pixels_per_s,device_load_pct\r\n");
  }
  g_autoptr (GPtrArray) rows = gtop_report_rows (report);
  double device_load = gtop_figures_device_load (report->figures);
  g_autofree GtopBlame *blames = gtop_verdicts_by_element (report->verdicts, report->figures);
  GTOP_EACH (GtopElement, element, rows)
    add_row (out, report, element, blames[element->index].verdict, device_load);
}
