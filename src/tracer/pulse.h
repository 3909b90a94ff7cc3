/* A timer on one thread's CPU clock, whose signal notes where that thread is. For the collector's thread. */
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
guint64 gtop_pulse_period_ns (void);

/* @thread is nullable. Returns: (nullable): NULL if the thread has exited, or there are no more timers. */
GtopPulse *gtop_pulse_start (int tid, GtopThread *thread);
void gtop_pulse_stop (GtopPulse *self);
/* Returns FALSE when there is none left. */
gboolean gtop_pulse_next (GtopPulse *self, GtopHit *hit);
