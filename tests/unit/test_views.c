/* Each view as a whole screen, from a recording and from made-up records. */
#include "support/desk.h"

#include <string.h>

#define BRANCHED "src ! tee ! q1 ! scale ! encoder ! mix ! sink  tee ! q2 ! sink2  tee ! q3 ! mix  src2 ! mix"

static void add_property (Desk *f, const char *name, const char *type, const char *value,
                          const char *standard, const char *range, const char *choices) {
  GtopProperty *property = g_new (GtopProperty, 1);
  *property = (GtopProperty){ g_strdup (name),
                              g_strdup_printf ("What %s is for", name),
                              g_strdup (type),
                              g_strdup (value),
                              g_strdup (standard),
                              g_strdup (range),
                              choices ? g_strsplit (choices, " ", -1) : NULL,
                              .is_editable = standard != NULL,
                              .is_live = range != NULL };
  g_ptr_array_add (f->properties, property);
}

static void make_tunable (Desk *f) {
  f->properties = g_ptr_array_new_with_free_func (gtop_property_free);
  add_property (f, "batch-size", "unsigned", "4", "1", "1 to 16", NULL);
  add_property (f, "precision", "choice", "half", "half", NULL, "full half byte");
  add_property (f, "stats", "structure", "stats, frames=(int)320;", NULL, NULL, NULL);
  rig_entity (f->rig, "process")->detail =
      "videotestsrc name=src ! identity name=decoder ! queue name=q ! identity name=convert ! identity "
      "name=inference ! fakesink name=sink";
  rig_entity (f->rig, "inference<convert")->detail =
      "video/x-raw, format=(string)RGB, width=(int)640, height=(int)640, framerate=(fraction)30/1";
  desk_run (f, 1);
}

static void make_change (Desk *f) {
  GtopChange *change = gtop_change_new (rig_model (f->rig), NULL, "set batch-size=4 on inference", "sink");
  change->predicted_rate = 62;
  g_ptr_array_add (f->changes, change);
  rig_rate (f->rig, 60);
  desk_run (f, 6);
}

static void test_recording (Desk *f, gconstpointer unused) {
  desk_play (f, "two-branches");
  for (GtopPlace view = 0; view < GTOP_N_VIEWS; view++) {
    g_autofree char *title = g_ascii_strdown (gtop_view_at (view)->title, -1),
                    *name = g_strconcat ("recorded-", title, NULL);
    desk_check (f, name, 80, 24, KEYS ('1' + view));
  }
  desk_check (f, "recorded-detail", 100, 40, KEYS ('1', GTOP_KEY_ENTER));
}

static void test_detail (Desk *f, gconstpointer unused) {
  desk_check (f, "detail-watched", 80, 40, KEYS ('j', 'j', GTOP_KEY_ENTER));
  make_tunable (f);
  make_change (f);
  desk_check (f, "detail", 80, 24, KEYS ('l', 'l', 'l'));
  desk_check (f, "detail-200x30", 200, 30, NULL);
  desk_check (f, "detail-properties", 80, 24, KEYS ('e'));
  f->ascii = TRUE;
  desk_check (f, "detail-ascii", 80, 24, KEYS ('g'));
  PRESS (f, GTOP_KEY_ESCAPE);
  g_assert_false (f->dashboard.detail.is_open);
  g_assert_cmpstr (desk_selected (f), ==, "inference");
}

static void test_sections (Desk *f, gconstpointer unused) {
  make_tunable (f);
  const char *expected[] = { "Mean proctime", "Pads", "What batch-size is for", "Where its time goes" };
  PRESS (f, GTOP_KEY_ENTER);
  f->rows = 10;
  for (guint i = 0; i < G_N_ELEMENTS (expected); i++) {
    g_autofree char *text = desk_press (f, KEYS (GTOP_KEY_TAB));
    g_assert_nonnull (strstr (text, expected[i]));
  }
}

