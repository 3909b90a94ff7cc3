/* The table of formats, and what to say of an input that is in none of them. */
#pragma once

#include "source/reader.h"

/* Returns: (transfer full) (nullable): the file to read in @folder, which need not exist yet. */
char *gtop_readers_find (const char *folder);
/* Returns: (transfer full) (nullable): a reader for the bytes at hand, or NULL with @error. */
GtopReader *gtop_readers_open (GtopInput *input, const GtopReadOptions *options, GError **error);
/* Returns: (transfer full): why nothing was found in @folder, worded to follow its name. */
char *gtop_readers_explain_folder (const char *folder);
