#include "support/verdicts.h"

static Rig *flowing (const char *chains, guint rate, gboolean is_live) {
  Rig *rig = rig_new (chains);
  rig_rate (rig, rate);
  rig_entity (rig, "src")->flags |= is_live ? GTOP_LIVE : 0;
  return rig;
}

static void put (Rig *rig, const char *name, GtopField field, guint64 value) {
  gtop_counters_put (rig_counters (rig, name), field, value);
}

static void test_small_elements_add_up (void) {
  g_autoptr (Rig) rig = flowing ("src ! a ! b ! c ! q ! large ! sink", 50, FALSE);
  rig_spend (rig, "a", GTOP_CPU, 400);
  rig_spend (rig, "b", GTOP_CPU, 300);
  rig_spend (rig, "c", GTOP_CPU, 300);
  rig_spend (rig, "large", GTOP_CPU, 600);
  const GtopVerdict *verdict = rig_judge_after (rig, 3);
  assert_verdict (verdict, "cpu", "a");
  assert_rate (verdict->ceiling, 50);
  g_assert_cmpstr (verdict->text, ==,
                   "a limits the pipeline to 50.0 fps: it uses 8.00 ms of CPU a frame, and shares its thread "
                   "with b (6.00 ms) and c (6.00 ms).");
}

static void test_rare_frames_have_time_to_spare (void) {
  g_autoptr (Rig) rig = flowing ("src ! every ! thin ! q ! rare ! sink", 10, FALSE);
  rig_link_rate (rig, "src", "every", 100);
  rig_link_rate (rig, "every", "thin", 100);
  rig_spend (rig, "every", GTOP_WAIT, 1000);
  rig_spend (rig, "rare", GTOP_WAIT, 500);
  assert_verdict (rig_judge_after (rig, 3), "wait", "every");
  assert_rate (rig_verdict (rig)->ceiling, 10);
}

static void test_paced_with_headroom (void) {
  g_autoptr (Rig) rig = flowing ("src ! q ! work ! sink", 30, TRUE);
  rig_spend (rig, "work", GTOP_CPU, 960);
  assert_verdict (rig_judge_after (rig, 3), "paced", NULL);
  assert_rate (rig_verdict (rig)->ceiling, 31.25);
  g_assert_cmpuint (rig_verdict (rig)->advice->len, ==, 0);
}

static void test_cores_bound_the_headroom (void) {
  g_autoptr (Rig) rig = flowing ("src ! a ! q ! b ! sink", 30, TRUE);
  rig_entity (rig, "process")->millicores = 1000;
  rig_spend (rig, "a", GTOP_CPU, 250);
  rig_spend (rig, "b", GTOP_CPU, 250);
  assert_rate (rig_judge_after (rig, 3)->ceiling, 60);
}

static void test_filling_a_queue_is_no_limit (void) {
  g_autoptr (Rig) rig = flowing ("src ! decoder ! q ! sink", 120, FALSE);
  rig_link_rate (rig, "q", "sink", 30);
  rig_spend (rig, "decoder", GTOP_CPU, 1000);
  rig_spend (rig, "sink", GTOP_CLOCK, 990);
  rig_spend (rig, "sink", GTOP_CPU, 10);
  assert_verdict (rig_judge_after (rig, 3), "paced", NULL);
  assert_rate (rig_verdict (rig)->ceiling, 120);
}

static void test_branch_that_runs_ahead_is_no_rival (void) {
  g_autoptr (Rig) rig = flowing ("src ! t ! q ! quick ! sink  t ! q2 ! slow ! sink2", 50, FALSE);
  rig_link_rate (rig, "q2", "slow", 20);
  rig_link_rate (rig, "slow", "sink2", 20);
  rig_spend (rig, "quick", GTOP_WAIT, 1000);
  rig_spend (rig, "slow", GTOP_WAIT, 1000);
  const GtopVerdict *verdict = rig_judge_after (rig, 3);
  assert_verdict (verdict, "wait", "slow");
  g_assert_cmpuint (verdict->rival_id, ==, 0);
  assert_says ((const GtopAdvice *) verdict->advice->pdata[0], "quick would be next, at 50.0 fps");
}

