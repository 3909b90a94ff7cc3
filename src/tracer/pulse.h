/* A timer on one thread's CPU clock, whose signal notes where that thread is. For the collector's thread.
 *
 * A POSIX timer needs no permission, but fires only at the kernel's tick, and so can fall into step with a
 * frame rate. A fine one, through perf_event_open, cannot; but it is silent for time in the kernel. */
#pragma once

#include "tracer/thread.h"

typedef struct {
  guintptr address;
  const GtopCell *cell; /* to compare only, as it may be gone; NULL on a thread that is not followed */
} GtopHit;

typedef struct GtopPulse GtopPulse;

/* Takes a signal that the program has no use for, or keeps the one it has. Returns 0 if there is none.
 * When the number changes, the program has taken the old one, and every pulse must be stopped. */
int gtop_pulse_claim_signal (void);
/* Call once every pulse has been stopped. */
void gtop_pulse_release_signal (void);
/* The CPU time that one hit stands for. */
guint64 gtop_pulse_period_ns (gboolean is_fine);

/* @thread is nullable. Returns: (nullable): NULL if the thread has exited, or there are no more timers. */
GtopPulse *gtop_pulse_start (int tid, GtopThread *thread, gboolean may_be_fine);
gboolean gtop_pulse_is_fine (const GtopPulse *self);
void gtop_pulse_stop (GtopPulse *self);
/* Returns FALSE when there is none left. */
gboolean gtop_pulse_next (GtopPulse *self, GtopHit *hit);
