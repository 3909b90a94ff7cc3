/* Made-up /proc and /sys trees. With G_TEST_OPTION_ISOLATE_DIRS each test has a home folder of its own, which
 * stands in for the root. */
#pragma once

#include <glib.h>

/* Makes its folder too. Returns: (transfer full) */
static inline char *make_path (const char *path) {
  char *full = g_strconcat (g_get_home_dir (), path, NULL);
  g_autofree char *folder = g_path_get_dirname (full);
  g_mkdir_with_parents (folder, 0700);
  return full;
}

static inline void put (const char *path, const char *text) {
  g_autofree char *full = make_path (path);
  g_assert_true (g_file_set_contents (full, text, -1, NULL));
}
