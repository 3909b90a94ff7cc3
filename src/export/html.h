/* The parts of the HTML report. Each has a limit, so that the page stays under 5 MB whatever the run. */
#pragma once

#include "export/wording.h"

#define GTOP_HTML_NAME_CHARACTERS 100

extern const char gtop_html_style[], gtop_html_script[];

/* Appends @text, cut to @max_characters, so that it is text in an element or a quoted attribute. */
void gtop_html_text (GString *out, const char *text, glong max_characters);
void gtop_html_more (GString *out, guint n_left_out);
void gtop_html_graph (const GtopReport *report, GString *out);
void gtop_html_plots (const GtopReport *report, GString *out);