static void test_mixer_input_that_runs_ahead_is_no_limit (void) {
  g_autoptr (Rig) rig = flowing ("src ! mix ! sink  src2 ! mix", 20, FALSE);
  rig_link_rate (rig, "src", "mix", 300);
  rig_spend (rig, "src", GTOP_CPU, 1000);
  rig_spend (rig, "src2", GTOP_WAIT, 990);
  assert_verdict (rig_judge_after (rig, 3), "wait", "src2");
}

static void test_late_drops_are_not_healthy (void) {
  g_autoptr (Rig) rig = flowing ("src ! decoder ! slow ! sink", 20, FALSE);
  rig_spend (rig, "slow", GTOP_CPU, 850);
  rig_spend (rig, "sink", GTOP_CLOCK, 150);
  put (rig, "decoder", GTOP_DROPPED, 10);
  assert_verdict (rig_judge_after (rig, 3), "cpu", "slow");
}

static void test_late_mixer_input (void) {
  g_autoptr (Rig) rig = flowing ("src ! a ! mix ! sink  src2 ! late ! mix", 20, FALSE);
  rig_spend (rig, "a", GTOP_CPU, 300);
  rig_spend (rig, "late", GTOP_WAIT, 1000);
  rig_spend_own (rig, "mix", GTOP_CPU, 100);
  assert_verdict (rig_judge_after (rig, 3), "wait", "late");
}

static void test_mixer_that_waits_for_its_device (void) {
  g_autoptr (Rig) rig = flowing ("src ! mix ! sink  src2 ! mix", 20, FALSE);
  rig_spend (rig, "src", GTOP_CPU, 100);
  assert_verdict (rig_judge_after (rig, 3), "wait", "mix");
}

static void test_rate_after_a_payloader_is_in_frames (void) {
  g_autoptr (Rig) rig = flowing ("src ! slow ! pay ! sink", 20, TRUE);
  rig_link_rate (rig, "pay", "sink", 400);
  rig_entity (rig, "pay>sink")->type = rig_entity (rig, "sink<pay")->type = "application/x-rtp";
  rig_spend (rig, "slow", GTOP_WAIT, 1000);
  assert_says (rig_judge_after (rig, 3),
               "to 20.0 fps of the 30.0 asked for (400 packets/s at sink): it waits 50.0 ms a frame");
  assert_rate (rig_verdict (rig)->ceiling, 400);
}

static void test_independent_streams (void) {
  g_autoptr (Rig) rig = flowing ("src ! a ! sink  src2 ! b ! sink2", 30, TRUE);
  rig_spend (rig, "a", GTOP_CPU, 500);
  rig_spend (rig, "b", GTOP_WAIT, 1000);
  assert_verdict (rig_judge_after (rig, 3), "wait", "b");
  g_assert_cmpstr (rig_verdict (rig)->sink, ==, "sink2");
  assert_verdict ((const GtopVerdict *) rig_verdicts (rig)->pdata[1], "paced", NULL);
}

static void test_workers (void) {
  g_autoptr (Rig) rig = flowing ("src ! encoder ! sink", 30, FALSE);
  rig_spend (rig, "encoder", GTOP_WAIT, 950);
  rig_spend (rig, "encoder", GTOP_CPU, 50);
  put (rig, "encoder", GTOP_WORKER_CPU, 1800 * GTOP_MS);
  assert_verdict (rig_judge_after (rig, 3), "cpu", "encoder");
  assert_rate (rig_read (rig, "encoder", "cpu"), 185);
}

static void test_contention_and_heat (void) {
  g_autoptr (Rig) rig = flowing ("src ! a ! q ! b ! sink", 30, FALSE);
  rig_entity (rig, "process")->millicores = 1000;
  rig_spend (rig, "a", GTOP_CPU, 400);
  rig_spend (rig, "a", GTOP_RUNNABLE, 600);
  rig_spend (rig, "b", GTOP_CPU, 600);
  rig_spend (rig, "b", GTOP_RUNNABLE, 380);
  put (rig, "process", GTOP_HOT, GTOP_SECOND);
  const GtopVerdict *verdict = rig_judge_after (rig, 3);
  assert_verdict (verdict, "contention", "b");
  assert_says (verdict, "all of the 100% CPU");
  assert_says (verdict, "hot and clocked down");
}

