/* A POSIX CPU timer fires only at the kernel's tick. Frames that keep step with the tick would always be
 * sampled at the same moments, so each is started up to a tick later, if it has the time to spare, and the
 * elements whose work keeps step all the same are marked. A timer on the wall clock would need no delay, but
 * its signal would cut the program's own sleeps short. */
#pragma once

#include "tracer/thread.h"

typedef enum {
  GTOP_STAGGER_OFF,
  GTOP_STAGGER_BARRED, /* it is needed, and could do harm */
  GTOP_STAGGER_ON,
} GtopStaggerMode;

/* Set by the profiler, with GTOP_STORE. The calls below are for streaming threads, while it is not off. */
extern GtopStaggerMode gtop_stagger_mode;

/* Call when @cell, whose slice has just been closed, is done with a frame that it may have waited for. */
void gtop_stagger (GtopThread *thread, GtopCell *cell, guint64 now);
/* Call before and, with @has_ended, after the running element's wait for @entry. */
void gtop_stagger_note_wait (GtopThread *thread, GstClock *clock, GstClockEntry *entry, gboolean has_ended);
/* Call for each slice of the running element whose CPU time was read. Sets its node's @in_step_until. */
void gtop_stagger_note_slice (GtopThread *thread, guint64 start, GtopSpent slice);

/* How long @cell has waited for a clock or a live input. Any thread may call this. */
guint64 gtop_paced_ns (const GtopCell *cell);
