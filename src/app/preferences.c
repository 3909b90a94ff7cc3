#include "app/preferences.h"

#include "app/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static char *settings_path (void) {
  return g_build_filename (g_get_user_config_dir (), "gst-top", "settings.ini", NULL);
}

gboolean gtop_preferences_load (GtopSettings *settings, GtopTheme *theme, const GtopOptions *options,
                                GError **error) {
  g_autofree char *path = settings_path ();
  *settings = gtop_settings_default ();
  gboolean is_read = gtop_settings_load (settings, path, error);
  if (options->is_sort_given) {
    settings->sort = options->sort;
    settings->inverted = FALSE;
  }
  if (options->theme)
    g_strlcpy (settings->theme, options->theme, sizeof settings->theme);
  if (!is_read || options->theme || !*settings->theme)
    return is_read;
  GtopTheme named;
  if (!gtop_find_theme (settings->theme, &named, error)) {
    g_prefix_error (error, "settings %s: key \"theme\": ", path);
    return FALSE;
  }
  *theme = named;
  return TRUE;
}

static gboolean is_same (const GtopSettings *a, const GtopSettings *b) {
  g_autofree char *x = gtop_settings_to_text (a), *y = gtop_settings_to_text (b);
  return g_str_equal (x, y);
}

gboolean gtop_preferences_save (const GtopSettings *before, const GtopSettings *after, GError **error) {
  g_autofree char *path = settings_path (), *folder = g_path_get_dirname (path);
  GtopSettings saved = gtop_settings_default (), merged = *after;
  if (is_same (before, after))
    return TRUE;
  if (!gtop_settings_load (&saved, path, error)) {
    g_prefix_error (error, "the settings were not saved over ");
    return FALSE;
  }
  if (before->sort == after->sort && before->inverted == after->inverted) {
    merged.sort = saved.sort;
    merged.inverted = saved.inverted;
  }
  if (g_str_equal (before->theme, after->theme))
    g_strlcpy (merged.theme, saved.theme, sizeof merged.theme);
  if (g_mkdir_with_parents (folder, 0700) != 0) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot save the settings in %s: %s", folder,
                 g_strerror (errno));
    return FALSE;
  }
  g_autofree char *text = gtop_settings_to_text (&merged),
                  *real = realpath (path, NULL); /* a link stays a link */
  return g_file_set_contents (real ? real : path, text, -1, error);
}

gboolean gtop_preferences_next_theme (GtopSettings *settings, GtopTheme *theme, GError **error) {
  g_autoptr (GPtrArray) names = gtop_list_themes ();
  const char *present = *settings->theme ? settings->theme : GTOP_DEFAULT_THEME, *first = NULL, *next = NULL;
  GTOP_EACH (char, name, names) {
    first = !first || strcmp (name, first) < 0 ? name : first;
    next = strcmp (name, present) > 0 && (!next || strcmp (name, next) < 0) ? name : next;
  }
  g_strlcpy (settings->theme, next ? next : first ? first : GTOP_DEFAULT_THEME, sizeof settings->theme);
  return gtop_find_theme (settings->theme, theme, error);
}
