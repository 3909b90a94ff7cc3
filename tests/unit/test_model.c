#include "export/wording.h"
#include "support/golden.h"
#include "support/rig.h"

#define assert_near(a, b) g_assert_cmpfloat_with_epsilon (a, b, 1e-6)

static double read_run (Rig *rig, const char *element, const char *key) {
  g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (rig), GTOP_SCOPE_RUN, FALSE);
  return gtop_read (gtop_figures_element (figures, rig_entity (rig, element)->id), key);
}

static void test_window_rolls_and_run_keeps (void) {
  g_autoptr (Rig) rig = rig_new ("src ! work ! sink");
  rig_rate (rig, 10);
  rig_spend (rig, "work", GTOP_CPU, 100);
  rig_run (rig, 15);
  rig_rate (rig, 30);
  rig_spend (rig, "work", GTOP_WAIT, 500);
  rig_run (rig, 5);
  assert_near (rig_read (rig, "work", "fps"), 30);
  assert_near (rig_read (rig, "work", "mean"), 20e6);
  assert_near (rig_read (rig, "work", "max_fps"), 50);
  assert_near (rig_read (rig, "work", "busy"), 60);
  assert_near (rig_read (rig, "work", "cpu"), 10);
  assert_near (read_run (rig, "work", "buffers_in"), 300);
  assert_near (read_run (rig, "work", "mean"), 15e6);
  assert_near (read_run (rig, "work", "busy"), 22.5);
}

static void test_unmeasured_is_unknown (void) {
  g_autoptr (Rig) rig = rig_new ("src ! q ! sink");
  gtop_counters_clear (rig_counters (rig, "sink"));
  gtop_counters_put (rig_counters (rig, "sink"), GTOP_SPAN, GTOP_SECOND);
  rig_run (rig, 2);
  const char *unknown[] = { "mean",    "p99",  "max",     "count",    "max_fps",
                            "latency", "fill", "dropped", "in_flight" };
  for (guint i = 0; i < G_N_ELEMENTS (unknown); i++)
    g_assert_true (isnan (rig_read (rig, "sink", unknown[i])));
  assert_near (rig_read (rig, "sink", "fps"), 0);
}

static void test_namesakes_go_by_path (void) {
  g_autoptr (Rig) rig = rig_new ("src ! a ! b ! sink  bin");
  rig_entity (rig, "bin")->role = GTOP_ROLE_BIN;
  rig_entity (rig, "b")->parent = rig_entity (rig, "bin")->id;
  rig_entity (rig, "b")->name = "a";
  rig_run (rig, 1);
  g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (rig), GTOP_SCOPE_RUN, FALSE);
  const char *labels[] = { "src", "pipeline0/a", "pipeline0/bin/a", "sink" };
  g_assert_cmpuint (figures->rows->len, ==, G_N_ELEMENTS (labels));
  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    g_assert_cmpstr (((GtopElement *) figures->rows->pdata[i])->label, ==, labels[i]);
}

static void test_memory_is_bounded_under_churn (void) {
  g_autoptr (GtopModel) model = gtop_model_new (3600 * GTOP_SECOND);
  for (guint32 second = 1; second <= 3000; second++) {
    GtopTick *tick = gtop_tick_new ();
    tick->duration_ns = GTOP_SECOND;
    tick->time_ns = second * GTOP_SECOND;
    for (guint32 i = 0; i < 4; i++)
      g_ptr_array_add (tick->entities,
                       gtop_entity_new (&(GtopEntity){
                           .id = 4 * second + i, .kind = GTOP_KIND_ELEMENT, .flags = GTOP_GONE }));
    gtop_model_apply (model, tick);
  }
  g_assert_cmpuint (model->entries->len, <, 5000);
  g_assert_cmpuint (model->entries->len + model->forgotten, ==, 12000);
  g_assert_cmpuint (model->ticks.length, <, 130);
}

