/* The input that runs a pipeline in this process. */
#pragma once

#include "source/source.h"

typedef struct {
  const char *const *words; /* one description, or words as for gst-launch-1.0 */
  const char *plugin_path;  /* of the tracer */
  guint64 interval_ns;
  gboolean verbose;                   /* print property changes, as gst-launch-1.0 -v does */
  void (*on_streaming_thread) (void); /* nullable: called on each as it starts */
} GtopLaunchOptions;

/* Builds the pipeline, without starting it. Returns: (transfer full) (nullable) */
GtopSource *gtop_launch_new (const GtopLaunchOptions *options, GError **error);
/* The element that the calling thread is inside, or NULL. Safe in a signal handler. */
const char *gtop_launch_running_element (void);
