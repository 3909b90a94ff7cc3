#include "export/export.h"
#include "record/codec.h"
#include "support/rig.h"

#include <string.h>

#define DAY_S 86400

static Rig *slow_pipeline (void) {
  Rig *rig = rig_new ("src ! q ! slow ! sink");
  rig_rate (rig, 20);
  rig_spend (rig, "slow", GTOP_CPU, 1000);
  rig_level (rig, "q", 3, 40);
  return rig;
}

static void run (Rig *rig, GtopTimeline *timeline, guint seconds) {
  for (guint i = 0; i < seconds; i++) {
    GtopTick *tick = rig_tick (rig);
    gtop_timeline_add (timeline, tick);
    gtop_model_apply (rig_model (rig), tick);
  }
}

static char *export(Rig *rig, const char *format, const GtopTimeline *timeline) {
  g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (rig), GTOP_SCOPE_RUN, FALSE);
  g_autoptr (GPtrArray) verdicts = gtop_diagnose (rig_model (rig), TRUE, NULL);
  GString *out = g_string_new (NULL);
  gtop_format_find (format)->write (
      &(GtopReport){ figures, verdicts, gtop_metric_find ("busy"), .timeline = timeline }, out);
  return g_string_free (out, FALSE);
}

static GtopPoint whole (const GtopTimeline *timeline, Rig *rig, const char *name, GtopPlot plot) {
  GtopPoint sum = { 0 };
  for (guint i = 0; i < gtop_timeline_columns (timeline, G_MAXUINT64); i++) {
    GtopPoint point = gtop_timeline_point (timeline, rig_entity (rig, name)->id, plot, i);
    gtop_point_merge (&sum, &point);
  }
  return sum;
}

static void test_plots_agree_with_the_metric_table (void) {
  static const char *const names[] = { "src", "q", "slow", "sink" };
  g_autoptr (Rig) rig = slow_pipeline ();
  g_autoptr (GtopTimeline) timeline = gtop_timeline_new ();
  gtop_histogram_add (&rig_counters (rig, "sink")->latency, 70 * GTOP_MS, 20);
  gtop_counters_put (rig_counters (rig, "slow"), GTOP_WORKER_CPU, 500 * GTOP_MS);
  run (rig, timeline, 3);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    for (GtopPlot plot = 0; plot < GTOP_N_PLOTS; plot++) {
      GtopPoint point = whole (timeline, rig, names[i], plot);
      double expected = rig_read (rig, names[i], gtop_plot_metric (plot)->key);
      g_assert_cmpint (point.weight == 0, ==, isnan (expected) != 0);
      g_assert_false (fabs (point.mean - expected) > expected * 1e-6);
    }
}

/* One bad second in a day, read as a long recording is. */
static void test_a_day_keeps_its_spikes (void) {
  g_autoptr (Rig) rig = slow_pipeline ();
  g_autoptr (GtopTimeline) timeline = gtop_timeline_new ();
  g_autoptr (GtopDecoder) decoder = gtop_decoder_new ();
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  gtop_decoder_skim (decoder, gtop_timeline_note, timeline);
  const guint bad_second = 30001;
  for (guint second = 0; second < DAY_S; second++) {
    rig_rate (rig, second == bad_second ? 2 : 20);
    rig_level (rig, "q", 3, second == bad_second ? 100 : 40);
    g_autoptr (GtopTick) tick = rig_tick (rig);
    if (second > 0)
      g_ptr_array_set_size (tick->entities, 0);
    gtop_tick_encode (tick, g_byte_array_set_size (bytes, 0));
    gtop_decoder_feed (decoder, bytes->data, bytes->len);
    g_autoptr (GtopTick) skimmed = gtop_decoder_next (decoder, NULL);
    g_assert_cmpuint (skimmed->samples->len, ==, 0);
    gtop_timeline_add (timeline, skimmed);
  }
  guint column = gtop_timeline_columns (timeline, (bad_second + 1) * GTOP_SECOND) - 1;
  guint32 slow = rig_entity (rig, "slow")->id;
  g_assert_cmpfloat (gtop_timeline_point (timeline, slow, GTOP_PLOT_PROCTIME, column).high, ==,
                     500 * GTOP_MS);
  g_assert_cmpfloat (gtop_timeline_point (timeline, slow, GTOP_PLOT_PROCTIME, column + 1).high, ==,
                     50 * GTOP_MS);
  g_assert_cmpfloat (gtop_timeline_point (timeline, slow, GTOP_PLOT_RATE, column).low, ==, 2);
  g_assert_cmpfloat (whole (timeline, rig, "q", GTOP_PLOT_FILL).high, ==, 100);
  g_assert_cmpfloat_with_epsilon (whole (timeline, rig, "sink", GTOP_PLOT_RATE).mean, 20, 0.01);
  g_assert_cmpuint (gtop_timeline_edge (timeline, GTOP_TIMELINE_COLUMNS), ==, DAY_S * GTOP_SECOND);
}

