/* What can be measured of a process with no tracer: each thread's CPU time, from /proc. A thread is shown as
 * an element of that name, which for a streaming thread is ELEMENT:PAD. */
#pragma once

#include "record/tick.h"

typedef struct GtopOutside GtopOutside;

GtopOutside *gtop_outside_new (int pid);
void gtop_outside_free (GtopOutside *self);
/* Returns: (transfer full): a checkpoint with what happened since the last one. The first is an extra one,
 * which only lists the threads. */
GtopTick *gtop_outside_tick (GtopOutside *self, guint64 time_ns);
