/* The part of the text report that looks inside elements and threads. */
#pragma once

#include "export/export.h"

#define GTOP_FUNCTION_ROWS 10

/* A row of counters for each stage. */
void gtop_append_stage_counters (GString *out, const GtopReport *report);
/* The hottest @max_rows functions of each element that has samples. */
void gtop_append_functions (GString *out, const GtopReport *report, guint max_rows);
