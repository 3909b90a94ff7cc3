/* The input that watches a running process: through its tracer, or failing that from outside. */
#pragma once

#include "source/source.h"

/* @plugin_dir is for advice only. Returns: (transfer full) (nullable) */
GtopSource *gtop_attach_new (int pid, guint64 interval_ns, const char *plugin_dir, GError **error);
