/* Reads the key files that people edit: themes and settings. */
#pragma once

#include "record/base.h"

typedef gboolean (*GtopKeyFunc) (const char *key, const char *value, gpointer data, GError **error);

/* Calls @take for each key of @group, which must be the file's only one, until that fails. The key is in
 * lower case, and the value is without quotes or a comment. */
gboolean gtop_key_file_read (const char *path, const char *group, GtopKeyFunc take, gpointer data,
                             GError **error);
/* Returns: (transfer full): @value as it must be written. */
char *gtop_key_file_quote (const char *value);
