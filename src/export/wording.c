#include "export/wording.h"

#include "record/mask.h"

#include <string.h>

GPtrArray *gtop_report_rows (const GtopReport *report) {
  return gtop_metric_sort (report->sort, report->figures, report->is_inverted);
}

char *gtop_report_heading (const GtopReport *report) {
  const GtopFigures *figures = report->figures;
  GtopSummary summary = gtop_summary_of (figures);
  GtopText duration = gtop_format_time (figures->duration);
  GString *line = g_string_new (NULL);
  if (figures->scope == GTOP_SCOPE_RUN)
    g_string_printf (line, "gst-top  %s  whole run, %s", summary.name, duration.text);
  else
    g_string_printf (line, "gst-top  %s  %s%s%s  last %s", summary.name, summary.state,
                     *summary.state ? "  " : "", gtop_format_clock (figures->model->time_ns).text,
                     duration.text);
  if (!isnan (summary.cpu_pct))
    g_string_append_printf (line, "  %s (%s unattributed)", gtop_summary_cpu (&summary).text,
                            gtop_format_percent (summary.unattributed_pct).text);
  if (figures->model->lost)
    g_string_append_printf (line, "  %" G_GUINT64_FORMAT " records lost", figures->model->lost);
  if (summary.not_shown)
    g_string_append_printf (line, "  %" G_GUINT64_FORMAT " more not shown", summary.not_shown);
  return g_string_free (line, FALSE);
}

char *gtop_verdict_ceiling (const GtopVerdict *verdict) {
  if (!isfinite (verdict->ceiling))
    return NULL;
  return verdict->sink ? g_strdup_printf ("Ceiling: %s at %s",
                                          gtop_format_rate (verdict->ceiling, verdict->counts, FALSE).text,
                                          verdict->sink)
                       : g_strdup_printf ("Ceiling: %s a second", gtop_format_number (verdict->ceiling).text);
}

char *gtop_advice_command (const GtopAdvice *advice) {
  if (!advice->pipeline)
    return NULL;
  /* To be pasted, so line breaks and file names stay as typed. */
  g_autofree char *masked = gtop_mask_secrets (advice->pipeline),
                  *printable = gtop_printable_text (masked, FALSE, TRUE), *quoted = g_shell_quote (printable);
  return g_strconcat ("gst-top ", quoted, NULL);
}

gboolean gtop_report_has_column (const GtopReport *report, const GtopMetric *metric) {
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

gboolean gtop_metric_is_whole (const GtopMetric *metric) {
  return metric->unit == GTOP_UNIT_COUNT || metric->unit == GTOP_UNIT_NS || metric->unit == GTOP_UNIT_BYTES;
}

double gtop_export_round (double value, gboolean is_whole) {
  return is_whole ? nearbyint (value) : nearbyint (value * 1e4) / 1e4;
}

void gtop_export_number (GString *out, double value) {
  value += 0.0; /* no "-0" */
  /* Nearly all have been through gtop_export_round, and need no more than its four decimals. */
  if (value >= 0 && value < 1e11 && gtop_export_round (value, FALSE) == value) {
    GtopText fixed = gtop_format_fixed (value, 4);
    gsize length = strlen (fixed.text);
    while (fixed.text[length - 1] == '0')
      length--;
    g_string_append_len (out, fixed.text, (gssize) length - (fixed.text[length - 1] == '.'));
    return;
  }
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append (out, g_ascii_formatd (text, sizeof text, "%.15g", value));
}

void gtop_append_line (GString *out, const char *prefix, const char *text, gboolean ascii) {
  gtop_append_printable (g_string_append (out, prefix), text, ascii, FALSE);
  g_string_append_c (out, '\n');
}

void gtop_append_padded (GString *out, const char *text, int width, gboolean ascii) {
  g_autofree char *printable = gtop_printable_text (text, ascii, FALSE);
  int padding = MAX (ABS (width) - gtop_text_width (printable), 0);
  g_string_append_printf (out, "%*s%s%*s", width < 0 ? padding : 0, "", printable, width < 0 ? 0 : padding,
                          "");
}

char *gtop_export_shorten (const char *text, glong max_characters) {
  char *printable = gtop_printable_text (text, FALSE, FALSE);
  if (g_utf8_strlen (printable, -1) <= max_characters)
    return printable;
  *g_utf8_offset_to_pointer (printable, max_characters - 1) = '\0';
  char *cut = g_strconcat (printable, "…", NULL);
  g_free (printable);
  return cut;
}

GtopCounts gtop_element_counts (const GtopElement *element) {
  return gtop_pad_counts (gtop_busiest_pad (gtop_element_rated_pads (element)));
}

char *gtop_element_caption (const GtopElement *element) {
  double fill = gtop_read (element, "fill"), busy = gtop_read (element, "busy");
  if (!isnan (fill))
    return g_strdup_printf ("busy %s, %s full", gtop_format_percent (busy).text,
                            gtop_format_percent (fill).text);
  if (isnan (busy) && !isnan (gtop_read (element, "cpu")))
    return g_strdup_printf ("cpu %s", gtop_format_percent (gtop_read (element, "cpu")).text);
  return g_strdup_printf ("busy %s, mean %s", gtop_format_percent (busy).text,
                          gtop_format_time (gtop_read (element, "mean")).text);
}

GtopText gtop_busy_colour (double percent) {
  static const double stops[][3] = { { 255, 251, 235 }, { 253, 196, 98 }, { 244, 104, 84 } };
  GtopText colour = { "#e2e4e8" };
  if (isnan (percent))
    return colour;
  guint stop = percent > 50;
  double part = CLAMP (percent, 0, 100) / 50 - stop;
  for (gsize i = 0; i < 3; i++)
    g_snprintf (colour.text + 1 + 2 * i, 3, "%02x",
                (guint) (stops[stop][i] + part * (stops[stop + 1][i] - stops[stop][i])));
  return colour;
}

GtopText gtop_link_caption (const GtopPad *output, gboolean brief) {
  return gtop_format_rate (
      gtop_per_second (gtop_counters_get (&output->counters, GTOP_BUFFERS), output->element->span),
      gtop_pad_counts (output), brief);
}
