#include "app/paths.h"

#include "config.h"

#include <string.h>

#define PLUGIN_FILE "libgsttop.so"
#define THEME_SUFFIX ".theme"

/* @installed is relative to the prefix, or absolute. Returns: (transfer full) (nullable) */
static char *find_own (const char *in_build_tree, const char *installed, const char *file) {
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *home = g_path_get_dirname (program ? program : "/");
  g_autofree char *prefix = g_canonicalize_filename (GTOP_BIN_TO_PREFIX, home);
  const char *places[][2] = { { home, in_build_tree }, { prefix, installed }, { GTOP_PREFIX, installed } };
  for (guint i = 0; i < G_N_ELEMENTS (places); i++) {
    g_autofree char *folder = g_canonicalize_filename (places[i][1], places[i][0]);
    g_autofree char *path = g_build_filename (folder, file, NULL);
    if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer (&path);
  }
  return NULL;
}

static char *users_theme_dir (void) {
  return g_build_filename (g_get_user_config_dir (), "gst-top", "themes", NULL);
}

char *gtop_find_plugin (GError **error) {
  char *path = find_own ("src/tracer", GTOP_TRACER_DIR, PLUGIN_FILE);
  if (path)
    return path;
  g_autofree char *folder = g_canonicalize_filename (GTOP_TRACER_DIR, GTOP_PREFIX);
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT,
               "the tracer " PLUGIN_FILE " is missing from %s; install gst-top again", folder);
  return NULL;
}

gboolean gtop_find_theme (const char *name, GtopTheme *theme, GError **error) {
  if (name && (strchr (name, '/') || g_str_has_suffix (name, THEME_SUFFIX)))
    return gtop_theme_load (theme, name, error);
  g_autofree char *file = g_strconcat (name ? name : GTOP_DEFAULT_THEME, THEME_SUFFIX, NULL);
  g_autofree char *folder = users_theme_dir (), *users = g_build_filename (folder, file, NULL);
  g_autofree char *path =
      g_file_test (users, G_FILE_TEST_EXISTS) ? g_strdup (users) : find_own ("themes", GTOP_THEME_DIR, file);
  if (path)
    return gtop_theme_load (theme, path, error);
  *theme = gtop_theme_plain ();
  if (name)
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_USAGE,
                 "there is no theme \"%s\", neither among gst-top's nor as %s", name, users);
  return !name;
}

GPtrArray *gtop_list_themes (void) {
  g_autofree char *own = find_own ("themes", GTOP_THEME_DIR, GTOP_DEFAULT_THEME THEME_SUFFIX);
  g_autofree char *users = users_theme_dir ();
  g_autofree char *ours = own ? g_path_get_dirname (own) : NULL;
  const char *folders[] = { users, ours, NULL };
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; folders[i]; i++) {
    g_autoptr (GDir) folder = g_dir_open (folders[i], 0, NULL);
    for (const char *file; folder && (file = g_dir_read_name (folder));)
      if (g_str_has_suffix (file, THEME_SUFFIX))
        g_ptr_array_add (names, g_strndup (file, strlen (file) - strlen (THEME_SUFFIX)));
  }
  return names;
}
