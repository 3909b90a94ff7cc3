/* The elements as a table of plain text. */
#pragma once

#include "export/export.h"

/* Their names, and then @columns, which ends with NULL. */
void gtop_append_table (GString *out, const GtopReport *report, const GtopMetric *const *columns,
                        guint max_rows);