static void test_editing (Desk *f, gconstpointer unused) {
  make_tunable (f);
  desk_type (f, "\nee99\n");
  g_assert_cmpint (f->command.kind, ==, GTOP_COMMAND_SET_PROPERTY);
  g_assert_cmpstr (f->command.element->label, ==, "inference");
  g_assert_cmpstr (f->command.property, ==, "batch-size");
  g_assert_cmpstr (f->command.value, ==, "99");
  gtop_dashboard_tell (&f->dashboard, "\"99\" is no value for batch-size, which takes 1 to 16.", TRUE);
  desk_check (f, "edit-refused", 80, 24, NULL);
  desk_check (f, "edit-choice", 80, 24, KEYS (GTOP_KEY_ESCAPE, 'j', GTOP_KEY_ENTER, GTOP_KEY_DOWN));
  gtop_dashboard_ask (&f->dashboard, "To set precision=byte on inference, the pipeline must start again.",
                      "This rewrites out.mp4 from the start.",
                      "src ! inference precision=byte ! filesink location=out.mp4");
  desk_check (f, "restart-question", 80, 24, KEYS (GTOP_KEY_ENTER));
  g_assert_cmpint (f->command.kind, ==, GTOP_COMMAND_NONE);
  PRESS (f, 'y');
  g_assert_cmpint (f->command.kind, ==, GTOP_COMMAND_RESTART);
}

static void test_others_are_only_watched (Desk *f, gconstpointer unused) {
  for (const char *key = "aeup"; *key; key++) {
    g_autofree char *text = desk_press (f, KEYS (*key));
    g_assert_cmpint (f->command.kind, ==, GTOP_COMMAND_NONE);
    g_assert_nonnull (strstr (text, "only watched"));
  }
}

static void test_advice (Desk *f, gconstpointer unused) {
  make_tunable (f);
  make_change (f);
  desk_check (f, "table-with-change", 80, 24, NULL);
  PRESS (f, 'a');
  g_assert_cmpint (f->command.kind, ==, GTOP_COMMAND_APPLY);
  g_assert_cmpstr (f->command.advice->action, ==, "add-queue");
  desk_check (f, "advice", 80, 24, KEYS ('5'));
  PRESS (f, 'j', 'a');
  g_assert_cmpint (f->command.kind, ==, GTOP_COMMAND_NONE);
}

static void test_threads_queues_and_log (Desk *f, gconstpointer unused) {
  gtop_journal_add (&f->journal, 0, GTOP_TOPIC_BUS, "pipeline0: PAUSED → PLAYING");
  gtop_journal_add (&f->journal, GTOP_SECOND, GTOP_TOPIC_VERDICT, rig_verdict (f->rig)->text);
  gtop_journal_add (&f->journal, 2 * GTOP_SECOND, GTOP_TOPIC_PRINTED, "model \033]0;loaded\a\xff");
  gtop_counters_put (rig_counters (f->rig, "q"), GTOP_DROPPED, 2);
  desk_run (f, 3);
  desk_check (f, "threads", 80, 24, KEYS (GTOP_KEY_TAB, GTOP_KEY_TAB));
  PRESS (f, 'j', 'j', GTOP_KEY_ENTER);
  g_assert_cmpstr (desk_selected (f), ==, "inference");
  desk_check (f, "queues", 80, 24, KEYS ('4'));
  desk_check (f, "log", 80, 24, KEYS ('1', GTOP_KEY_BACK_TAB, GTOP_KEY_BACK_TAB));
}

