/* What gst-top asks of the plugin when both are in one process. It finds this with g_module_symbol. */
#pragma once

#include "record/base.h"

#define GTOP_TRACER_TYPE_NAME "GstTopTracer"
#define GTOP_CONTROL_SYMBOL "gtop_control"

typedef struct {
  /* Starts tracing, unless that has begun, and writes ticks to @fd, which it takes.
   * Returns FALSE if this GStreamer was built without tracer hooks. */
  gboolean (*attach) (int fd, guint64 interval_ns);
  /* Writes the last tick and closes the descriptor. */
  void (*finish) (void);
  /* The name of the element that the calling thread is inside, or NULL. Safe in a signal handler. */
  const char *(*running_element) (void);
  /* Starts or stops sampling functions. */
  void (*sample) (gboolean is_wanted);
} GtopControl;
