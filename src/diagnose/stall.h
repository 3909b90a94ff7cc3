/* Notices that data has stopped, and follows the waits to whoever started them. */
#pragma once

#include "diagnose/graph.h"

#define GTOP_STALL_NS (3.0 * GTOP_SECOND)

/* The longest of 3 s, three of @pad's usual gaps and the reported latency, in ns. */
double gtop_pad_patience (const GtopPad *pad);
/* Whether it has been silent for that long. */
gboolean gtop_pad_is_overdue (const GtopPad *pad);
/* @graph covers the recent past, start-up included. Returns: (transfer full) (nullable) */
GtopVerdict *gtop_judge_stall (const GtopGraph *graph);