static void test_tree (Desk *f, gconstpointer unused) {
  rig_entity (f->rig, "detect")->role = GTOP_ROLE_BIN;
  rig_entity (f->rig, "convert")->parent = rig_entity (f->rig, "inference")->parent =
      rig_entity (f->rig, "detect")->id;
  rig_rate (f->rig, 40);
  rig_spend (f->rig, "convert", GTOP_CPU, 200);
  rig_spend (f->rig, "inference", GTOP_CPU, 800);
  desk_run (f, 3);
  desk_check (f, "tree", 80, 18, KEYS ('t'));
  desk_check (f, "tree-folded", 80, 18, KEYS ('j', 'j', 'j', GTOP_KEY_LEFT, GTOP_KEY_LEFT));
  desk_check (f, "tree", 80, 18, KEYS (' '));
}

static void run_branched (Desk *f) {
  rig_rate (f->rig, 25);
  rig_spend (f->rig, "scale", GTOP_CPU, 150);
  rig_spend (f->rig, "encoder", GTOP_CPU, 840);
  rig_level (f->rig, "q1", 30, 100);
  rig_level (f->rig, "q2", 0, 0);
  rig_level (f->rig, "q3", 12, 40);
  desk_run (f, 4);
}

static void test_graph (Desk *f, gconstpointer unused) {
  run_branched (f);
  desk_check (f, "graph", 110, 30, KEYS ('2'));
  desk_check (f, "graph-80x24", 80, 24, NULL);
  f->ascii = TRUE;
  desk_check (f, "graph-ascii", 110, 30, NULL);
  PRESS (f, 'j', 'j', 'j', 'l');
  g_assert_cmpstr (desk_selected (f), ==, "q2");
}

static void test_branches (Desk *f, gconstpointer unused) {
  run_branched (f);
  desk_type (f, "/tee\n\n");
  desk_check (f, "branch-choice", 80, 24, KEYS (GTOP_KEY_RIGHT, 'j', 'j'));
  PRESS (f, GTOP_KEY_ENTER, GTOP_KEY_RIGHT);
  g_assert_cmpstr (desk_selected (f), ==, "mix");
  PRESS (f, GTOP_KEY_LEFT, GTOP_KEY_ENTER);
  g_assert_cmpstr (desk_selected (f), ==, "encoder");
}

static void test_loop (Desk *f, gconstpointer unused) {
  rig_rate (f->rig, 25);
  desk_run (f, 3);
  desk_check (f, "graph-loop", 80, 24, KEYS ('2'));
}

/* As in playbin: two streams that part and meet again and again need only two lanes. */
static void test_lanes_are_used_again (Desk *f, gconstpointer unused) {
  rig_entity (f->rig, "split")->role = GTOP_ROLE_BIN;
  rig_entity (f->rig, "a")->parent = rig_entity (f->rig, "b")->parent = rig_entity (f->rig, "split")->id;
  rig_rate (f->rig, 25);
  desk_run (f, 3);
  desk_check (f, "graph-lanes", 80, 32, KEYS ('2'));
  f->rows = 12;
  g_autofree char *end = desk_press (f, KEYS ('G'));
  g_assert_nonnull (strstr (strstr (end, "[loose]"), "└"));
}

static void test_hundred_elements (void) {
  g_autoptr (GString) chains = g_string_new ("src ! tee");
  for (int i = 0; i < 12; i++)
    g_string_append_printf (chains, "  tee ! q%d ! a%d ! b%d ! c%d ! d%d ! e%d ! f%d ! g%d ! mix", i, i, i, i,
                            i, i, i, i);
  Desk f;
  desk_set_up (&f, g_string_append (chains, " ! sink")->str);
  rig_rate (f.rig, 20);
  rig_spend (f.rig, "g7", GTOP_CPU, 990);
  desk_run (&f, 3);
  desk_check (&f, "graph-100", 80, 24, KEYS ('2'));
  PRESS (&f, 'g');
  for (int i = 1; i < 100; i++) {
    g_autofree char *text = desk_press (&f, KEYS ('j')), *box = g_strdup_printf ("%s]", desk_selected (&f));
    g_assert_nonnull (strstr (text, box));
  }
  g_assert_cmpstr (desk_selected (&f), ==, "g11");
  desk_tear_down (&f, NULL);
}

