/* Follows buffers through elements and on to the sinks. For the push hooks. */
#pragma once

#include "tracer/route.h"

/* Every buffer is followed up to 2,000 a second and in bursts of 200, and a sample of them above that. */
#define GTOP_TRACE_INTERVAL_NS (500 * GTOP_US)
#define GTOP_TRACE_BURST_NS (100 * GTOP_MS)

static inline gboolean gtop_latency_is_due (GtopRoute *route, guint64 now) {
  if (G_LIKELY (now < route->next_trace_at))
    return FALSE;
  route->next_trace_at =
      MAX (route->next_trace_at, gtop_minus (now, GTOP_TRACE_BURST_NS)) + GTOP_TRACE_INTERVAL_NS;
  return TRUE;
}

/* Ends the buffer's stay in the element that pushes it. Returns when it left its source, or 0. */
guint64 gtop_latency_depart (GtopFrame *sender, GtopRoute *route, const GstBuffer *buffer, guint64 now);
/* Begins its stay in the element that @frame has just entered. */
void gtop_latency_arrive (GtopFrame *frame, GtopRoute *route, const GstBuffer *buffer, guint64 now,
                          guint64 born);
/* For a traced @frame that has just been left. */
void gtop_latency_return (const GtopThread *thread, const GtopFrame *frame, guint64 now);
