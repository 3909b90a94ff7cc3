/* An application that pulls from an appsink: how the tracer times it, and the verdict. */
#include "support/verdicts.h"
#include "tracer/uptake.h"

#define FRAME_MS 25
#define READING_MS 47

typedef struct {
  guint start_ms, work_ms; /* it takes a buffer whenever it is done with the last */
  guint batch_ms;          /* unless 0, it takes all that there are this often instead */
  guint drop_at;           /* unless 0, the most that the sink holds */
  guint seek_ms;           /* unless 0, it flushes the sink this often */
} Application;

/* Returns: (transfer full): what 20 s of @application come to. */
static GtopCounters watch (Application application) {
  GtopUptake uptake = { 0 };
  GtopUptakeReading now = { .elapsed_ms = READING_MS };
  GtopCounters counters = { 0 };
  for (guint ms = 1, free_at = application.start_ms; ms <= 20000; ms++) {
    if (ms % FRAME_MS == 0) {
      now.given++;
      if (application.drop_at && now.level == application.drop_at)
        now.dropped++;
      else
        now.level++;
    }
    if (application.batch_ms && ms % application.batch_ms == 0) {
      now.level = 0;
    } else if (!application.batch_ms && ms >= free_at && now.level > 0) {
      now.level--;
      free_at = ms + application.work_ms;
    }
    if (application.seek_ms && ms % application.seek_ms == 0) {
      now.level = 0;
      now.flushes++;
    }
    if (ms % READING_MS == 0)
      gtop_uptake_note (&uptake, &now, &counters);
  }
  return counters;
}

static void test_slow_application_is_timed (void) {
  for (guint drop_at = 0; drop_at <= 2; drop_at++)
    for (guint work_ms = 27; work_ms < 1000; work_ms *= 2) {
      GtopCounters counters = watch ((Application){ .work_ms = work_ms, .drop_at = drop_at });
      double ms = gtop_counters_get (&counters, GTOP_BEHIND_MS);
      g_assert_cmpfloat (ms, >, 17000);
      assert_rate (ms / gtop_counters_get (&counters, GTOP_BEHIND_TAKEN), work_ms);
      assert_rate (ms / gtop_counters_get (&counters, GTOP_BEHIND_GIVEN), FRAME_MS);
      gtop_counters_clear (&counters);
    }
}

static void test_flushed_buffers_were_not_taken (void) {
  GtopCounters counters = watch ((Application){ .work_ms = 94, .seek_ms = 2000 });
  assert_rate (
      gtop_counters_get (&counters, GTOP_BEHIND_MS) / gtop_counters_get (&counters, GTOP_BEHIND_TAKEN), 94);
  gtop_counters_clear (&counters);
  counters = watch ((Application){ .start_ms = G_MAXUINT, .drop_at = 2, .seek_ms = 700 });
  g_assert_false (gtop_counters_has (&counters, GTOP_BEHIND_MS));
}

static void test_application_that_keeps_up_leaves_nothing (void) {
  const Application applications[] = {
    { .work_ms = 24 },
    { .work_ms = 24, .drop_at = 1 },
    { .batch_ms = 3000 },
    { .start_ms = 2000, .work_ms = 10 },
    { .start_ms = 2000, .work_ms = FRAME_MS },
    { .start_ms = G_MAXUINT },
  };
  for (guint i = 0; i < G_N_ELEMENTS (applications); i++) {
    GtopCounters counters = watch (applications[i]);
    g_assert_cmpuint (gtop_count (&counters, GTOP_BEHIND_GIVEN), <=,
                      gtop_count (&counters, GTOP_BEHIND_TAKEN) + 1);
    gtop_counters_clear (&counters);
  }
}

static Rig *pulled (const char *chains, guint behind_ms, guint given, guint taken) {
  Rig *rig = rig_new (chains);
  rig_rate (rig, 30);
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  rig_entity (rig, "sink")->flags |= GTOP_CALLBACKS;
  GtopCounters *counters = rig_counters (rig, "sink");
  gtop_counters_put (counters, GTOP_BEHIND_MS, behind_ms);
  gtop_counters_put (counters, GTOP_BEHIND_GIVEN, given);
  gtop_counters_put (counters, GTOP_BEHIND_TAKEN, taken);
  return rig;
}

static void test_buffers_pile_up (void) {
  g_autoptr (Rig) rig = pulled ("src ! sink", 1000, 30, 20);
  rig_level (rig, "sink", 40, 0);
  const GtopVerdict *verdict = rig_judge_after (rig, 3);
  assert_verdict (verdict, "busy", "sink");
  assert_rate (verdict->ceiling, 20);
  assert_says (
      verdict,
      "takes only 20.0 fps from sink, of the 30.0 that arrive: the rest pile up in it, on average 40");
  g_assert_cmpstr (((GtopAdvice *) verdict->advice->pdata[1])->settings, ==, "drop=true max-buffers=2");
}

