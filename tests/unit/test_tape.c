#include "app/rewind.h"
#include "record/codec.h"
#include "record/recorder.h"
#include "source/recording.h"
#include "support/files.h"
#include "support/verdicts.h"

#define SECONDS 4000
#define TROUBLE_FROM 1000 /* seconds for which "work" is the limit */
#define TROUBLE_UNTIL 1020

typedef struct {
  char *path;
  GByteArray *bytes;
  GtopModel *live;
  GtopModel *arrived;
  const char *remark;
} Fixture;

static GtopTick *tick_at (Rig *rig, guint second) {
  gboolean in_trouble = second >= TROUBLE_FROM && second < TROUBLE_UNTIL;
  rig_rate (rig, in_trouble ? 20 : 30);
  rig_spend (rig, "work", GTOP_WAIT, in_trouble ? 1000 : 100 + second % 300);
  GtopTick *tick = rig_tick (rig);
  tick->flags = second == 0 ? GTOP_TICK_CHECKPOINT : 0;
  return tick;
}

static Rig *camera (void) {
  Rig *rig = rig_new ("src ! work ! sink");
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  return rig;
}

static void save (const Fixture *f, gsize size) {
  g_assert_true (g_file_set_contents (f->path, (const char *) f->bytes->data, (gssize) size, NULL));
}

static void set_up (Fixture *f, gconstpointer unused) {
  g_autoptr (Rig) rig = camera ();
  g_autoptr (GtopRecorder) recorder = gtop_recorder_new ();
  *f = (Fixture){ g_build_filename (scratch (), "run" GTOP_RECORDING_SUFFIX, NULL), g_byte_array_new (),
                  gtop_model_new (5 * GTOP_SECOND), NULL, NULL };
  for (guint second = 0; second < SECONDS; second++) {
    GtopTick *tick = tick_at (rig, second);
    gtop_recorder_add (recorder, tick, f->bytes);
    gtop_model_apply (f->live, tick);
  }
  save (f, f->bytes->len);
}

static void tear_down (Fixture *f, gconstpointer unused) {
  g_free (f->path);
  g_byte_array_unref (f->bytes);
  gtop_model_free (f->live);
  g_clear_pointer (&f->arrived, gtop_model_free);
}

static GtopModel *replay (const GtopTape *tape, GtopTapeMark mark) {
  GtopModel *model = gtop_model_new (5 * GTOP_SECOND);
  g_autoptr (GtopTapeReader) reader = gtop_tape_read (tape, mark);
  for (GtopTick *tick; (tick = gtop_tape_next (reader));)
    gtop_model_apply (model, tick);
  return model;
}

static void assert_same_figures (const GtopModel *a, const GtopModel *b) {
  for (GtopScope scope = GTOP_SCOPE_WINDOW; scope <= GTOP_SCOPE_RUN; scope++) {
    g_autoptr (GtopFigures) left = gtop_figures_new (a, scope, FALSE),
                            right = gtop_figures_new (b, scope, FALSE);
    g_assert_cmpuint (left->rows->len, ==, right->rows->len);
    for (guint i = 0; i < left->rows->len; i++)
      for (const GtopMetric *metric = gtop_metrics; metric->key; metric++) {
        double x = gtop_metric_read (metric, left->rows->pdata[i]),
               y = gtop_metric_read (metric, right->rows->pdata[i]);
        g_assert_true (x == y || (isnan (x) && isnan (y)));
      }
  }
}

static void test_same_figures_from_any_mark (Fixture *f, gconstpointer unused) {
  g_autoptr (GtopTape) tape = gtop_recording_tape (scratch ());
  for (guint64 second = 0; second < SECONDS - 10; second += 997) {
    GtopTapeMark mark = gtop_tape_find (tape, second * GTOP_SECOND);
    g_assert_cmpuint (mark.time_ns, <=, second * GTOP_SECOND);
    g_assert_cmpuint (mark.time_ns + 500 * GTOP_SECOND, >, second * GTOP_SECOND);
    g_autoptr (GtopModel) model = replay (tape, mark);
    assert_same_figures (f->live, model);
  }
}

static void test_cut_totals_are_passed_over (Fixture *f, gconstpointer unused) {
  g_autoptr (GtopTape) whole = gtop_recording_tape (f->path);
  GtopTapeMark last = gtop_tape_find (whole, G_MAXUINT64);
  save (f, last.offset + 100);
  g_autoptr (GtopTape) cut = gtop_recording_tape (f->path);
  GtopTapeMark earlier = gtop_tape_find (cut, G_MAXUINT64);
  g_assert_true (earlier.offset > 0 && earlier.offset < last.offset);
  g_autoptr (GtopModel) model = replay (cut, earlier);
  g_assert_cmpuint (model->duration_ns, ==, last.time_ns);
  g_assert_cmpuint (model->lost, ==, 0);
}

static void test_ring_keeps_totals_and_the_latest (Fixture *f, gconstpointer unused) {
  g_autoptr (Rig) rig = camera ();
  g_autoptr (GtopTape) ring = gtop_tape_new (300000);
  for (guint second = 0; second < SECONDS; second++) {
    g_autoptr (GtopTick) tick = tick_at (rig, second);
    gtop_tape_append (ring, tick);
  }
  GtopTapeMark first = gtop_tape_find (ring, 0);
  g_assert_cmpuint (f->bytes->len - first.offset, <=, 300000);
  g_autoptr (GtopModel) model = replay (ring, first);
  assert_same_figures (f->live, model);
}

