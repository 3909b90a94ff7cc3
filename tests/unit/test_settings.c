/* Settings and theme files. */
#include "support/files.h"
#include "ui/settings.h"
#include "ui/theme.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* Returns: (transfer full) (nullable): the complaint about a file with @text, as a theme or as @settings. */
static char *complaint_about (const char *text, GtopSettings *settings) {
  g_autofree char *path = NULL;
  g_autoptr (GError) error = NULL;
  GtopTheme theme;
  close (g_file_open_tmp (NULL, &path, NULL));
  g_file_set_contents (path, text, -1, NULL);
  gboolean is_read =
      settings ? gtop_settings_load (settings, path, &error) : gtop_theme_load (&theme, path, &error);
  g_unlink (path);
  g_assert_true (is_read ? !error : strstr (error->message, path) != NULL);
  return error ? g_strdup (error->message) : NULL;
}

static void test_round_trip (void) {
  GtopSettings chosen = { gtop_metric_find ("p99"), TRUE, TRUE, FALSE, .theme = "my own" },
               read = gtop_settings_default ();
  chosen.columns[gtop_metric_find ("wait") - gtop_metrics] = GTOP_COLUMN_SHOWN;
  chosen.columns[gtop_metric_find ("cpu") - gtop_metrics] = GTOP_COLUMN_HIDDEN;
  g_autofree char *text = gtop_settings_to_text (&chosen), *complaint = complaint_about (text, &read);
  g_autofree char *again = gtop_settings_to_text (&read);
  g_assert_null (complaint);
  g_assert_cmpstr (again, ==, text);
  g_assert_cmpmem (read.columns, sizeof read.columns, chosen.columns, sizeof chosen.columns);
}

static void test_as_edited_on_windows (void) {
  GtopSettings read = gtop_settings_default ();
  g_autofree char *complaint =
      complaint_about ("\xef\xbb\xbf[Dashboard]\r\nsort = cpu \r\ntree=True\r\nshow=wait, p50", &read);
  g_assert_null (complaint);
  g_assert_cmpstr (read.sort->key, ==, "cpu");
  g_assert_true (read.as_tree);
  g_assert_cmpint (read.columns[gtop_metric_find ("p50") - gtop_metrics], ==, GTOP_COLUMN_SHOWN);
}

static void test_as_people_save_them (void) {
  static const char *const texts[] = {
    "[Dashboard]\rsort=p99\rtheme=my own\r",
    "; mine\n[dashboard]\n  ; more\nSORT=P99\nTheme=my own",
    "[Dashboard]\nsort=p99  # the tail\ntheme=my own #\nshow= # none\n",
    "[Dashboard]\nsort=\"p99\"\ntheme='my own' # \"light\" before\n",
  };
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++) {
    GtopSettings read = gtop_settings_default ();
    g_autofree char *complaint = complaint_about (texts[i], &read);
    g_assert_cmpstr (complaint, ==, NULL);
    g_assert_cmpstr (read.sort->key, ==, "p99");
    g_assert_cmpstr (read.theme, ==, "my own");
  }
  g_autofree char *path = g_build_filename (scratch (), "theme", NULL);
  GtopTheme theme;
  g_file_set_contents (path, "[styles]\rTitle = \"Bold\u00a0cyan\" # pasted\r", -1, NULL);
  g_assert_true (gtop_theme_load (&theme, path, NULL));
  g_assert_true (theme.looks[GTOP_STYLE_TITLE].bold);
  g_assert_cmpint (theme.looks[GTOP_STYLE_TITLE].foreground, ==, 6);
}

static void test_odd_theme_names_are_kept (void) {
  static const char *const names[] = { "take #2", "a # b", "\"a\"", "it's # mine", "#" };
  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    GtopSettings chosen = gtop_settings_default (), read = chosen;
    g_strlcpy (chosen.theme, names[i], sizeof chosen.theme);
    g_autofree char *text = gtop_settings_to_text (&chosen);
    g_free (complaint_about (text, &read));
    g_assert_cmpstr (read.theme, ==, names[i]);
  }
}

static void test_an_endless_file_is_refused (void) {
  g_autoptr (GError) error = NULL;
  GtopTheme theme;
  g_assert_false (gtop_theme_load (&theme, "/dev/zero", &error));
  g_assert_nonnull (strstr (error->message, "64 KiB"));
}

static void test_faults_name_their_key (void) {
  static const char *const cases[][2] = { { "[Dashboard]\ntree=true\nsort=speed", "\"sort\"" },
                                          { "[Dashboard]\nhide=cpu;gpus", "\"hide\"" },
                                          { "[Dashboard]\ncolour=red", "\"colour\"" },
                                          { "[Dashbord]\ntree=true", "[Dashbord]" },
                                          { "[Styles]\ngood=grean", "\"good\"" },
                                          { "[Styles]\nbad=256", "\"bad\"" },
                                          { "[Styles]\nugly=red", "\"ugly\"" } };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    GtopSettings read = gtop_settings_default ();
    g_autofree char *complaint =
        complaint_about (cases[i][0], g_str_has_prefix (cases[i][0], "[Styles]") ? NULL : &read);
    g_assert_true (complaint && strstr (complaint, cases[i][1]));
    g_assert_false (read.as_tree);
  }
}

static void test_shipped_themes (void) {
  static const char *const names[] = { "dark", "light", "monochrome", "colourblind" };
  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *path =
        g_strconcat (g_test_get_dir (G_TEST_BUILT), "/../themes/", names[i], ".theme", NULL);
    g_autoptr (GError) error = NULL;
    GtopTheme theme;
    gtop_theme_load (&theme, path, &error);
    g_assert_no_error (error);
    for (const GtopLook *look = theme.looks; look < theme.looks + GTOP_N_STYLES; look++) {
      short foreground = gtop_colour_fit (look->foreground, 8),
            background = gtop_colour_fit (look->background, 8);
      g_assert_true (foreground != background || foreground == -1);
      g_assert_true (foreground == -1 || !g_str_equal (names[i], "monochrome"));
      g_assert_true ((foreground != 1 && foreground != 2) ||
                     !g_str_equal (names[i], "colourblind")); /* red, green */
    }
  }
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/settings/round-trip", test_round_trip);
  g_test_add_func ("/settings/as-edited-on-windows", test_as_edited_on_windows);
  g_test_add_func ("/settings/as-people-save-them", test_as_people_save_them);
  g_test_add_func ("/settings/odd-theme-names-are-kept", test_odd_theme_names_are_kept);
  g_test_add_func ("/settings/an-endless-file-is-refused", test_an_endless_file_is_refused);
  g_test_add_func ("/settings/faults-name-their-key", test_faults_name_their_key);
  g_test_add_func ("/settings/shipped-themes", test_shipped_themes);
  return g_test_run ();
}
