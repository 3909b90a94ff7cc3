/* Finds the files that come with gst-top: in the build tree, in an install that was moved, or where it was
 * installed. */
#pragma once

#include "ui/theme.h"

#define GTOP_DEFAULT_THEME "dark"

/* Returns: (transfer full) (nullable) */
char *gtop_find_plugin (GError **error);
/* @name is a file, the name of a theme of the user's or of gst-top's, or NULL for the default. */
gboolean gtop_find_theme (const char *name, GtopTheme *theme, GError **error);
/* Returns: (transfer full): the names of the user's themes and of gst-top's, in no order. */
GPtrArray *gtop_list_themes (void);
