/* Files that a test makes up, such as /proc and /sys trees. */
#pragma once

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

#define OPEN_FOLDERS 8

static inline int remove_entry (const char *path, const struct stat *status, int type, struct FTW *place) {
  return remove (path);
}

static inline void remove_scratch (gpointer slot) {
  g_autofree char *folder = g_steal_pointer ((char **) slot);
  g_assert_cmpint (nftw (folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS), ==, 0);
}

/* A folder that lasts as long as the running test, and stands in for the root. GLib has such only from
 * 2.60. */
static inline const char *scratch (void) {
  static char *folder;
  if (!folder) {
    folder = g_dir_make_tmp ("gst-top-test-XXXXXX", NULL);
    g_assert_nonnull (folder);
    g_test_queue_destroy (remove_scratch, &folder);
  }
  return folder;
}

/* Makes its folder too. Returns: (transfer full) */
static inline char *make_path (const char *path) {
  char *full = g_strconcat (scratch (), path, NULL);
  g_autofree char *folder = g_path_get_dirname (full);
  g_mkdir_with_parents (folder, 0700);
  return full;
}

static inline void put (const char *path, const char *text) {
  g_autofree char *full = make_path (path);
  g_assert_true (g_file_set_contents (full, text, -1, NULL));
}