/* References that point anywhere, as in a damaged recording, must still give figures and a verdict. */
static void test_any_graph_is_survived (void) {
  g_autoptr (GRand) dice = g_rand_new_with_seed (4);
  for (guint round = 0; round < 400; round++) {
    g_autoptr (Rig) rig = rig_new ("src ! a ! q ! t ! dev ! mix ! sink  t ! q2 ! mix");
    rig_rate (rig, 30);
    rig_spend (rig, "a", GTOP_WAIT, 1000);
    for (guint second = 0; second < 6; second++) {
      if (second == 2 && round % 2)
        rig_rate (rig, 0);
      GtopTick *tick = rig_tick (rig);
      for (guint i = 0; i < round % 40; i++) {
        GtopEntity *entity = tick->entities->pdata[g_rand_int_range (dice, 0, (int) tick->entities->len)];
        *gtop_entity_number (entity, g_rand_int_range (dice, 1, 9)) =
            g_rand_int_range (dice, 0, i % 2 ? 8 : (int) tick->entities->len);
        g_clear_pointer (gtop_entity_text (entity, i % 2), g_free);
      }
      gtop_model_apply (rig_model (rig), tick);
      g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (rig), GTOP_SCOPE_WINDOW, FALSE);
      g_autoptr (GString) text = g_string_new (NULL);
      gtop_export_text (&(GtopReport){ figures, rig_verdicts (rig), .sort = gtop_metric_find ("busy") },
                        text);
      g_assert_true (g_utf8_validate (text->str, -1, NULL) && !g_strrstr (text->str, "(null)"));
    }
  }
}

static void test_formats (void) {
  g_assert_cmpstr (gtop_format_time (21350000).text, ==, "21.4 ms");
  g_assert_cmpstr (gtop_format_time (999600).text, ==, "1.00 ms");
  g_assert_cmpstr (gtop_format_time (86400e9).text, ==, "24.0 h");
  g_assert_cmpstr (gtop_format_time (NAN).text, ==, "-");
  g_assert_cmpstr (gtop_format_number (9.996).text, ==, "10.0");
  g_assert_cmpstr (gtop_format_number (123456).text, ==, "123k");
  g_assert_cmpstr (gtop_format_number (INFINITY).text, ==, "-");
  g_assert_cmpstr (gtop_format_bytes (7983360).text, ==, "7.98 MB");
  g_assert_cmpstr (gtop_format_rate (412, GTOP_COUNTS_PACKETS, FALSE).text, ==, "412 packets/s");
  g_assert_cmpstr (gtop_format_clock (7265 * GTOP_SECOND).text, ==, "2:01:05");
}

static void assert_as_printf (double value) {
  for (guint decimals = 0; decimals <= 4; decimals++) {
    GtopText expected;
    g_snprintf (expected.text, sizeof expected.text, "%.*f", (int) decimals, value);
    GtopText fixed = gtop_format_fixed (value, decimals);
    g_assert_cmpstr (fixed.text, ==, expected.text);
  }
  g_autoptr (GString) number = g_string_new (NULL);
  g_autofree char *expected = g_strdup_printf ("%.15g", value + 0.0);
  gtop_export_number (number, value);
  g_assert_cmpstr (number->str, ==, expected);
}

static void test_digits_are_those_of_printf (void) {
  static const double edges[] = { 0,     -0.0,  -1.5, 0.5,  1.5,  2.5,  0.125, 1.005,
                                  9.995, 99.95, 1e-5, 1e11, 1e15, 1e19, 1e40 };
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  for (guint i = 0; i < G_N_ELEMENTS (edges); i++)
    assert_as_printf (edges[i]);
  for (guint i = 0; i < 20000; i++) {
    double value = pow (10, g_rand_double_range (dice, -6, 17));
    assert_as_printf (value);
    assert_as_printf (gtop_export_round (value, FALSE));
    assert_as_printf (i / 2000.0); /* many of these lie half way */
  }
}