static void test_buffers_are_dropped (void) {
  g_autoptr (Rig) rig = pulled ("src ! sink", 1000, 30, 20);
  rig_entity (rig, "sink")->flags |= GTOP_LEAKY;
  gtop_counters_put (rig_counters (rig, "sink"), GTOP_DROPPED, 10);
  assert_verdict (rig_judge_after (rig, 3), "paced", NULL); /* mostly empty, it loses them in hiccups */
  rig_level (rig, "sink", 1, 100);
  rig_run (rig, 3);
  assert_verdict (rig_judge_after (rig, 3), "busy", "sink");
  assert_says (rig_verdict (rig), "the rest are dropped.");
  g_assert_cmpuint (rig_verdict (rig)->advice->len, ==, 1);
}

static void test_full_sink_holds_back (void) {
  g_autoptr (Rig) rig = pulled ("src ! sink", 1000, 20, 20);
  rig_rate (rig, 20);
  rig_level (rig, "sink", 5, 100);
  rig_spend (rig, "sink", GTOP_WAIT, 1000);
  assert_verdict (rig_judge_after (rig, 3), "wait", "sink");
  assert_says (rig_verdict (rig), "which is full");
  assert_rate (rig_verdict (rig)->ceiling, 20);
}

static void test_steady_backlog_is_only_noted (void) {
  g_autoptr (Rig) rig = pulled ("src ! sink", 1000, 30, 30);
  rig_level (rig, "sink", 60, 0);
  assert_verdict (rig_judge_after (rig, 3), "paced", NULL);
  assert_says (rig_verdict (rig), "60 buffers wait in sink");
}

static void test_draining_is_no_stall (void) {
  g_autoptr (Rig) rig = pulled ("src ! sink", 1000, 30, 5);
  gtop_counters_put (rig_counters (rig, "sink<src"), GTOP_GAPS, GTOP_SECOND);
  rig_level (rig, "sink", 50, 0);
  rig_run (rig, 3);
  rig_rate (rig, 0);
  rig_entity (rig, "src>sink")->flags |= GTOP_EOS;
  gtop_counters_replace (rig_counters (rig, "sink<src"), GTOP_GAPS, 0);
  gtop_counters_replace (rig_counters (rig, "sink"), GTOP_BEHIND_GIVEN, 0);
  rig_spend (rig, "sink", GTOP_WAIT, 1000);
  assert_verdict (rig_judge_after (rig, 8), "busy", "sink");
  assert_says (rig_verdict (rig), "takes only 5.00 fps from sink, of the 30.0 that arrive");
  gtop_counters_clear (rig_counters (rig, "sink"));
  assert_verdict (rig_judge_after (rig, 4), "stalled", "sink");
}

static void test_draining_does_not_lower_the_pace (void) {
  g_autoptr (Rig) rig = pulled ("src ! sink", 1000, 30, 30);
  rig_level (rig, "sink", 30, 0);
  rig_run (rig, 8);
  rig_rate (rig, 0);
  rig_entity (rig, "src>sink")->flags |= GTOP_EOS;
  assert_says (rig_judge_after (rig, 1), "Paced at 30.0 fps");
}

static void test_hiccup_is_no_limit (void) {
  g_autoptr (Rig) rig = pulled ("src ! sink", 300, 9, 2);
  rig_level (rig, "sink", 2, 0);
  assert_verdict (rig_judge_after (rig, 3), "paced", NULL);
}

static void test_limit_in_another_branch_stands (void) {
  g_autoptr (Rig) rig = pulled ("src ! tee ! q ! sink  tee ! q2 ! slow ! sink2", 1000, 30, 1);
  rig_level (rig, "sink", 40, 0);
  rig_spend (rig, "slow", GTOP_WAIT, 1000);
  assert_verdict (rig_judge_after (rig, 3), "wait", "slow");
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/backlog/slow-application-is-timed", test_slow_application_is_timed);
  g_test_add_func ("/backlog/application-that-keeps-up-leaves-nothing",
                   test_application_that_keeps_up_leaves_nothing);
  g_test_add_func ("/backlog/buffers-pile-up", test_buffers_pile_up);
  g_test_add_func ("/backlog/buffers-are-dropped", test_buffers_are_dropped);
  g_test_add_func ("/backlog/full-sink-holds-back", test_full_sink_holds_back);
  g_test_add_func ("/backlog/steady-backlog-is-only-noted", test_steady_backlog_is_only_noted);
  g_test_add_func ("/backlog/flushed-buffers-were-not-taken", test_flushed_buffers_were_not_taken);
  g_test_add_func ("/backlog/draining-is-no-stall", test_draining_is_no_stall);
  g_test_add_func ("/backlog/draining-does-not-lower-the-pace", test_draining_does_not_lower_the_pace);
  g_test_add_func ("/backlog/hiccup-is-no-limit", test_hiccup_is_no_limit);
  g_test_add_func ("/backlog/limit-in-another-branch-stands", test_limit_in_another_branch_stands);
  return g_test_run ();
}
