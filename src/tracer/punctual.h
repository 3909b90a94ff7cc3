/* Notices, on the streaming thread, a frame that reaches a sink far later than usual or is dropped there. */
#pragma once

#include "tracer/flight.h"

#define GTOP_PACE_PERIODS 16U

/* The pace at one sink pad. Its usual gap is the median of the longest gaps of recent periods, which takes
 * bursts, such as the packets of a frame, for what they are. */
typedef struct {
  guint64 longest[GTOP_PACE_PERIODS]; /* a ring; the open period's is at @n_periods */
  guint n_periods;
  guint64 period_start, first_buffer;
} GtopPace;

/* Set by any thread that raises an alarm, and cleared by the collector. */
extern gboolean gtop_has_alarms;

/* Forgets the pace, after caps, a seek or a pause. @buffers is how many have come so far. */
void gtop_pace_restart (GtopPace *self, guint64 now, guint64 buffers);
/* For each @gap of GTOP_NOTABLE_NS or more before a buffer. */
void gtop_pace_check (GtopPace *self, GtopFlight *flight, const GtopNode *sink, guint64 now, guint64 gap,
                      guint64 buffers);
/* @sink has dropped a frame that was @late ns past its time. */
void gtop_note_drop (GtopFlight *flight, const GtopNode *sink, guint64 now, guint64 late);
