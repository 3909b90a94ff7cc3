/* The hooks. Each group is registered once, before streaming starts, since GStreamer's hook table has no
 * lock. */
#pragma once

#include "tracer/objects.h"

/* Buffers, events and queries. */
void gtop_flow_hooks_register (GstTracer *tracer);
/* States, threads and messages. Returns FALSE if this GStreamer was built without hooks. */
gboolean gtop_lifecycle_hooks_register (GstTracer *tracer);
/* Waits for the clock and for buffer pools, which have no hooks: this wraps their classes' methods. */
void gtop_waits_install (void);
