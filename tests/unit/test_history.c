/* What is kept of the past: history, the journal, snapshots, and the figures around a change. */
#include "model/snapshot.h"
#include "support/desk.h"

#include <string.h>

static double busy_between (Desk *f, const char *name, guint from_s, guint to_s) {
  return gtop_history_mean (f->history, rig_entity (f->rig, name)->id, gtop_metric_find ("busy"),
                            from_s * GTOP_SECOND, to_s * GTOP_SECOND);
}

static void test_thinning_keeps_the_whole_run (Desk *f, gconstpointer unused) {
  rig_rate (f->rig, 10);
  for (guint second = 0; second < 4000; second++) {
    rig_spend (f->rig, "work", GTOP_CPU, second < 2000 ? 200 : 500 + 200 * (second % 2));
    desk_run (f, 1);
  }
  g_assert_cmpuint (gtop_history_time (f->history, G_MAXUINT), ==, 0);
  g_assert_cmpuint (gtop_history_time (f->history, 2 * GTOP_HISTORY_POINTS), ==, 0);
  g_assert_cmpfloat_with_epsilon (busy_between (f, "work", 0, 4000), 40, 0.01);
  g_assert_cmpfloat_with_epsilon (busy_between (f, "work", 0, 1500), 20, 0.01);
  g_assert_cmpfloat_with_epsilon (busy_between (f, "work", 2500, 3000), 60, 1);
  for (guint ago = 0; ago < GTOP_HISTORY_POINTS; ago++)
    g_assert_cmpfloat (
        gtop_history_get (f->history, rig_entity (f->rig, "work")->id, gtop_metric_find ("busy"), ago), ==,
        ago % 2 ? 50 : 70);
}

static void test_restart_keeps_history_and_selection (Desk *f, gconstpointer unused) {
  desk_type (f, "/inference\n");
  guint32 old_id = f->dashboard.element_id;
  rig_free (f->rig);
  f->rig =
      rig_new ("a b c d e f g h i j k l m n o p r s t u v w x y z a1 b1 c1 d1 e1 src ! inference ! sink");
  rig_rate (f->rig, 10);
  rig_spend (f->rig, "inference", GTOP_CPU, 100);
  rig_run (f->rig, 8);
  /* The tracer never uses an id twice. */
  gtop_model_find (rig_model (f->rig), old_id)->gone_at = 1;
  gtop_model_reset (rig_model (f->rig));
  GtopTick *tick = rig_tick (f->rig);
  g_ptr_array_set_size (tick->entities, 0);
  gtop_model_apply (rig_model (f->rig), tick);
  gtop_history_add (f->history, rig_model (f->rig));
  g_assert_cmpuint (rig_entity (f->rig, "inference")->id, !=, old_id);
  g_assert_cmpfloat_with_epsilon (busy_between (f, "inference", 0, 8), 80, 0.01);
  g_assert_cmpfloat_with_epsilon (busy_between (f, "inference", 8, 9), 10, 0.01);
  g_free (desk_press (f, NULL));
  g_assert_cmpstr (desk_selected (f), ==, "inference");
}

static void test_snapshot_stands_still (Desk *f, gconstpointer unused) {
  g_autoptr (GtopModel) snapshot = gtop_model_snapshot (rig_model (f->rig));
  g_autofree char *said = g_strdup (rig_verdict (f->rig)->text);
  rig_rate (f->rig, 5);
  desk_run (f, 10);
  gtop_model_reset (rig_model (f->rig));
  g_autoptr (GPtrArray) verdicts = gtop_diagnose (snapshot, FALSE, NULL);
  g_autoptr (GtopFigures) run = gtop_figures_new (snapshot, GTOP_SCOPE_RUN, FALSE);
  g_assert_cmpstr (((GtopVerdict *) verdicts->pdata[0])->text, ==, said);
  g_assert_cmpfloat (gtop_read (gtop_figures_element (run, rig_entity (f->rig, "sink")->id), "buffers_in"),
                     ==, 320);
}

static void test_change_leaves_out_its_own_tick (Desk *f, gconstpointer unused) {
  GtopChange *change = gtop_change_new (rig_model (f->rig), NULL, "faster", "sink");
  g_ptr_array_add (f->changes, change);
  rig_rate (f->rig, 45);
  desk_run (f, 1);
  g_assert_true (isnan (change->after.rate));
  rig_rate (f->rig, 50);
  desk_run (f, 2);
  g_assert_cmpint (change->state, ==, GTOP_CHANGE_MEASURING);
  g_assert_cmpfloat (change->after.rate, ==, 50);
  desk_run (f, 3);
  rig_rate (f->rig, 10);
  desk_run (f, 3);
  g_assert_cmpint (change->state, ==, GTOP_CHANGE_MEASURED);
  g_assert_cmpfloat (change->before.rate, ==, 40);
  g_assert_cmpfloat (change->after.rate, ==, 50);
}

static void test_journal_is_bounded (Desk *f, gconstpointer unused) {
  g_autofree char *text = g_strnfill (100000, 'x');
  for (guint i = 0; i < 3 * GTOP_JOURNAL_LINES; i++)
    gtop_journal_add (&f->journal, i, i % 2, text);
  const GtopLine *last = g_queue_peek_tail (&f->journal.lines);
  g_assert_cmpuint (f->journal.lines.length, ==, GTOP_JOURNAL_LINES);
  g_assert_cmpuint (last->number, ==, 3 * GTOP_JOURNAL_LINES);
  g_assert_cmpuint (strlen (last->text), <, 1000);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  desk_add ("/history/thinning-keeps-the-whole-run", "src ! work ! sink", test_thinning_keeps_the_whole_run);
  desk_add ("/history/restart-keeps-history-and-selection", NULL, test_restart_keeps_history_and_selection);
  desk_add ("/history/snapshot-stands-still", NULL, test_snapshot_stands_still);
  desk_add ("/history/change-leaves-out-its-own-tick", NULL, test_change_leaves_out_its_own_tick);
  desk_add ("/history/journal-is-bounded", NULL, test_journal_is_bounded);
  return g_test_run ();
}
