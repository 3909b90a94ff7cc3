/* Late frames and spans as lines of text. Each part starts with an empty line, and is left out if empty. */
#pragma once

#include "export/export.h"

/* The latest @most of them. */
void gtop_append_late_frames (GString *out, const GtopReport *report, guint most);
void gtop_append_spans (GString *out, const GtopReport *report);
