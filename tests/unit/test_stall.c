#include "support/verdicts.h"

static Rig *flowed (const char *chains) {
  Rig *rig = rig_new (chains);
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  rig_rate (rig, 30);
  rig_run (rig, 3);
  return rig;
}

static void assert_not_stalled (Rig *rig, guint seconds) {
  for (guint i = 0; i < seconds; i++)
    g_assert_cmpstr (gtop_verdict_kind_name (rig_judge_after (rig, 1)->kind), !=, "stalled");
}

static void test_hung_element (void) {
  g_autoptr (Rig) rig = flowed ("src ! q ! hung ! q2 ! sink");
  rig_rate (rig, 0);
  rig_spend (rig, "q", GTOP_BLOCKED, 1000);
  rig_spend (rig, "hung", GTOP_WAIT, 1000);
  assert_not_stalled (rig, 2);
  assert_verdict (rig_judge_after (rig, 1), "stalled", "hung");
  g_assert_cmpstr (rig_verdict (rig)->text, ==,
                   "Stalled: sink has had no data for 3.00 s; hung does not return, off the CPU.");
}

static void test_one_branch_stops (void) {
  g_autoptr (Rig) rig = flowed ("src ! t ! q ! sink  t ! q2 ! valve ! sink2");
  rig_link_rate (rig, "valve", "sink2", 0);
  assert_verdict (rig_judge_after (rig, 3), "stalled", "valve");
  g_assert_cmpstr (rig_verdict (rig)->sink, ==, "sink2");
}

static void test_mixer_waits_for_a_dead_source (void) {
  g_autoptr (Rig) rig = flowed ("src2 ! mix ! sink  src ! q ! mix");
  rig_rate (rig, 0);
  assert_verdict (rig_judge_after (rig, 3), "stalled", "src");
  assert_says (rig_verdict (rig), "mix waits for its input");
}

static void test_pause_buffering_and_end (void) {
  g_autoptr (Rig) rig = flowed ("src ! q ! sink");
  GtopEntity *pipeline = rig_entity (rig, "pipeline");
  rig_rate (rig, 0);
  pipeline->state = GTOP_STATE_PAUSED;
  assert_not_stalled (rig, 5);
  assert_says (rig_verdict (rig), "paused");
  pipeline->flags = GTOP_BUFFERING | GTOP_PREROLLING;
  assert_not_stalled (rig, 5);
  assert_says (rig_verdict (rig), "buffering");
  pipeline->flags = 0;
  pipeline->state = GTOP_STATE_PLAYING;
  assert_not_stalled (rig, 3); /* the silence of the pause does not count */
  rig_entity (rig, "sink<q")->flags |= GTOP_EOS;
  rig_entity (rig, "src>q")->flags |= GTOP_EOS;
  assert_not_stalled (rig, 5);
}

static void test_slow_but_steady (void) {
  g_autoptr (Rig) rig = rig_new ("src ! sink");
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  for (guint frame = 0; frame < 5; frame++) {
    rig_rate (rig, 0);
    if (frame == 0)
      rig_run (rig, 4); /* nothing tells yet that this is usual */
    else
      assert_not_stalled (rig, 4);
    rig_rate (rig, 1);
    assert_not_stalled (rig, 1);
  }
  rig_rate (rig, 0);
  assert_not_stalled (rig, 14);
  assert_verdict (rig_judge_after (rig, 1), "stalled", "src");
}

static void test_reported_latency (void) {
  g_autoptr (Rig) rig = flowed ("src ! delay ! sink");
  rig_entity (rig, "sink")->latency_ms = 6000;
  rig_link_rate (rig, "delay", "sink", 0);
  assert_not_stalled (rig, 5);
  assert_verdict (rig_judge_after (rig, 1), "stalled", "delay");
}

static void test_look_ahead (void) {
  g_autoptr (Rig) rig = rig_new ("src ! encoder ! sink");
  rig_entity (rig, "encoder")->flags |= GTOP_CODEC;
  rig_entity (rig, "pipeline")->flags |= GTOP_PREROLLING;
  rig_link_rate (rig, "src", "encoder", 5);
  rig_spend (rig, "src", GTOP_WAIT, 1000);
  assert_not_stalled (rig, 20);
  assert_verdict (rig_judge_after (rig, 100), "stalled", "encoder"); /* no look-ahead is that long */
}

static void test_sparse_stream (void) {
  g_autoptr (Rig) rig = flowed ("src ! demux ! q ! sink  demux ! q2 ! sink2");
  rig_link_rate (rig, "demux", "q2", 0);
  rig_link_rate (rig, "q2", "sink2", 0);
  rig_entity (rig, "demux>q2")->flags |= GTOP_SPARSE;
  assert_not_stalled (rig, 10);
}

static void test_branches_without_queues (void) {
  g_autoptr (Rig) rig = rig_new ("src ! t ! sink0  t ! sink1");
  rig_entity (rig, "process")->detail = "videotestsrc ! identity name=t t. ! fakesink t. ! fakesink";
  rig_entity (rig, "pipeline")->flags |= GTOP_PREROLLING;
  rig_spend (rig, "sink0", GTOP_PAUSED, 1000);
  const GtopVerdict *verdict = rig_judge_after (rig, 4);
  assert_verdict (verdict, "stalled", "sink0");
  g_assert_cmpstr (((GtopAdvice *) verdict->advice->pdata[0])->pipeline, ==,
                   "videotestsrc ! identity name=t t. ! queue ! fakesink t. ! fakesink");
  g_assert_cmpstr (((GtopAdvice *) verdict->advice->pdata[1])->pipeline, ==,
                   "videotestsrc ! identity name=t t. ! fakesink t. ! fakesink async=false");
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stall/hung-element", test_hung_element);
  g_test_add_func ("/stall/one-branch-stops", test_one_branch_stops);
  g_test_add_func ("/stall/mixer-waits-for-a-dead-source", test_mixer_waits_for_a_dead_source);
  g_test_add_func ("/stall/pause-buffering-and-end", test_pause_buffering_and_end);
  g_test_add_func ("/stall/slow-but-steady", test_slow_but_steady);
  g_test_add_func ("/stall/reported-latency", test_reported_latency);
  g_test_add_func ("/stall/look-ahead", test_look_ahead);
  g_test_add_func ("/stall/sparse-stream", test_sparse_stream);
  g_test_add_func ("/stall/branches-without-queues", test_branches_without_queues);
  return g_test_run ();
}
