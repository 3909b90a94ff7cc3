/* A thread that has slept between frames wakes with cold caches, and a hook would follow a dozen pointers one
 * miss at a time. So it keeps a list of the memory that its hooks use, and asks for all of it at once. */
#pragma once

#include "tracer/thread.h"

void gtop_thread_warm_up (GtopThread *self);

/* Call first in a hook that may end a sleep. */
static inline void gtop_thread_wake (GtopThread *self, guint64 now) {
  if (G_UNLIKELY (now - self->slice_start >= GTOP_NOTABLE_NS))
    gtop_thread_warm_up (self);
}