/* As from a trace that has nothing but names. */
static void test_bare_input (Desk *f, gconstpointer unused) {
  desk_run (f, 2);
  desk_check (f, "bare-graph", 80, 14, KEYS ('2'));
  desk_check (f, "bare-threads", 80, 14, KEYS ('3'));
  desk_check (f, "bare-detail", 80, 30, KEYS ('1', GTOP_KEY_ENTER, GTOP_KEY_RIGHT));
}

/* Keys at random, on every size up to the usual ones, while ticks go on. */
static void test_every_size_fits (Desk *f, gconstpointer chains) {
  static const int keys[] = { '1',
                              '2',
                              '3',
                              '4',
                              '5',
                              '6',
                              '?',
                              'c',
                              's',
                              't',
                              '/',
                              '\\',
                              'W',
                              'e',
                              'e',
                              'j',
                              'j',
                              'k',
                              'h',
                              'l',
                              'G',
                              'n',
                              'a',
                              ' ',
                              '>',
                              U'変',
                              GTOP_KEY_TAB,
                              GTOP_KEY_BACK_TAB,
                              GTOP_KEY_PAGE_DOWN,
                              GTOP_KEY_LEFT,
                              GTOP_KEY_BACKSPACE,
                              GTOP_KEY_ENTER,
                              GTOP_KEY_ENTER,
                              GTOP_KEY_ENTER,
                              GTOP_KEY_ESCAPE,
                              GTOP_KEY_ESCAPE,
                              GTOP_KEY_ESCAPE,
                              GTOP_KEY_ESCAPE };
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  rig_entity (f->rig, "convert")->name = "変換する要素のとても長い名前";
  make_tunable (f);
  make_change (f);
  for (int size = 0; size < 100 * 30; size++) {
    f->columns = 1 + size % 100;
    f->rows = 1 + size / 100;
    f->ascii = size % 5 == 0;
    g_autofree char *text = desk_press (f, KEYS (keys[g_rand_int_range (dice, 0, G_N_ELEMENTS (keys))]));
    g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
    g_assert_cmpint (g_strv_length (lines), ==, f->rows + 1);
    g_assert_true (!f->ascii || g_str_is_ascii (text));
    for (char **line = lines; *line; line++)
      g_assert_cmpint (gtop_text_width (*line), <=, f->columns);
    if (size % 11 == 0)
      gtop_dashboard_click (&f->dashboard, &f->scene, g_rand_int_range (dice, 0, f->columns),
                            g_rand_int_range (dice, 0, f->rows));
    if (size % 20 == 0)
      desk_run (f, 1);
  }
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  desk_add ("/views/recording", "", test_recording);
  desk_add ("/views/detail", NULL, test_detail);
  desk_add ("/views/sections", NULL, test_sections);
  desk_add ("/views/editing", NULL, test_editing);
  desk_add ("/views/others-are-only-watched", NULL, test_others_are_only_watched);
  desk_add ("/views/advice", NULL, test_advice);
  desk_add ("/views/threads-queues-and-log", NULL, test_threads_queues_and_log);
  desk_add ("/views/tree", "src ! q ! convert ! inference ! sink  detect", test_tree);
  desk_add ("/views/graph", BRANCHED, test_graph);
  desk_add ("/views/lanes-are-used-again",
            "src ! tee ! a ! mix ! tee2 ! c ! sink  tee ! b ! mix  tee2 ! d ! sink2  split  loose",
            test_lanes_are_used_again);
  desk_add ("/views/branches", BRANCHED, test_branches);
  desk_add ("/views/loop", "src ! mix ! tee ! sink  tee ! q ! mix", test_loop);
  g_test_add_func ("/views/hundred-elements", test_hundred_elements);
  desk_add ("/views/bare-input", "alpha beta gamma delta", test_bare_input);
  desk_add ("/views/every-size-fits", NULL, test_every_size_fits);
  return g_test_run ();
}
