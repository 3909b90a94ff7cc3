#include "diagnose/launch_text.h"
#include "support/verdicts.h"

/* 20 fps, from 20 + 15 + 15 ms on one thread. */
static Rig *crowded (GtopField state) {
  Rig *rig = rig_new ("src ! a ! b ! c ! q ! next ! sink");
  rig_rate (rig, 20);
  rig_spend (rig, "a", state, 400);
  rig_spend (rig, "b", state, 300);
  rig_spend (rig, "c", state, 300);
  return rig;
}

static const GtopAdvice *best_advice (Rig *rig) {
  return rig_judge_after (rig, 6)->advice->pdata[0];
}

static void test_queue_at_the_best_place (void) {
  g_autoptr (Rig) rig = crowded (GTOP_WAIT);
  const GtopAdvice *advice = best_advice (rig);
  assert_says (advice, "Add a queue between a and b");
  assert_says (advice, "latency");
  assert_rate (advice->predicted_rate, 33.33);
  g_assert_null (advice->pipeline);
}

static void test_prediction_allows_for_the_next_stage (void) {
  g_autoptr (Rig) rig = crowded (GTOP_WAIT);
  rig_spend (rig, "next", GTOP_WAIT, 800);
  assert_rate (best_advice (rig)->predicted_rate, 25);
  rig_spend (rig, "next", GTOP_WAIT, 970);
  g_assert_cmpstr (best_advice (rig)->action, ==, "speed-up");
}

static void test_light_pipeline_on_cores_that_others_fill (void) {
  g_autoptr (Rig) rig = crowded (GTOP_WAIT);
  rig_spend (rig, "next", GTOP_CPU, 10);
  gtop_counters_put (rig_counters (rig, "process"), GTOP_CORES_IDLE, 0);
  assert_rate (best_advice (rig)->predicted_rate, 33.33);
}

static void test_prediction_allows_for_a_live_source (void) {
  g_autoptr (Rig) rig = crowded (GTOP_WAIT);
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  assert_rate (best_advice (rig)->predicted_rate, 30);
  rig_entity (rig, "src>a")->frames = 0; /* its rate is now unknown */
  g_assert_true (isnan (best_advice (rig)->predicted_rate));
}

static void test_prediction_counts_frames_dropped_as_late (void) {
  g_autoptr (Rig) rig = crowded (GTOP_WAIT);
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  rig_link_rate (rig, "src", "a", 30);
  gtop_counters_put (rig_counters (rig, "a"), GTOP_DROPPED, 10);
  assert_rate (best_advice (rig)->predicted_rate, 30);
}

static void test_prediction_allows_for_the_cores (void) {
  g_autoptr (Rig) rig = crowded (GTOP_CPU);
  rig_entity (rig, "process")->millicores = 1250;
  assert_rate (best_advice (rig)->predicted_rate, 25);
  rig_entity (rig, "process")->millicores = 1000;
  g_assert_cmpstr (best_advice (rig)->action, ==, "speed-up");
}

static void test_no_number_for_crowded_cores (void) {
  g_autoptr (Rig) rig = crowded (GTOP_CPU);
  rig_spend (rig, "next", GTOP_CPU, 200);
  assert_rate (best_advice (rig)->predicted_rate, 33.33);
  rig_entity (rig, "process")->millicores = 2000;
  const GtopAdvice *advice = best_advice (rig);
  g_assert_cmpstr (advice->action, ==, "add-queue");
  g_assert_true (isnan (advice->predicted_rate));
}

static void test_prediction_after_a_mixer_that_is_behind (void) {
  g_autoptr (Rig) rig = rig_new ("src ! mix ! a ! b ! sink  src2 ! mix");
  rig_rate (rig, 20);
  rig_entity (rig, "src")->flags = rig_entity (rig, "src2")->flags = GTOP_LIVE;
  rig_link_rate (rig, "src", "mix", 30);
  rig_link_rate (rig, "src2", "mix", 30);
  rig_spend (rig, "a", GTOP_WAIT, 500);
  rig_spend (rig, "b", GTOP_WAIT, 500);
  assert_rate (best_advice (rig)->predicted_rate, 30);
}