static void test_async (void) {
  g_autoptr (Rig) rig = flowing ("src ! dev ! q ! consumer ! sink", 25, FALSE);
  rig_spend (rig, "src", GTOP_CPU, 700);
  rig_spend (rig, "dev", GTOP_WAIT, 300);
  rig_spend (rig, "consumer", GTOP_CPU, 500);
  assert_verdict (rig_judge_after (rig, 3), "wait", "dev");
  assert_rate (rig_read (rig, "dev", "max_fps"), 25);

  /* The same wait, while the consumer never runs out of input, is for the buffers that the consumer holds. */
  rig_spend (rig, "consumer", GTOP_CPU, 1000);
  assert_verdict (rig_judge_after (rig, 5), "cpu", "consumer");
  assert_rate (rig_read (rig, "dev", "blocked"), 30);
  g_assert_true (isnan (rig_read (rig, "dev", "max_fps")));
}

static void test_device_that_has_just_filled (void) {
  g_autoptr (Rig) rig = flowing ("src ! dev ! sink", 25, TRUE);
  rig_spend (rig, "dev", GTOP_WAIT, 750);
  assert_verdict (rig_judge_after (rig, 3), "wait", "dev");
  rig_rate (rig, 30); /* keeping up, the same wait is just what a hand-over takes */
  assert_verdict (rig_judge_after (rig, 5), "paced", NULL);
}

static void test_device_that_has_just_filled_behind_a_queue (void) {
  g_autoptr (Rig) rig = flowing ("src ! q ! dev ! sink", 30, FALSE);
  rig_link_rate (rig, "src", "q", 45);
  rig_spend (rig, "src", GTOP_WAIT, 1000);
  rig_spend (rig, "dev", GTOP_WAIT, 750);
  assert_verdict (rig_judge_after (rig, 3), "wait", "dev");
  assert_rate (rig_verdict (rig)->ceiling, 30);
}

static void test_device_a_little_slower_than_its_feeder (void) {
  g_autoptr (Rig) rig = flowing ("src ! dev ! sink", 50, FALSE);
  rig_spend (rig, "src", GTOP_CPU, 910);
  rig_spend (rig, "dev", GTOP_WAIT, 90);
  gtop_histogram_add (&rig_counters (rig, "dev")->latency, 30 * GTOP_MS, 50);
  assert_verdict (rig_judge_after (rig, 3), "cpu", "src");
  gtop_histogram_clear (&rig_counters (rig, "dev")->latency);
  gtop_histogram_add (&rig_counters (rig, "dev")->latency, 80 * GTOP_MS, 50);
  assert_verdict (rig_judge_after (rig, 5), "wait", "dev");
}

static void test_mixer_that_skips_late_frames (void) {
  g_autoptr (Rig) rig = flowing ("src ! mix ! sink  src2 ! mix", 20, FALSE);
  rig_link_rate (rig, "mix", "sink", 10);
  put (rig, "mix", GTOP_DROPPED, 10);
  rig_spend (rig, "src", GTOP_WAIT, 1000);
  rig_spend (rig, "sink", GTOP_CPU, 700);
  assert_verdict (rig_judge_after (rig, 3), "wait", "src");
}

static void test_device_before_a_live_mixer (void) {
  g_autoptr (Rig) rig = flowing ("src ! mix ! sink  src2 ! dev ! q ! mix", 30, TRUE);
  rig_entity (rig, "src2")->flags |= GTOP_LIVE;
  rig_link_rate (rig, "src2", "dev", 20);
  rig_link_rate (rig, "dev", "q", 20);
  rig_link_rate (rig, "q", "mix", 20);
  rig_spend (rig, "dev", GTOP_WAIT, 1000);
  rig_spend_own (rig, "mix", GTOP_CPU, 10);
  rig_spend_own (rig, "mix", GTOP_CLOCK, 990);
  assert_verdict (rig_judge_after (rig, 3), "wait", "dev");
}

static void test_held_back_live_source_is_not_healthy (void) {
  g_autoptr (Rig) rig = flowing ("src ! q ! slow ! sink", 20, TRUE);
  rig_spend (rig, "src", GTOP_CLOCK, 50);
  rig_spend (rig, "q", GTOP_BLOCKED, 950);
  rig_spend (rig, "slow", GTOP_WAIT, 970);
  assert_verdict (rig_judge_after (rig, 3), "wait", "slow");
}

