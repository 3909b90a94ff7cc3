#include "targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const FuzzTarget fuzz_targets[] = {
  { "log", fuzz_log, .is_quick = FALSE },
  { "datastream", fuzz_datastream, .is_quick = FALSE },
  { "metadata", fuzz_metadata, .is_quick = FALSE },
  { "blocks", fuzz_blocks, .takes_recordings = TRUE },
  { "reports", fuzz_reports, .takes_recordings = TRUE },
  { "dashboard", fuzz_dashboard, .takes_recordings = TRUE },
  { "gate", fuzz_gate, .is_quick = TRUE },
  { "launch", fuzz_launch, .is_quick = TRUE },
  { "mask", fuzz_mask, .is_quick = TRUE },
  { "request", fuzz_request, .is_quick = TRUE },
  { "settings", fuzz_settings, .is_quick = TRUE },
  { 0 },
};

void fuzz_run (const FuzzTarget *target, const guint8 *bytes, gsize size) {
  g_autofree char *copy = g_malloc0 (size + 1);
  target->run (size ? memcpy (copy, bytes, size) : copy, size);
}

static char *folder;

static void remove_folder (void) {
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  for (const char *name; (name = g_dir_read_name (dir));) {
    g_autofree char *path = g_build_filename (folder, name, NULL);
    unlink (path);
  }
  rmdir (folder);
}

const char *fuzz_file (const char *name, const char *bytes, gsize size) {
  if (!folder) {
    folder = g_dir_make_tmp ("gst-top-fuzz-XXXXXX", NULL);
    (void) atexit (remove_folder);
  }
  g_autofree char *path = g_build_filename (folder, name, NULL);
  unlink (path); /* a file that is replaced in any other way may be flushed to the disk */
  FILE *file = fopen (path, "we");
  g_assert_cmpuint (fwrite (bytes, 1, size, file), ==, size);
  g_assert_cmpint (fclose (file), ==, 0);
  return g_intern_string (path);
}

void fuzz_assert_is_text (const char *text) {
  static const char controls[] =
      "\1\2\3\4\5\6\7\10\13\14\15\16\17\20\21\22\23\24\25\26\27\30\31\32\33\34\35\36\37";
  g_assert_true (g_utf8_validate (text, -1, NULL));
  g_assert_cmpstr (strpbrk (text, controls), ==, NULL);
}