static void on_arrival (GtopModel *model, GtopHistory *history, const char *remark, gpointer data) {
  Fixture *f = data;
  f->remark = model ? "" : remark;
  if (!model)
    return;
  g_clear_pointer (&f->arrived, gtop_model_free);
  f->arrived = model;
  gtop_history_free (history);
}

/* Returns the second arrived at, or 0 where there was nowhere to go. */
static guint seek (Fixture *f, GtopRewind *rewind, GtopSeek how, int direction) {
  f->remark = NULL;
  gtop_rewind_seek (rewind, f->arrived ? f->arrived : f->live, how, direction);
  while (!f->remark)
    g_main_context_iteration (NULL, TRUE);
  return *f->remark ? 0 : (guint) (f->arrived->time_ns / GTOP_SECOND);
}

static void test_seeking (Fixture *f, gconstpointer unused) {
  GtopRewind *rewind = gtop_rewind_new (f->path, on_arrival, f);
  gtop_rewind_add (rewind, f->live->ticks.tail->data);
  g_assert_cmpuint (seek (f, rewind, GTOP_SEEK_TICK, 1), ==, 0);
  g_assert_cmpuint (seek (f, rewind, GTOP_SEEK_TICK, -1), ==, SECONDS - 1);
  g_assert_cmpuint (seek (f, rewind, GTOP_SEEK_STRIDE, -1), ==, SECONDS - 11);
  g_assert_cmpuint (seek (f, rewind, GTOP_SEEK_STRIDE, -1), ==, SECONDS - 31);
  g_assert_cmpuint (seek (f, rewind, GTOP_SEEK_STRIDE, 1), ==, SECONDS - 21);
  guint recovered = seek (f, rewind, GTOP_SEEK_VERDICT, -1), began = seek (f, rewind, GTOP_SEEK_VERDICT, -1);
  g_assert_true (recovered > TROUBLE_UNTIL && recovered <= TROUBLE_UNTIL + 3);
  g_assert_true (began > TROUBLE_FROM && began <= TROUBLE_FROM + 2);
  g_autoptr (GPtrArray) verdicts = gtop_diagnose (f->arrived, FALSE, NULL);
  assert_verdict (verdicts->pdata[0], "wait", "work");
  g_assert_cmpuint (seek (f, rewind, GTOP_SEEK_VERDICT, -1), ==, 2); /* the first verdict */
  g_assert_cmpuint (seek (f, rewind, GTOP_SEEK_VERDICT, -1), ==, 0);
  g_assert_cmpuint (seek (f, rewind, GTOP_SEEK_VERDICT, 1), ==, began);
  g_assert_cmpuint (seek (f, rewind, GTOP_SEEK_VERDICT, 1), ==, recovered);
  g_assert_cmpuint (seek (f, rewind, GTOP_SEEK_VERDICT, 1), ==, 0);
  gtop_rewind_free (rewind);
}

static void test_totals_are_bounded_under_churn (void) {
  g_autoptr (GtopTape) ring = gtop_tape_new (G_MAXUINT32);
  for (guint32 second = 1; second <= 2000; second++) {
    g_autoptr (GtopTick) tick = gtop_tick_new ();
    tick->time_ns = second * GTOP_SECOND;
    g_ptr_array_add (tick->entities, gtop_entity_new (&(GtopEntity){ .id = GTOP_PROCESS_ID }));
    for (guint32 i = 0; i < 20; i++)
      g_ptr_array_add (tick->entities, gtop_entity_new (&(GtopEntity){
                                           .id = 20 * second + i,
                                           .kind = GTOP_KIND_ELEMENT,
                                           .flags = GTOP_GONE,
                                           .name = "a name that takes some room in the recording" }));
    gtop_tape_append (ring, tick);
  }
  g_autoptr (GtopTapeReader) reader = gtop_tape_read (ring, gtop_tape_find (ring, G_MAXUINT64));
  g_autoptr (GtopTick) totals = gtop_tape_next (reader);
  g_assert_cmpuint (totals->entities->len, <=, 2 * GTOP_MAX_GONE + 1);
  g_assert_cmpuint (totals->entities->len - 1 +
                        gtop_count (gtop_tick_find (totals, GTOP_PROCESS_ID), GTOP_FORGOTTEN),
                    ==, 20 * totals->time_ns / GTOP_SECOND);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/tape/same-figures-from-any-mark", Fixture, NULL, set_up, test_same_figures_from_any_mark,
              tear_down);
  g_test_add ("/tape/cut-totals-are-passed-over", Fixture, NULL, set_up, test_cut_totals_are_passed_over,
              tear_down);
  g_test_add ("/tape/ring-keeps-totals-and-the-latest", Fixture, NULL, set_up,
              test_ring_keeps_totals_and_the_latest, tear_down);
  g_test_add ("/tape/seeking", Fixture, NULL, set_up, test_seeking, tear_down);
  g_test_add_func ("/tape/totals-are-bounded-under-churn", test_totals_are_bounded_under_churn);
  return g_test_run ();
}