static void test_idle_device_hides_the_ceiling (void) {
  g_autoptr (Rig) rig = flowing ("src ! dev ! sink", 30, TRUE);
  rig_spend (rig, "dev", GTOP_CPU, 6);
  gtop_histogram_add (&rig_counters (rig, "dev")->latency, 20 * GTOP_MS, 30);
  const GtopVerdict *verdict = rig_judge_after (rig, 3);
  assert_verdict (verdict, "paced", NULL);
  g_assert_true (isnan (verdict->ceiling));
  assert_says (verdict, "at least 50.0 fps");
}

static void test_probe_before_an_empty_queue (void) {
  g_autoptr (Rig) rig = flowing ("src ! q ! sink", 20, FALSE);
  put (rig, "q<src", GTOP_APP, GTOP_SECOND);
  assert_verdict (rig_judge_after (rig, 3), "wait", "q");
  assert_says (rig_verdict (rig), "The application's probe on q.sink limits");
}

static void test_slow_camera_and_lost_packets (void) {
  g_autoptr (Rig) rig = flowing ("src ! q ! mix ! sink  src2 ! mix", 30, TRUE);
  rig_entity (rig, "src2")->flags |= GTOP_LIVE;
  rig_link_rate (rig, "src2", "mix", 15);
  put (rig, "q", GTOP_PACKETS_LOST, 2);
  const GtopVerdict *verdict = rig_judge_after (rig, 3);
  assert_verdict (verdict, "paced", NULL);
  assert_says (verdict, "src2 gives 15.0 fps of the 30.0 negotiated. q lost 4 packets");
}

static void test_start_up_is_ignored (void) {
  g_autoptr (Rig) rig = flowing ("src ! model ! sink", 2, TRUE);
  rig_spend (rig, "model", GTOP_CPU, 1000);
  assert_verdict (rig_judge_after (rig, 1), "unknown", NULL);
  rig_rate (rig, 30);
  rig_spend (rig, "model", GTOP_CPU, 100);
  assert_verdict (rig_judge_after (rig, 1), "paced", NULL);
  assert_rate (rig_verdict (rig)->ceiling, 300);
}

static void test_near_tie_is_steady (void) {
  g_autoptr (Rig) rig = flowing ("src ! a ! q ! b ! sink", 50, FALSE);
  rig_model (rig)->window_ns = GTOP_SECOND;
  g_autofree char *first = NULL;
  for (guint second = 0; second < 12; second++) {
    rig_spend (rig, "a", GTOP_CPU, second / 3 % 2 ? 1000 : 960);
    rig_spend (rig, "b", GTOP_CPU, second / 3 % 2 ? 960 : 1000);
    const GtopVerdict *verdict = rig_judge_after (rig, second == 0 ? 2 : 1);
    first = first ? first : g_strdup (verdict->element);
    assert_verdict (verdict, "cpu", first);
    assert_says (verdict, "a, on another thread, is as slow");
  }
}

static void test_follows_a_move (void) {
  g_autoptr (Rig) rig = flowing ("src ! a ! q ! b ! sink", 20, TRUE);
  rig_spend (rig, "a", GTOP_WAIT, 1000);
  assert_verdict (rig_judge_after (rig, 10), "wait", "a");
  rig_clear_times (rig);
  rig_spend (rig, "b", GTOP_CPU, 1000);
  assert_verdict (rig_judge_after (rig, 2), "cpu", "b");
}

/* Judges, as its window, a run whose only tick of @duration_ns is its last. */
static GtopVerdictKind kind_of_short_run (guint64 duration_ns, guint buffers) {
  g_autoptr (Rig) rig = rig_new ("src ! work ! sink");
  double ms = (double) duration_ns / GTOP_MS;
  rig_rate (rig, buffers);
  rig_spend (rig, "work", GTOP_CPU, ms);
  GtopTick *tick = rig_tick (rig);
  tick->flags |= GTOP_TICK_LAST;
  tick->time_ns = tick->duration_ns = duration_ns;
  GTOP_EACH (GtopSample, sample, tick->samples) {
    gtop_counters_replace (&sample->counters, GTOP_SPAN,
                           MIN (gtop_count (&sample->counters, GTOP_SPAN), duration_ns));
    gtop_counters_replace (&sample->counters, GTOP_BLOCKED, 0);
    gtop_counters_replace (&sample->counters, GTOP_STARVED, 0);
  }
  gtop_model_apply (rig_model (rig), tick);
  return rig_verdict (rig)->kind;
}