static void test_window_merges_every_bin (void) {
  g_autoptr (Rig) rig = rig_new ("src ! work ! sink");
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  guint32 id = rig_entity (rig, "work")->id;
  guint64 counts[GTOP_BUCKETS] = { 0 };
  for (guint second = 0; second < 5; second++) {
    GtopTick *tick = rig_tick (rig);
    for (guint i = 0; i < 200; i++) {
      guint64 ns = (guint64) pow (10, g_rand_double_range (dice, 0, 13));
      gtop_histogram_add (&gtop_tick_counters (tick, id)->latency, ns, i + 1);
      counts[gtop_bucket_of (ns)] += i + 1;
    }
    gtop_model_apply (rig_model (rig), tick);
  }
  for (GtopScope scope = GTOP_SCOPE_WINDOW; scope <= GTOP_SCOPE_RUN; scope++) {
    g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (rig), scope, FALSE);
    const GtopHistogram *merged = gtop_element_durations (gtop_figures_element (figures, id), GTOP_LATENCY);
    guint n = 0;
    for (guint bucket = 0; bucket < GTOP_BUCKETS; bucket++)
      if (counts[bucket]) {
        g_assert_cmpuint (n, <, merged->n_bins);
        g_assert_cmpuint (merged->bins[n].bucket, ==, bucket);
        g_assert_cmpuint (merged->bins[n++].count, ==, counts[bucket]);
      }
    g_assert_cmpuint (merged->n_bins, ==, n);
  }
}

static void test_reports (void) {
  g_autoptr (Rig) rig = rig_new ("src ! q ! slow ! sink");
  rig_rate (rig, 25);
  rig_spend (rig, "src", GTOP_CPU, 125);
  rig_spend (rig, "slow", GTOP_WAIT, 1000);
  rig_level (rig, "q", 30, 100);
  rig_run (rig, 4);
  g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (rig), GTOP_SCOPE_RUN, FALSE);
  g_autoptr (GPtrArray) verdicts = gtop_diagnose (rig_model (rig), TRUE, NULL);
  for (const GtopFormat *format = gtop_formats; format->name; format++) {
    g_autoptr (GString) text = g_string_new (NULL);
    g_autofree char *name = g_strconcat ("report-", format->name, NULL);
    format->write (&(GtopReport){ figures, verdicts, .sort = gtop_metric_find ("busy") }, text);
    assert_golden (name, text->str);
  }
}

static void test_a_mixers_top_rate_counts_its_workers (void) {
  g_autoptr (Rig) rig = rig_new ("src ! mix ! sink");
  rig_rate (rig, 100);
  rig_spend_own (rig, "mix", GTOP_CPU, 10);
  gtop_counters_put (rig_counters (rig, "mix"), GTOP_WORKER_PEAK, 490 * GTOP_MS);
  rig_run (rig, 3);
  g_assert_cmpfloat_with_epsilon (rig_read (rig, "mix", "max_fps"), 200, 0.01);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/model/window-rolls-and-run-keeps", test_window_rolls_and_run_keeps);
  g_test_add_func ("/model/unmeasured-is-unknown", test_unmeasured_is_unknown);
  g_test_add_func ("/model/namesakes-go-by-path", test_namesakes_go_by_path);
  g_test_add_func ("/model/memory-is-bounded-under-churn", test_memory_is_bounded_under_churn);
  g_test_add_func ("/model/any-graph-is-survived", test_any_graph_is_survived);
  g_test_add_func ("/model/formats", test_formats);
  g_test_add_func ("/model/digits-are-those-of-printf", test_digits_are_those_of_printf);
  g_test_add_func ("/model/window-merges-every-bin", test_window_merges_every_bin);
  g_test_add_func ("/model/reports", test_reports);
  g_test_add_func ("/model/a-mixers-top-rate-counts-its-workers", test_a_mixers_top_rate_counts_its_workers);
  return g_test_run ();
}
