#include "support/golden.h"
#include "support/rig.h"
#include "ui/dashboard.h"
#include "ui/keys.h"

typedef struct {
  Rig *rig;
  GtopHistory *history;
  GtopDashboard dashboard;
} Fixture;

static void run (Fixture *f, guint seconds) {
  for (guint i = 0; i < seconds; i++) {
    rig_run (f->rig, 1);
    gtop_history_add (f->history, rig_model (f->rig));
  }
}

static void set_up (Fixture *f, gconstpointer chains) {
  f->rig = rig_new (chains ? chains : "src ! decoder ! q ! convert ! inference ! sink");
  f->history = gtop_history_new ();
  f->dashboard.table.sort = gtop_metric_find ("busy");
  if (chains)
    return;
  rig_rate (f->rig, 40);
  rig_spend (f->rig, "src", GTOP_CPU, 20);
  rig_spend (f->rig, "convert", GTOP_CPU, 200);
  rig_spend (f->rig, "inference", GTOP_WAIT, 780);
  rig_spend (f->rig, "inference", GTOP_CPU, 20);
  rig_level (f->rig, "q", 3, 100);
  for (guint second = 0; second < 8; second++) {
    rig_spend (f->rig, "decoder", GTOP_CPU, 200 + 200 * (second % 3));
    run (f, 1);
  }
}

static void tear_down (Fixture *f, gconstpointer unused) {
  gtop_history_free (f->history);
  rig_free (f->rig);
}

static char *draw (Fixture *f, int columns, int rows, gboolean ascii, const int *keys) {
  g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (f->rig), GTOP_SCOPE_WINDOW, FALSE);
  GtopScene scene = {
    .figures = figures, .verdicts = rig_verdicts (f->rig), .history = f->history, .status = ""
  };
  for (;; keys++) {
    g_autofree GtopCanvas *canvas = gtop_canvas_new (columns, rows, ascii);
    gtop_dashboard_draw (&f->dashboard, canvas, &scene);
    if (!keys || !*keys)
      return gtop_canvas_to_text (canvas);
    gtop_dashboard_press (&f->dashboard, &scene, *keys);
  }
}

#define KEYS(...) ((const int[]){ __VA_ARGS__, 0 })

static void check_screen (Fixture *f, const char *name, int columns, int rows, gboolean ascii,
                          const int *keys) {
  g_autofree char *text = draw (f, columns, rows, ascii, keys);
  assert_golden (name, text);
}

static void test_screens (Fixture *f, gconstpointer unused) {
  check_screen (f, "table-80x24", 80, 24, FALSE, NULL);
  check_screen (f, "table-160x16", 160, 16, FALSE, NULL);
  check_screen (f, "table-40x10", 40, 10, FALSE, NULL);
  check_screen (f, "table-ascii", 80, 14, TRUE, NULL);
  check_screen (f, "help", 80, 24, FALSE, KEYS ('?'));
  check_screen (f, "advice", 80, 16, FALSE, KEYS (GTOP_KEY_F (2)));
  check_screen (f, "sort-menu", 80, 16, FALSE, KEYS (GTOP_KEY_F (6)));
}

static void test_sorting (Fixture *f, gconstpointer unused) {
  check_screen (f, "sorted-by-cpu", 80, 14, FALSE, KEYS ('>'));
  check_screen (f, "sorted-by-name-inverted", 80, 14, FALSE, KEYS ('<', '<', '<', 'I'));
  check_screen (f, "sorted-by-blocked", 80, 14, FALSE,
                KEYS ('I', GTOP_KEY_F (6), 'G', 'g', GTOP_KEY_PAGE_DOWN, GTOP_KEY_PAGE_DOWN, 'j', 'j', 'j',
                      GTOP_KEY_ENTER));
}

static void test_selection_follows_its_element (Fixture *f, gconstpointer unused) {
  g_free (draw (f, 80, 24, FALSE, KEYS ('j', 'j')));
  g_assert_cmpuint (f->dashboard.table.selected_id, ==, rig_entity (f->rig, "decoder")->id);
  rig_spend (f->rig, "decoder", GTOP_CPU, 100);
  run (f, 5);
  g_free (draw (f, 80, 24, FALSE, KEYS ('k')));
  g_assert_cmpuint (f->dashboard.table.selected_id, ==, rig_entity (f->rig, "convert")->id);
}

static void test_scrolling (Fixture *f, gconstpointer unused) {
  rig_rate (f->rig, 30);
  rig_entity (f->rig, "src")->flags |= GTOP_LIVE;
  run (f, 3);
  check_screen (f, "scrolled-to-end", 80, 12, FALSE, KEYS (GTOP_KEY_END));
}

static void test_every_size_fits (Fixture *f, gconstpointer unused) {
  rig_entity (f->rig, "convert")->name = "変換する要素のとても長い名前";
  run (f, 1);
  const int *views[] = { KEYS ('j'), KEYS ('?', 'j'), KEYS (GTOP_KEY_F (2)), KEYS (GTOP_KEY_F (6), 'j') };
  for (int size = 0; size < 24 * 30; size++) {
    int columns = 1 + size % 24 * (size % 24) / 4, rows = 1 + size / 24;
    f->dashboard.popup.kind = GTOP_POPUP_NONE;
    g_autofree char *text = draw (f, columns, rows, FALSE, views[size % 7 % 4]);
    g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
    g_assert_cmpint (g_strv_length (lines), ==, rows + 1);
    for (char **line = lines; *line; line++)
      g_assert_cmpint (gtop_text_width (*line), <=, columns);
  }
}

static void test_names_stay_text (Fixture *f, gconstpointer unused) {
  rig_entity (f->rig, "inference")->name = "a\033[2J\n\xc2\x9b\xff\xe2\x80\xae%s";
  rig_entity (f->rig, "convert")->name = "変換";
  run (f, 1);
  check_screen (f, "hostile-names", 80, 14, FALSE, NULL);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/dashboard/screens", Fixture, NULL, set_up, test_screens, tear_down);
  g_test_add ("/dashboard/sorting", Fixture, NULL, set_up, test_sorting, tear_down);
  g_test_add ("/dashboard/selection-follows-its-element", Fixture, NULL, set_up,
              test_selection_follows_its_element, tear_down);
  g_test_add ("/dashboard/scrolling", Fixture, "src ! a ! b ! c ! d ! e ! f ! g ! h ! i ! j ! sink", set_up,
              test_scrolling, tear_down);
  g_test_add ("/dashboard/every-size-fits", Fixture, NULL, set_up, test_every_size_fits, tear_down);
  g_test_add ("/dashboard/names-stay-text", Fixture, NULL, set_up, test_names_stay_text, tear_down);
  return g_test_run ();
}