static void test_short_runs (void) {
  g_assert_cmpint (kind_of_short_run (300 * GTOP_MS, 10), ==, GTOP_VERDICT_CPU);
  g_assert_cmpint (kind_of_short_run (2 * GTOP_MS, 5), ==, GTOP_VERDICT_UNKNOWN);
  g_assert_cmpint (kind_of_short_run (10 * GTOP_MS, 5000), ==, GTOP_VERDICT_CPU);
}

static void test_recorder_that_waits_for_keyframes (void) {
  g_autoptr (Rig) rig = flowing ("src ! encoder ! q ! muxer ! sink", 30, TRUE);
  rig_nest (rig, "q", "recorder");
  rig_entity (rig, "recorder")->type = "splitmuxsink";
  rig_entity (rig, "muxer>sink")->type = rig_entity (rig, "sink<muxer")->type = "application/x-hls";
  rig_spend (rig, "encoder", GTOP_CPU, 500);
  rig_spend_own (rig, "q", GTOP_WAIT, 1000);
  put (rig, "q", GTOP_APP, GTOP_SECOND);
  for (guint second = 0; second < 24; second++) {
    rig_link_rate (rig, "q", "muxer", second % 8 == 1 ? 240 : 0);
    rig_link_rate (rig, "muxer", "sink", second % 8 == 1 ? 240 : 0);
    const GtopVerdict *verdict = rig_judge_after (rig, 1);
    assert_verdict (verdict, second > 8 ? "paced" : "unknown", NULL); /* the first group is start-up */
    if (second > 8)
      assert_says (verdict, "Paced at 30.0 fps by the live source src, with headroom for about 60.0 fps");
  }
}

static void test_queue_that_is_given_more_than_can_be_taken (void) {
  g_autoptr (Rig) rig = flowing ("src ! q ! slow ! sink", 18, TRUE);
  rig_link_rate (rig, "src", "q", 30);
  rig_spend (rig, "slow", GTOP_WAIT, 900);
  assert_verdict (rig_judge_after (rig, 3), "wait", "slow");
  assert_rate (rig_verdict (rig)->ceiling, 20);
  rig_spend (rig, "sink", GTOP_CLOCK, 50);
  assert_verdict (rig_judge_after (rig, 5), "wait", "slow");
  rig_link_rate (rig, "q", "slow", 24); /* a jitter buffer that fills to its latency */
  rig_link_rate (rig, "slow", "sink", 24);
  rig_spend (rig, "slow", GTOP_WAIT, 700);
  assert_verdict (rig_judge_after (rig, 5), "paced", NULL);
}

static void test_late_input_of_a_live_audio_mixer (void) {
  g_autoptr (Rig) rig = flowing ("src ! slow ! mix ! sink", 20, TRUE);
  static const char *const pads[] = {
    "src>slow", "slow<src", "slow>mix", "mix<slow", "mix>sink", "sink<mix"
  };
  rig_link_rate (rig, "mix", "sink", 100);
  for (guint i = 0; i < G_N_ELEMENTS (pads); i++) {
    rig_entity (rig, pads[i])->type = "audio/x-raw";
    rig_entity (rig, pads[i])->frames = 0;
    if (i >= 3)
      put (rig, pads[i], GTOP_MEDIA, i < 4 ? 400 * GTOP_MS : GTOP_SECOND);
  }
  rig_spend (rig, "slow", GTOP_WAIT, 1000);
  assert_says (rig_judge_after (rig, 3), "slow limits its branch to 20.0 buffers/s, 40% of real time");
}

