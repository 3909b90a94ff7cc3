/* Samples the streaming and worker threads, and reads their hardware counters. It exists only while a viewer
 * asks for it. Belongs to the collector's thread. */
#pragma once

#include "record/tick.h"

typedef struct GtopProfiler GtopProfiler;

GtopProfiler *gtop_profiler_new (void);
void gtop_profiler_free (GtopProfiler *self);
/* Takes in the samples so far, and follows the threads that have come and gone. Call it just before a tick is
 * cut, too. */
void gtop_profiler_poll (GtopProfiler *self);
/* How soon it wants to be polled again. */
guint64 gtop_profiler_patience_ns (const GtopProfiler *self);
/* Returns: (transfer full): a copy of @tick, which has just been cut, with the sites and counters added. */
GtopTick *gtop_profiler_extend (GtopProfiler *self, const GtopTick *tick);
