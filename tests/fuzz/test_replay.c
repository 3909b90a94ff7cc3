/* Runs each target on its seeds and on what the fuzzer has ever found, with any compiler. */
#include "targets.h"

#include <locale.h>

/* Returns how many files there were. */
static guint run_folder (const FuzzTarget *target, const char *parent) {
  g_autofree char *folder = g_build_filename (parent, target->name, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  guint n = 0;
  for (const char *name; dir && (name = g_dir_read_name (dir)); n++) {
    g_autofree char *path = g_build_filename (folder, name, NULL), *bytes = NULL;
    gsize size;
    g_test_message ("%s", name);
    g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
    fuzz_run (target, (guint8 *) bytes, size);
    /* A text is quick to parse, so it is also cut at every offset. */
    for (gsize cut = 0; target->is_quick && cut < size; cut++)
      fuzz_run (target, (guint8 *) bytes, cut);
  }
  return n;
}

static void test_target (gconstpointer target) {
  g_assert_cmpuint (run_folder (target, SEEDS_DIR), >, 0);
  run_folder (target, FINDINGS_DIR);
}

int main (int argc, char **argv) {
  (void) setlocale (LC_CTYPE, "C.UTF-8");
  g_test_init (&argc, &argv, NULL);
  for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
    g_autofree char *path = g_strconcat ("/fuzzed/", target->name, NULL);
    g_test_add_data_func (path, target, test_target);
  }
  return g_test_run ();
}
