/* The table, and the habits that all views share. */
#include "support/desk.h"

#include <string.h>

static void test_screens (Desk *f, gconstpointer unused) {
  desk_check (f, "table-80x24", 80, 24, NULL);
  desk_check (f, "table-160x16", 160, 16, NULL);
  desk_check (f, "table-40x10", 40, 10, NULL);
  f->ascii = TRUE;
  desk_check (f, "table-ascii", 80, 14, NULL);
  f->ascii = FALSE;
  desk_check (f, "help", 80, 24, KEYS ('?'));
  desk_check (f, "sort-menu", 80, 16, KEYS ('?', GTOP_KEY_F (6)));
}

static void test_help_has_every_key_and_column (Desk *f, gconstpointer unused) {
  f->columns = f->rows = 200;
  g_autofree char *text = desk_press (f, KEYS (GTOP_KEY_F (1)));
  for (const GtopBinding *binding = gtop_bindings; binding->action; binding++) {
    g_assert_nonnull (strstr (text, binding->help));
    for (guint i = 0; i < G_N_ELEMENTS (binding->keys) && binding->keys[i]; i++)
      g_assert_true (gtop_binding_of (binding->keys[i]) == binding);
  }
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++) {
    g_assert_cmpint (metric - gtop_metrics, <, GTOP_MAX_METRICS);
    g_assert_nonnull (strstr (text, metric->help));
  }
}

static void test_sorting (Desk *f, gconstpointer unused) {
  desk_check (f, "sorted-by-cpu", 80, 14, KEYS ('>'));
  desk_check (f, "sorted-by-name-inverted", 80, 14, KEYS ('<', '<', '<', 'I'));
  PRESS (f, 'I', GTOP_KEY_F (6), 'G', 'g');
  for (const GtopMetric *metric = gtop_metrics; metric != gtop_metric_find ("blocked"); metric++)
    PRESS (f, 'j');
  desk_check (f, "sorted-by-blocked", 80, 14, KEYS (GTOP_KEY_ENTER));
}

static void test_columns (Desk *f, gconstpointer unused) {
  desk_check (f, "column-chooser", 80, 14, KEYS (GTOP_KEY_F (2), ' ', ' ', 'j', ' '));
  desk_check (f, "columns-chosen", 80, 14, KEYS (GTOP_KEY_ESCAPE));
}

static void test_selection_follows_its_element (Desk *f, gconstpointer unused) {
  PRESS (f, 'j', 'j');
  g_assert_cmpstr (desk_selected (f), ==, "decoder");
  rig_spend (f->rig, "decoder", GTOP_CPU, 100);
  desk_run (f, 5);
  PRESS (f, 'k');
  g_assert_cmpstr (desk_selected (f), ==, "convert");
  PRESS (f, '2', 'j');
  g_assert_cmpstr (desk_selected (f), ==, "inference");
}

static void test_search (Desk *f, gconstpointer unused) {
  desk_type (f, "/CO");
  g_assert_cmpstr (desk_selected (f), ==, "decoder");
  desk_type (f, "\nn");
  g_assert_cmpstr (desk_selected (f), ==, "convert");
  desk_type (f, "n");
  g_assert_cmpstr (desk_selected (f), ==, "decoder");
  desk_type (f, "/queue");
  g_assert_cmpstr (desk_selected (f), ==, "q");
  g_assert_cmpint (f->command.kind, ==, GTOP_COMMAND_NONE);
  desk_check (f, "search-fails", 80, 14, KEYS ('z'));
}

static void test_filter (Desk *f, gconstpointer unused) {
  desk_check (f, "filtered", 80, 16,
              KEYS (GTOP_KEY_F (4), 'e', 'r', 'x', GTOP_KEY_BACKSPACE, GTOP_KEY_ENTER));
  desk_check (f, "table-80x24", 80, 24, KEYS (GTOP_KEY_ESCAPE));
}

static void test_mouse (Desk *f, gconstpointer unused) {
  desk_click (f, "MEAN");
  desk_click (f, "MEAN");
  g_assert_true (f->dashboard.settings.sort == gtop_metric_find ("mean") && f->dashboard.settings.inverted);
  desk_click (f, "decoder");
  g_assert_cmpstr (desk_selected (f), ==, "decoder");
  g_assert_false (f->dashboard.detail.is_open);
  desk_click (f, "decoder");
  g_assert_true (f->dashboard.detail.is_open);
  desk_click (f, "Back");
  desk_click (f, "Graph");
  desk_click (f, "convert");
  g_assert_cmpint (f->dashboard.view, ==, GTOP_PLACE_GRAPH);
  g_assert_cmpstr (desk_selected (f), ==, "convert");
  desk_click (f, "Quit");
  g_assert_cmpint (f->command.kind, ==, GTOP_COMMAND_QUIT);
}

static void test_window (Desk *f, gconstpointer unused) {
  desk_type (f, "W0\n");
  g_assert_cmpint (f->command.kind, ==, GTOP_COMMAND_NONE);
  desk_type (f, ".5\n");
  g_assert_cmpint (f->command.kind, ==, GTOP_COMMAND_SET_WINDOW);
  g_assert_cmpuint (f->command.window_ns, ==, 500 * GTOP_MS);
}

static void test_scrolling (Desk *f, gconstpointer unused) {
  rig_rate (f->rig, 30);
  rig_entity (f->rig, "src")->flags |= GTOP_LIVE;
  desk_run (f, 3);
  desk_check (f, "scrolled-to-end", 80, 14, KEYS (GTOP_KEY_END));
}

static void test_names_stay_text (Desk *f, gconstpointer unused) {
  rig_entity (f->rig, "inference")->name = "a\033[2J\n\xc2\x9b\xff\xe2\x80\xae%s";
  rig_entity (f->rig, "convert")->name = "変換";
  desk_run (f, 1);
  desk_check (f, "hostile-names", 80, 14, NULL);
  desk_check (f, "hostile-names-graph", 80, 24, KEYS ('2'));
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  desk_add ("/dashboard/screens", NULL, test_screens);
  desk_add ("/dashboard/help-has-every-key-and-column", NULL, test_help_has_every_key_and_column);
  desk_add ("/dashboard/sorting", NULL, test_sorting);
  desk_add ("/dashboard/columns", NULL, test_columns);
  desk_add ("/dashboard/selection-follows-its-element", NULL, test_selection_follows_its_element);
  desk_add ("/dashboard/search", NULL, test_search);
  desk_add ("/dashboard/filter", NULL, test_filter);
  desk_add ("/dashboard/mouse", NULL, test_mouse);
  desk_add ("/dashboard/window", NULL, test_window);
  desk_add ("/dashboard/scrolling", "src ! a ! b ! c ! d ! e ! f ! g ! h ! i ! j ! sink", test_scrolling);
  desk_add ("/dashboard/names-stay-text", NULL, test_names_stay_text);
  return g_test_run ();
}
