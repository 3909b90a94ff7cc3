/* The settings file under XDG_CONFIG_HOME, and the command line that overrides it for one run. */
#pragma once

#include "app/options.h"
#include "ui/settings.h"
#include "ui/theme.h"

/* Sets *@settings, and *@theme if they name one. After an error they are the defaults as far as need be. */
gboolean gtop_preferences_load (GtopSettings *settings, GtopTheme *theme, const GtopOptions *options,
                                GError **error);
/* Saves what has changed from @before to @after, if anything has. A file that is broken is left as it is. */
gboolean gtop_preferences_save (const GtopSettings *before, const GtopSettings *after, GError **error);
/* Puts the name of the theme after the present one in @settings, and loads it. */
gboolean gtop_preferences_next_theme (GtopSettings *settings, GtopTheme *theme, GError **error);