static void test_recorder_of_two_streams (void) {
  g_autoptr (Rig) rig = flowing ("src ! q ! mix ! sink  src2 ! q2 ! mix", 30, TRUE);
  rig_entity (rig, "src2")->flags |= GTOP_LIVE;
  rig_nest (rig, "q", "recorder");
  rig_nest (rig, "q2", "recorder");
  rig_entity (rig, "recorder")->type = "splitmuxsink";
  rig_link_rate (rig, "q", "mix", 25);
  gtop_counters_put (rig_counters (rig, "mix on q"), GTOP_BLOCKED, 500 * GTOP_MS);
  gtop_counters_put (rig_counters (rig, "mix on q2"), GTOP_BLOCKED, 500 * GTOP_MS);
  assert_verdict (rig_judge_after (rig, 3), "paced", NULL);
  g_assert_cmpuint (rig_verdict (rig)->notes->len, ==, 0);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/verdict/small-elements-add-up", test_small_elements_add_up);
  g_test_add_func ("/verdict/rare-frames-have-time-to-spare", test_rare_frames_have_time_to_spare);
  g_test_add_func ("/verdict/paced-with-headroom", test_paced_with_headroom);
  g_test_add_func ("/verdict/cores-bound-the-headroom", test_cores_bound_the_headroom);
  g_test_add_func ("/verdict/filling-a-queue-is-no-limit", test_filling_a_queue_is_no_limit);
  g_test_add_func ("/verdict/branch-that-runs-ahead-is-no-rival", test_branch_that_runs_ahead_is_no_rival);
  g_test_add_func ("/verdict/mixer-input-that-runs-ahead-is-no-limit",
                   test_mixer_input_that_runs_ahead_is_no_limit);
  g_test_add_func ("/verdict/late-drops-are-not-healthy", test_late_drops_are_not_healthy);
  g_test_add_func ("/verdict/late-mixer-input", test_late_mixer_input);
  g_test_add_func ("/verdict/mixer-that-waits-for-its-device", test_mixer_that_waits_for_its_device);
  g_test_add_func ("/verdict/rate-after-a-payloader-is-in-frames", test_rate_after_a_payloader_is_in_frames);
  g_test_add_func ("/verdict/independent-streams", test_independent_streams);
  g_test_add_func ("/verdict/workers", test_workers);
  g_test_add_func ("/verdict/contention-and-heat", test_contention_and_heat);
  g_test_add_func ("/verdict/async", test_async);
  g_test_add_func ("/verdict/device-that-has-just-filled", test_device_that_has_just_filled);
  g_test_add_func ("/verdict/device-that-has-just-filled-behind-a-queue",
                   test_device_that_has_just_filled_behind_a_queue);
  g_test_add_func ("/verdict/device-a-little-slower-than-its-feeder",
                   test_device_a_little_slower_than_its_feeder);
  g_test_add_func ("/verdict/mixer-that-skips-late-frames", test_mixer_that_skips_late_frames);
  g_test_add_func ("/verdict/device-before-a-live-mixer", test_device_before_a_live_mixer);
  g_test_add_func ("/verdict/held-back-live-source-is-not-healthy",
                   test_held_back_live_source_is_not_healthy);
  g_test_add_func ("/verdict/idle-device-hides-the-ceiling", test_idle_device_hides_the_ceiling);
  g_test_add_func ("/verdict/probe-before-an-empty-queue", test_probe_before_an_empty_queue);
  g_test_add_func ("/verdict/slow-camera-and-lost-packets", test_slow_camera_and_lost_packets);
  g_test_add_func ("/verdict/start-up-is-ignored", test_start_up_is_ignored);
  g_test_add_func ("/verdict/near-tie-is-steady", test_near_tie_is_steady);
  g_test_add_func ("/verdict/follows-a-move", test_follows_a_move);
  g_test_add_func ("/verdict/short-runs", test_short_runs);
  g_test_add_func ("/verdict/recorder-that-waits-for-keyframes", test_recorder_that_waits_for_keyframes);
  g_test_add_func ("/verdict/queue-that-is-given-more-than-can-be-taken",
                   test_queue_that_is_given_more_than_can_be_taken);
  g_test_add_func ("/verdict/late-input-of-a-live-audio-mixer", test_late_input_of_a_live_audio_mixer);
  g_test_add_func ("/verdict/recorder-of-two-streams", test_recorder_of_two_streams);
  return g_test_run ();
}