static void test_short_ticks_make_no_spike (void) {
  g_autoptr (Rig) rig = slow_pipeline ();
  g_autoptr (GtopTimeline) timeline = gtop_timeline_new ();
  run (rig, timeline, 2);
  g_autoptr (GtopTick) sliver = rig_tick (rig);
  sliver->time_ns = 2 * GTOP_SECOND + GTOP_MS;
  gtop_counters_replace (gtop_tick_counters (sliver, rig_entity (rig, "sink")->id), GTOP_SPAN, GTOP_MS);
  gtop_timeline_add (timeline, sliver);
  g_assert_cmpfloat (whole (timeline, rig, "sink", GTOP_PLOT_RATE).high, ==, 20);
  sliver->flags = GTOP_TICK_RESTART;
  gtop_timeline_add (timeline, sliver);
  g_assert_cmpuint (gtop_timeline_columns (timeline, G_MAXUINT64), ==, 1);
}

/* Every column in use, and more elements than any part of the page takes. */
static void test_html_stays_small (void) {
  g_autoptr (GString) chain = g_string_new ("src");
  for (guint i = 0; i < 60; i++)
    g_string_append_printf (chain, " ! q%u", i);
  for (guint i = 0; i < 1200; i++)
    g_string_append_printf (chain, " ! filter%u", i);
  g_autoptr (Rig) rig = rig_new (g_string_append (chain, " ! sink")->str);
  g_autoptr (GtopTimeline) timeline = gtop_timeline_new ();
  rig_rate (rig, 20);
  for (guint i = 0; i < 60; i++) {
    g_autofree char *name = g_strdup_printf ("q%u", i);
    rig_level (rig, name, 3, 40);
    gtop_histogram_add (&rig_counters (rig, name)->latency, GTOP_MS, 20);
  }
  GtopTick *tick = rig_tick (rig);
  for (guint i = 1; i <= GTOP_TIMELINE_COLUMNS; i++) {
    tick->time_ns = i * GTOP_SECOND;
    gtop_timeline_add (timeline, tick);
  }
  gtop_model_apply (rig_model (rig), tick);
  g_autofree char *html = export(rig, "html", timeline);
  g_assert_cmpuint (strlen (html), <, 5000000);
  g_assert_nonnull (strstr (html, "more not shown"));
  g_assert_nonnull (strstr (html, "too large to draw"));
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/export/plots-agree-with-the-metric-table", test_plots_agree_with_the_metric_table);
  g_test_add_func ("/export/a-day-keeps-its-spikes", test_a_day_keeps_its_spikes);
  g_test_add_func ("/export/short-ticks-make-no-spike", test_short_ticks_make_no_spike);
  g_test_add_func ("/export/html-stays-small", test_html_stays_small);
  return g_test_run ();
}
