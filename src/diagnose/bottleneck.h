/* The verdict on a graph that is flowing. */
#pragma once

#include "diagnose/load.h"

/* Whether a part of the graph has no time to spare. */
gboolean gtop_is_saturated (const GtopLoads *loads);
/* @previous are the last verdicts, or NULL. Returns: (transfer full) */
GtopVerdict *gtop_judge_flow (const GtopLoads *loads, const GPtrArray *previous);
