/* Makes episodes of the late frames and of the threads' last slices. For the collector; call with no lock
 * held. */
#pragma once

#include "tracer/thread.h"

/* Looks into the alarms that have been raised, while the flight recorder still holds what led up to them. */
void gtop_episodes_judge (void);
/* Keeps the last slices of a thread that has ended. Under the tracer's lock, unlike the others. */
void gtop_episodes_retire (GtopThread *thread);
/* Adds the late frames to @tick, which ends @now, and the tails if the run may be over. */
void gtop_episodes_harvest (GtopTick *tick, guint flags, guint64 now);
/* Adds every thread's tail to @tick, which ends @now. */
void gtop_episodes_add_tails (GtopTick *tick, guint64 now);