/* At first the mixer waited for its inputs, as there was room after it. */
static void test_prediction_after_a_mixer_that_has_fallen_behind (void) {
  for (guint starved_ms = 0; starved_ms <= 600; starved_ms += 200) {
    g_autoptr (Rig) rig = rig_new ("src ! mix ! q ! a ! b ! sink  src2 ! mix");
    rig_rate (rig, 40);
    rig_link_rate (rig, "src", "mix", 70);
    rig_link_rate (rig, "src2", "mix", 60);
    rig_link_rate (rig, "mix", "q", 40 + starved_ms / 50);
    rig_spend (rig, "src", GTOP_WAIT, 1000);
    rig_spend (rig, "src2", GTOP_WAIT, 1000);
    rig_spend (rig, "q", GTOP_BLOCKED, 1000 - starved_ms);
    rig_spend (rig, "a", GTOP_WAIT, 500);
    rig_spend (rig, "b", GTOP_WAIT, 500);
    assert_rate (best_advice (rig)->predicted_rate, 60);
    g_assert_cmpuint (rig_verdict (rig)->rival_id, ==, 0);
  }
}

static void test_no_number_where_running_ahead_would_crowd_cores (void) {
  for (guint runs_ahead = 0; runs_ahead < 2; runs_ahead++) {
    g_autoptr (Rig) rig = rig_new ("src ! a ! mix ! sink  src2 ! b ! mix");
    rig_entity (rig, "process")->millicores = 2000;
    rig_rate (rig, 40);
    rig_link_rate (rig, "src2", "b", runs_ahead ? 50 : 40);
    rig_link_rate (rig, "b", "mix", runs_ahead ? 50 : 40);
    rig_spend (rig, "src", GTOP_CPU, 500);
    rig_spend (rig, "a", GTOP_WAIT, 500);
    rig_spend (rig, "src2", GTOP_WAIT, runs_ahead ? 500 : 400);
    rig_spend (rig, "b", GTOP_CPU, runs_ahead ? 500 : 400);
    const GtopAdvice *advice = best_advice (rig);
    assert_says (advice, runs_ahead ? "thread in two. " : "thread in two: about 50.0 fps");
    g_assert_cmpint (isnan (advice->predicted_rate) != 0, ==, runs_ahead);
  }
}

static void test_lone_slow_element (void) {
  g_autoptr (Rig) rig = rig_new ("src ! decoder ! q ! slow ! sink");
  rig_rate (rig, 20);
  rig_spend (rig, "decoder", GTOP_CPU, 100);
  rig_spend (rig, "slow", GTOP_CPU, 1000);
  const GtopAdvice *advice = best_advice (rig);
  assert_says (advice, "if it took no time, decoder would be next, at 200 fps");
  g_assert_true (isnan (advice->predicted_rate));

  rig_entity (rig, "slow")->thread_property = "n-threads";
  rig_entity (rig, "slow")->threads = 1;
  advice = best_advice (rig);
  g_assert_cmpstr (advice->settings, ==, "n-threads=4");
  g_assert_true (isnan (advice->predicted_rate));
  rig_entity (rig, "slow")->threads = 4;
  g_assert_cmpstr (best_advice (rig)->action, ==, "speed-up");
}

static void test_leak_only_what_can_be_dropped (void) {
  g_autoptr (Rig) rig = rig_new ("src ! q ! slow ! sink");
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  rig_rate (rig, 20);
  rig_link_rate (rig, "src", "q", 30);
  rig_spend (rig, "slow", GTOP_WAIT, 1000);
  const GPtrArray *advice = rig_judge_after (rig, 3)->advice;
  assert_says ((const GtopAdvice *) advice->pdata[1],
               "leaky=downstream max-size-buffers=2 on q, to stay live: it drops");
  rig_entity (rig, "q>slow")->type = "video/x-h264";
  g_assert_cmpuint (rig_judge_after (rig, 1)->advice->len, ==, 1);
}

/* In the rig, elements are identities and sinks are fakesinks. With no @settings, a queue goes after
 * @name. */
