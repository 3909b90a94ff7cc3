/* Notices that data has stopped, and follows the waits to whoever started them. */
#pragma once

#include "diagnose/graph.h"

/* Whether @pad has been silent for the longest of 3 s, three of its usual gaps and the reported latency. */
gboolean gtop_pad_is_overdue (const GtopPad *pad);
/* @graph covers the recent past, start-up included. Returns: (transfer full) (nullable) */
GtopVerdict *gtop_judge_stall (const GtopGraph *graph);
