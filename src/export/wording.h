/* What several formats say, and must say alike. */
#pragma once

#include "export/export.h"

/* Returns: (transfer container): the elements in the report's order. */
GPtrArray *gtop_report_rows (const GtopReport *report);
/* Returns: (transfer full): the pipeline, the time covered and the process's CPU, with two spaces between. */
char *gtop_report_heading (const GtopReport *report);
/* Returns: (transfer full) (nullable): "Ceiling: 46.6 fps at display", or NULL where it is unknown. */
char *gtop_verdict_ceiling (const GtopVerdict *verdict);
/* Returns: (transfer full) (nullable): a shell command that runs the advised pipeline, less its secrets. */
char *gtop_advice_command (const GtopAdvice *advice);
/* Whether a table for people should have this column: those for what most pipelines lack can be left out. */
gboolean gtop_report_has_column (const GtopReport *report, const GtopMetric *metric);

/* Whether programs are given @metric without a fraction. */
gboolean gtop_metric_is_whole (const GtopMetric *metric);
/* @value as programs are given it: whole, or to four places. */
double gtop_export_round (double value, gboolean is_whole);
/* Appends a finite @value in its shortest form, the same in any locale. */
void gtop_export_number (GString *out, double value);
/* Appends @prefix, and @text made printable, as a line. */
void gtop_append_line (GString *out, const char *prefix, const char *text, gboolean ascii);
/* Appends @text made printable, with spaces after it up to @width columns, or before it if that is negative.
 */
void gtop_append_padded (GString *out, const char *text, int width, gboolean ascii);
/* Returns: (transfer full): @text made printable, and cut to @max_characters. */
char *gtop_export_shorten (const char *text, glong max_characters);

/* What an element's rate counts. */
GtopCounts gtop_element_counts (const GtopElement *element);
/* Returns: (transfer full): the figures in an element's box in a graph. */
char *gtop_element_caption (const GtopElement *element);
/* "#rrggbb", from pale at 0% to red at 100%, and grey for NAN. Black text is readable on all of them. */
GtopText gtop_busy_colour (double percent);
/* The rate on the link that leaves @output, over the time that its element ran. */
GtopText gtop_link_caption (const GtopPad *output, gboolean brief);