static void check_edit (const char *chains, const char *typed, const char *name, const char *settings,
                        const char *expected) {
  g_autoptr (Rig) rig = rig_new (chains);
  rig_entity (rig, "process")->detail = (char *) typed;
  if (strstr (chains, "caps"))
    rig_entity (rig, "caps")->type = "capsfilter";
  rig_run (rig, 1);
  g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (rig), GTOP_SCOPE_RUN, FALSE);
  const GtopElement *element = gtop_figures_element (figures, rig_entity (rig, name)->id);
  g_autoptr (GtopLaunchText) text = gtop_launch_text_new (figures, NULL);
  g_autofree char *edited = settings ? gtop_launch_with_settings (text, element, settings)
                                     : gtop_launch_with_queue (text, element->outputs->pdata[0], "queue");
  g_assert_cmpstr (edited, ==, expected);
}

static void test_edits_keep_the_typed_text (void) {
  const char *three = "src ! identity0 ! x ! identity2 ! sink";
  check_edit (three, "videotestsrc!identity!identity name = \"x\" !identity!fakesink", "x", NULL,
              "videotestsrc!identity!identity name = \"x\" !queue ! identity!fakesink");
  check_edit (
      three,
      "videotestsrc a=\"b ! identity\" ! identity ! identity name=x ! identity n=1 nn=é\\ x ! fakesink",
      "identity2", "n=2",
      "videotestsrc a=\"b ! identity\" ! identity ! identity name=x ! identity nn=é\\ x n=2 ! fakesink");
  check_edit ("src ! caps ! mix ! sink  src2 ! mix",
              "videotestsrc name=src ! video/x-raw, format=(string)NV12 ! mix. videotestsrc ! compositor "
              "name=mix ! fakesink",
              "caps", NULL,
              "videotestsrc name=src ! queue ! video/x-raw, format=(string)NV12 ! mix. videotestsrc ! "
              "compositor name=mix ! fakesink");
  check_edit ("src ! t ! sink0  t ! sink1", "videotestsrc ! identity name=t t. ! fakesink t. ! fakesink", "t",
              NULL, "videotestsrc ! identity name=t t. ! queue ! fakesink t. ! fakesink");
}

static void test_no_edit_where_the_element_was_not_typed (void) {
  check_edit ("src ! identity0 ! identity1 ! sink", "videotestsrc ! identity ! fakesink", "identity1", "a=1",
              NULL);
  check_edit ("src ! sink", "playbin uri=file:///a video-sink=fakesink", "sink", "a=1", NULL);
}

static void test_branch_behind_a_leak (void) {
  g_autoptr (Rig) rig = rig_new ("src ! t ! q ! a ! b ! sink  t ! q2 ! other ! sink2");
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  rig_entity (rig, "q")->flags |= GTOP_LEAKY;
  rig_rate (rig, 30);
  rig_link_rate (rig, "q", "a", 10);
  rig_link_rate (rig, "a", "b", 10);
  rig_link_rate (rig, "b", "sink", 10);
  rig_spend (rig, "a", GTOP_WAIT, 800);
  rig_spend (rig, "b", GTOP_WAIT, 200);
  rig_spend (rig, "other", GTOP_WAIT, 900);
  assert_rate (best_advice (rig)->predicted_rate, 12.5);
  assert_says (rig_verdict (rig), "a limits its branch to 10.0 fps of the 30.0 asked for");
  assert_says ((GtopAdvice *) rig_verdict (rig)->advice->pdata[1], "src would set the pace, at 30.0 fps");

  /* Nor does a branch that leaks bound any other. */
  rig_entity (rig, "q2")->flags |= GTOP_LEAKY;
  rig_link_rate (rig, "q2", "other", 5);
  rig_link_rate (rig, "other", "sink2", 5);
  rig_spend (rig, "other", GTOP_WAIT, 990);
  assert_rate (best_advice (rig)->predicted_rate, 12.5);
  assert_says (rig_verdict (rig), "other is at its limit too, for another branch");
  assert_says ((GtopAdvice *) rig_verdict (rig)->advice->pdata[1], "src would set the pace, at 30.0 fps");
}

