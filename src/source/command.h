/* The input that runs any program with the tracer, and merges what it and its children send. */
#pragma once

#include "source/source.h"

/* @words are borrowed for as long as it lives. Unless it @keeps_stdout, it prints to standard error.
 * Returns: (transfer full) */
GtopSource *gtop_command_new (char **words, guint64 interval_ns, const char *plugin_dir,
                              gboolean keeps_stdout);
