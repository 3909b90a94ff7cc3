#include "golden.h"

void assert_golden (const char *name, const char *text) {
  g_autofree char *path = g_strconcat (SCREENS_DIR "/", name, ".txt", NULL);
  g_autofree char *expected = NULL;
  g_autoptr (GError) error = NULL;
  if (g_getenv ("GTOP_UPDATE_SCREENS"))
    g_file_set_contents (path, text, -1, NULL);
  g_file_get_contents (path, &expected, NULL, &error);
  g_assert_no_error (error);
  if (g_strcmp0 (text, expected) != 0) {
    g_printerr ("%s has:\n%s\nbut this was drawn:\n%s", path, expected, text);
    g_test_fail ();
  }
}
