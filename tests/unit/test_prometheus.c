#include "export/prometheus.h"
#include "record/engine.h"
#include "support/rig.h"

#include <string.h>

static void play (GtopPrometheus *series, Rig *rig, guint seconds) {
  for (guint i = 0; i < seconds; i++) {
    rig_run (rig, 1);
    gtop_prometheus_add (series, rig_model (rig));
  }
}

/* Of the samples that match @pattern, after "gst_top_". Returns how many there are, and in @value the
 * last. */
static guint find (GtopPrometheus *series, Rig *rig, const char *pattern, double *value) {
  g_autoptr (GString) text = g_string_new (NULL);
  gtop_prometheus_write (series, rig_model (rig), text);
  g_autofree char *whole = g_strconcat ("gst_top_", pattern, "*", NULL);
  guint n = 0;
  for (char *rest = text->str, *line; (line = strsep (&rest, "\n"));)
    if (g_pattern_match_simple (whole, line)) {
      *value = g_ascii_strtod (strrchr (line, ' '), NULL);
      n++;
    }
  return n;
}

static void assert_served (GtopPrometheus *series, Rig *rig, const char *pattern, double expected) {
  double value = NAN;
  g_assert_cmpuint (find (series, rig, pattern, &value), ==, isnan (expected) ? 0 : 1);
  if (!isnan (expected))
    g_assert_cmpfloat_with_epsilon (value, expected, 1e-9);
}

static Rig *encoding (void) {
  Rig *rig = rig_new ("src ! q ! enc ! sink");
  rig_rate (rig, 40);
  rig_spend (rig, "enc", GTOP_CPU, 1000);
  rig_level (rig, "q", 3, 75);
  return rig;
}

static void test_values (void) {
  g_autoptr (Rig) rig = encoding ();
  g_autoptr (GtopPrometheus) series = gtop_prometheus_new ();
  play (series, rig, 10);
  static const struct {
    const char *pattern;
    double value;
  } cases[] = {
    { "element_buffers_in_total{element=\"enc\",path=\"pipeline0/enc\"", 400 },
    { "element_bytes_total{element=\"enc\"", 400 * 115200 },
    { "element_busy_seconds_total{element=\"enc\"", 10 },
    { "element_state_seconds_total{element=\"enc\"*state=\"cpu\"", 10 },
    { "element_fps{*role=\"sink\"", 40 },
    { "element_queue_fill_ratio{", 0.75 },
    { "element_cpu_per_buffer_seconds{element=\"enc\"", 0.025 },
    { "element_proctime_seconds_bucket{element=\"enc\"*le=\"0.02\"", 0 },
    { "element_proctime_seconds_bucket{element=\"enc\"*le=\"0.03\"", 400 },
    { "element_proctime_seconds_bucket{element=\"enc\"*le=\"+Inf\"", 400 },
    { "element_proctime_seconds_sum{element=\"enc\"", 10 },
    { "element_latency_seconds", NAN },
    { "verdict{kind=\"cpu\",element=\"enc\",sink=\"sink\"}", 1 },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_served (series, rig, cases[i].pattern, cases[i].value);
}

static void test_device (void) {
  g_autoptr (Rig) rig = encoding ();
  g_autoptr (GtopPrometheus) series = gtop_prometheus_new ();
  GtopEntity device = { .id = 900, .kind = GTOP_KIND_DEVICE, .name = "i915" },
             engine = { .id = 901, .kind = GTOP_KIND_ENGINE, .parent = 900, .lane = GTOP_ENGINE_VIDEO };
  GtopTick *tick = rig_tick (rig);
  g_ptr_array_add (tick->entities, gtop_entity_new (&device));
  g_ptr_array_add (tick->entities, gtop_entity_new (&engine));
  gtop_counters_put (gtop_tick_counters (tick, device.id), GTOP_RSS_BYTES, 4096);
  gtop_counters_put (gtop_tick_counters (tick, engine.id), GTOP_SPAN, GTOP_SECOND);
  gtop_counters_put (gtop_tick_counters (tick, engine.id), GTOP_CPU, GTOP_SECOND / 4);
  gtop_model_apply (rig_model (rig), tick);
  assert_served (series, rig, "device_load_ratio{device=\"i915\"*engine=\"video\"", 0.25);
  assert_served (series, rig, "device_load_ratio{*engine=\"render\"", NAN);
  assert_served (series, rig, "device_memory_bytes", 4096);
}

static void test_counters_outlive_a_reset (void) {
  g_autoptr (Rig) rig = encoding ();
  g_autoptr (GtopPrometheus) series = gtop_prometheus_new ();
  play (series, rig, 3);
  gtop_model_reset (rig_model (rig));
  play (series, rig, 2);
  assert_served (series, rig, "element_buffers_in_total{element=\"enc\"", 200);
  assert_served (series, rig, "observed_seconds_total", 5);
}

static void test_namesakes_share_a_series (void) {
  g_autoptr (Rig) rig = rig_new ("src ! one ! two ! sink");
  g_autoptr (GtopPrometheus) series = gtop_prometheus_new ();
  rig_entity (rig, "one")->name = "same\1";
  rig_entity (rig, "two")->name = "same\2";
  rig_rate (rig, 10);
  play (series, rig, 3);
  assert_served (series, rig, "element_buffers_in_total{element=\"same?\"", 60);
  assert_served (series, rig, "element_fps{element=\"same?\"", 10);
}

static void test_series_are_bounded (void) {
  g_autoptr (Rig) rig = encoding ();
  g_autoptr (GtopPrometheus) series = gtop_prometheus_new ();
  char name[16];
  double value;
  rig_entity (rig, "enc")->name = name;
  for (guint i = 0; i < 2 * GTOP_PROMETHEUS_MAX_ELEMENTS; i++) {
    g_snprintf (name, sizeof name, "enc%u", i);
    play (series, rig, 1);
  }
  g_assert_cmpuint (find (series, rig, "element_busy_seconds_total", &value), ==, 3 + 121);

  g_autoptr (GString) chain = g_string_new ("src");
  for (guint i = 0; i < GTOP_PROMETHEUS_MAX_ELEMENTS; i++)
    g_string_append_printf (chain, " ! filter%u", i);
  g_autoptr (Rig) large = rig_new (g_string_append (chain, " ! sink")->str);
  play (series, large, 2);
  g_assert_cmpuint (find (series, large, "element_busy_seconds_total", &value), ==,
                    GTOP_PROMETHEUS_MAX_ELEMENTS);
  assert_served (series, large, "elements_not_shown", 2);
  assert_served (series, large, "element_busy_seconds_total{element=\"sink\"", 0);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/prometheus/values", test_values);
  g_test_add_func ("/prometheus/device", test_device);
  g_test_add_func ("/prometheus/counters-outlive-a-reset", test_counters_outlive_a_reset);
  g_test_add_func ("/prometheus/namesakes-share-a-series", test_namesakes_share_a_series);
  g_test_add_func ("/prometheus/series-are-bounded", test_series_are_bounded);
  return g_test_run ();
}
