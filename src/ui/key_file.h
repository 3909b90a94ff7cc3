/* Reads the key files that people edit: themes and settings. */
#pragma once

#include "record/base.h"

typedef gboolean (*GtopKeyFunc) (const char *key, const char *value, gpointer data, GError **error);

/* Calls @take for each key of @group, which must be the file's only one, until that fails. */
gboolean gtop_key_file_read (const char *path, const char *group, GtopKeyFunc take, gpointer data,
                             GError **error);