static void test_light_process_is_not_told_to_cut_its_work (void) {
  g_autoptr (Rig) rig = rig_new ("src ! a ! sink");
  rig_rate (rig, 20);
  rig_spend (rig, "a", GTOP_CPU, 30);
  rig_spend (rig, "a", GTOP_RUNNABLE, 970);
  assert_says (best_advice (rig), "Other programs take the cores");
  rig_spend (rig, "a", GTOP_CPU, 500);
  rig_spend (rig, "a", GTOP_RUNNABLE, 500);
  assert_says (best_advice (rig), "cut the work of a, which uses the most: 50%");
}

static void test_clock_before_a_queue_that_fills (void) {
  g_autoptr (Rig) rig = rig_new ("src ! timer ! q ! slow ! sink");
  rig_entity (rig, "timer")->flags |= GTOP_SYNCS;
  rig_rate (rig, 30);
  rig_link_rate (rig, "q", "slow", 20);
  rig_link_rate (rig, "slow", "sink", 20);
  rig_spend (rig, "timer", GTOP_CLOCK, 1000);
  rig_spend (rig, "slow", GTOP_WAIT, 1000);
  assert_says (best_advice (rig), "timer would set the pace, at 30.0 fps");
}

static void test_element_is_not_next_after_itself (void) {
  g_autoptr (Rig) rig = rig_new ("src ! slow ! sink  src2 ! slow");
  rig_rate (rig, 20);
  rig_spend (rig, "src", GTOP_CPU, 20);
  rig_spend (rig, "slow", GTOP_WAIT, 980);
  gtop_counters_put (rig_counters (rig, "slow on src2"), GTOP_WAIT, 900 * GTOP_MS);
  assert_says (best_advice (rig), "src would be next, at 1000 fps");
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/advice/queue-at-the-best-place", test_queue_at_the_best_place);
  g_test_add_func ("/advice/prediction-allows-for-the-next-stage", test_prediction_allows_for_the_next_stage);
  g_test_add_func ("/advice/prediction-allows-for-a-live-source", test_prediction_allows_for_a_live_source);
  g_test_add_func ("/advice/prediction-counts-frames-dropped-as-late",
                   test_prediction_counts_frames_dropped_as_late);
  g_test_add_func ("/advice/prediction-allows-for-the-cores", test_prediction_allows_for_the_cores);
  g_test_add_func ("/advice/no-number-for-crowded-cores", test_no_number_for_crowded_cores);
  g_test_add_func ("/advice/prediction-after-a-mixer-that-is-behind",
                   test_prediction_after_a_mixer_that_is_behind);
  g_test_add_func ("/advice/prediction-after-a-mixer-that-has-fallen-behind",
                   test_prediction_after_a_mixer_that_has_fallen_behind);
  g_test_add_func ("/advice/no-number-where-running-ahead-would-crowd-cores",
                   test_no_number_where_running_ahead_would_crowd_cores);
  g_test_add_func ("/advice/lone-slow-element", test_lone_slow_element);
  g_test_add_func ("/advice/leak-only-what-can-be-dropped", test_leak_only_what_can_be_dropped);
  g_test_add_func ("/advice/edits-keep-the-typed-text", test_edits_keep_the_typed_text);
  g_test_add_func ("/advice/no-edit-where-the-element-was-not-typed",
                   test_no_edit_where_the_element_was_not_typed);
  g_test_add_func ("/advice/light-pipeline-on-cores-that-others-fill",
                   test_light_pipeline_on_cores_that_others_fill);
  g_test_add_func ("/advice/branch-behind-a-leak", test_branch_behind_a_leak);
  g_test_add_func ("/advice/light-process-is-not-told-to-cut-its-work",
                   test_light_process_is_not_told_to_cut_its_work);
  g_test_add_func ("/advice/clock-before-a-queue-that-fills", test_clock_before_a_queue_that_fills);
  g_test_add_func ("/advice/element-is-not-next-after-itself", test_element_is_not_next_after_itself);
  return g_test_run ();
}
