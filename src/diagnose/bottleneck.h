/* The verdict on a graph that is flowing. */
#pragma once

#include "diagnose/load.h"

/* Whether a part of the graph has no time to spare. */
gboolean gtop_is_saturated (const GtopLoads *loads);
/* @previous takes the id of each of the last verdicts' culprits to that verdict's place, from 1.
 * Returns: (transfer full) */
GtopVerdict *gtop_judge_flow (const GtopLoads *loads, GHashTable *previous);
