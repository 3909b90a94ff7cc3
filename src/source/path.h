/* The input that reads a file, a folder or standard input, in whichever format it turns out to be. */
#pragma once

#include "source/reader.h"
#include "source/source.h"

/* Whether a lone argument is meant as a path, and not as a pipeline. It need not exist. */
gboolean gtop_is_path (const char *word);

/* @path is "-" for standard input. It ends after @max_ticks, unless that is 0.
 * Returns: (transfer full) (nullable) */
GtopSource *gtop_path_new (const char *path, const GtopReadOptions *options, guint64 max_ticks,
                           GError **error);
