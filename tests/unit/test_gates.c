#include "diagnose/gate.h"
#include "export/diff.h"
#include "support/rig.h"

#include <string.h>

typedef struct {
  Rig *rig;
  GtopStretches *stretches;
  GtopVigil vigil;
} Run;

static void run_clear (Run *self) {
  rig_free (self->rig);
  gtop_stretches_free (self->stretches);
  gtop_vigil_clear (&self->vigil);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static Run run_of (const char *chains, guint rate) {
  Run self = { .rig = rig_new (chains), .stretches = gtop_stretches_new () };
  rig_entity (self.rig, "src")->flags |= GTOP_LIVE;
  rig_rate (self.rig, rate);
  return self;
}

static void take (Run *self, GtopTick *tick) {
  gtop_stretches_add (self->stretches, tick);
  gtop_model_apply (rig_model (self->rig), tick);
  gtop_vigil_watch (&self->vigil, rig_model (self->rig));
}

static void play (Run *self, guint seconds) {
  for (guint i = 0; i < seconds; i++)
    take (self, rig_tick (self->rig));
}

/* enc takes @ms of each second, less and more @swing in turn. */
static Run encoding (const char *chains, double ms, double swing, guint seconds) {
  Run self = run_of (chains, 25);
  for (guint i = 0; i < seconds; i++) {
    rig_spend (self.rig, "enc", GTOP_CPU, i % 2 ? ms + swing : ms - swing);
    play (&self, 1);
  }
  return self;
}

static GtopComparison *compare (const Run *a, const Run *b) {
  return gtop_comparison_new ((const char *[]){ "a", "b" },
                              (GtopModel *[]){ rig_model (a->rig), rig_model (b->rig) },
                              (GtopStretches *[]){ a->stretches, b->stretches });
}

static void assert_has (const char *text, const char *part) {
  if (!text || !strstr (text, part))
    g_error ("\"%s\" is not in \"%s\"", part, text);
}

/* @earlier may be NULL, as may @failure for a pass. */
static void assert_gate (const Run *earlier, const Run *run, const char *condition, const char *failure) {
  g_autoptr (GError) error = NULL;
  g_autoptr (GtopGate) gate = gtop_gate_parse (condition, earlier != NULL, &error);
  g_assert_no_error (error);
  g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (run->rig), GTOP_SCOPE_RUN, FALSE);
  g_autoptr (GtopComparison) comparison = earlier ? compare (earlier, run) : NULL;
  g_autofree char *found = gtop_gate_judge (gate, &(GtopGateFacts){ figures, &run->vigil, comparison });
  if (failure)
    assert_has (found, failure);
  else
    g_assert_cmpstr (found, ==, NULL);
}

static void test_values (void) {
  g_auto (Run) run = encoding ("src ! q ! enc ! sink", 500, 0, 4);
  static const char *const cases[][2] = {
    { "fps<29", "fps<29 holds: sink.fps is 25" },
    { "fps<25", NULL },
    { " fps <= 25 fps ", "sink.fps is 25" },
    { "enc.mean>19.9ms", "enc.mean is 20 ms" },
    { "enc.mean>0.02s", NULL },
    { "enc.max>=20000us", "holds" },
    { "enc.proctime_ns.mean>19000000", "holds" },
    { "pipeline0/enc.busy>49%", "enc.busy is 50%" },
    { "enc.cpu_per_buffer>19ms", "is 20 ms" },
    { "cpu>49", "cpu is 50%" },
    { "bytes_per_s>2.8MB", "2880000 B" },
    { "*.mean>10ms", "holds: enc.mean is 20 ms" },
    { "e*.mean>30ms", NULL },
    { "nobody.mean>1s", "no element \"nobody\"; there are src, q, enc, sink" },
    { "z*.mean>1s", "no element" },
    { "enc.fill>50", "enc.fill was not measured" },
    { "*.fill>50", "was not measured" },
    { "latency>1s", "latency was not measured" },
    { "stall", NULL },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_gate (NULL, &run, cases[i][0], cases[i][1]);
}

static void test_slowest_sink (void) {
  g_auto (Run) run = run_of ("src ! t.1 ! sink  t.1 ! sink2  t.1 ! sink3", 30);
  rig_link_rate (run.rig, "t.1", "sink2", 12);
  rig_link_rate (run.rig, "t.1", "sink3", 1);
  rig_entity (run.rig, "t.1>sink3")->flags |= GTOP_SPARSE;
  play (&run, 3);
  assert_gate (NULL, &run, "fps<29", "sink2.fps is 12");
  assert_gate (NULL, &run, "t.1.buffers_in>0", "t.1.buffers_in is 90");
}

static void test_wrong_usage (void) {
  static const char *const cases[][2] = {
    { "fps", "in quotes" },          { "", "in quotes" },       { "enc.speed>1", "no metric \"speed\"" },
    { "enc.name>1", "no metric" },   { "p99>1ms", "NAME.p99" }, { ".p99>1ms", "no element's name" },
    { "enc.p99>40", "is a time" },   { "fps<3ms", "no unit" },  { "fps<", "not a number" },
    { "fps<nan", "not a number" },   { "fps<29,5", "no unit" }, { "enc.mean>+10%", "needs --diff" },
    { "enc.mean>10%", "and a sign" }
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = NULL;
    g_assert_null (gtop_gate_parse (cases[i][0], FALSE, &error));
    g_assert_error (error, GTOP_ERROR, GTOP_ERROR_USAGE);
    assert_has (error->message, cases[i][1]);
  }
}

static void test_changes (void) {
  g_auto (Run) a = encoding ("src ! old ! enc ! sink", 500, 0, 4),
               b = encoding ("src ! new ! enc ! sink", 600, 0, 4);
  assert_gate (&a, &b, "enc.mean>+10%", "enc.mean went from 20 ms to 24 ms (+20%)");
  assert_gate (&a, &b, "enc.mean>+21%", NULL);
  assert_gate (&b, &a, "enc.mean>+10%", NULL);
  assert_gate (&b, &a, "enc.mean<-10%", "(-17%)");
  assert_gate (&a, &b, "enc.mean>+3ms", "holds");
  assert_gate (&a, &b, "enc.mean>+5ms", NULL);
  assert_gate (&a, &b, "enc.mean>22ms", "is 24 ms");
  assert_gate (&a, &b, "fps<-1%", NULL);
  assert_gate (&a, &b, "old.mean>+10%", "old is not in b");
  assert_gate (&a, &b, "new.mean>+10%", "new is not in a");
  assert_gate (&a, &b, "enc.latency>+10%", "not measured in a");
}

static void assert_diff_says (const Run *a, const Run *b, const char *part) {
  g_autoptr (GtopComparison) comparison = compare (a, b);
  g_autoptr (GString) text = g_string_new (NULL);
  gtop_export_diff_text (comparison, TRUE, text);
  assert_has (text->str, part);
}

static void test_marks_only_beyond_variation (void) {
  static const char chain[] = "src ! enc ! sink";
  g_auto (Run) calm = encoding (chain, 500, 5, 100), slower = encoding (chain, 600, 5, 100),
               close = encoding (chain, 510, 0, 8), wild = encoding (chain, 600, 200, 8),
               brief = encoding (chain, 900, 0, 2);
  assert_diff_says (&calm, &slower, "* enc        mean            20.0 ms -> 24.0 ms     +20%  worse\n");
  assert_diff_says (&slower, &calm, "-17%  better\n");
  assert_diff_says (&calm, &close, "No change exceeds");
  assert_diff_says (&calm, &wild, "No change exceeds");
  assert_diff_says (&calm, &brief, "Nothing is marked");
  assert_gate (&calm, &wild, "enc.mean>+10%", "within the runs' own variation");
}

static Run limited (const char *chains, double first_ms, double second_ms) {
  Run self = run_of (chains, 25);
  rig_entity (self.rig, "src")->flags &= ~GTOP_LIVE;
  rig_spend (self.rig, "first", GTOP_CPU, first_ms);
  rig_spend (self.rig, "second", GTOP_CPU, second_ms);
  play (&self, 5);
  return self;
}

static void test_bottleneck_and_elements (void) {
  g_auto (Run) a = limited ("src ! first ! second ! old ! sink", 900, 100),
               b = limited ("src ! first ! second ! new ! sink", 100, 900),
               healthy = encoding ("src ! enc ! sink", 100, 0, 5),
               empty = encoding ("src ! enc ! sink", 0, 0, 0);
  assert_diff_says (&a, &b, "The bottleneck moved from first to second.\nAdded: new\nGone: old\n");
  assert_diff_says (&a, &a, "did not move: it is first");
  assert_diff_says (&a, &healthy, "The bottleneck, first, is gone.");
  assert_diff_says (&healthy, &b, "new bottleneck: second");
  assert_diff_says (&a, &empty, "is not known");
}

/* @seconds with no data, and then one with; in one tick if @is_one_tick. */
static Run interrupted (guint seconds, GtopField state, gboolean is_one_tick) {
  Run self = run_of ("src ! hung ! sink", 30);
  play (&self, 4);
  GtopTick *long_tick = is_one_tick ? gtop_tick_new () : NULL;
  for (guint i = 0; i <= seconds; i++) {
    rig_rate (self.rig, i < seconds ? 0 : 30);
    rig_spend (self.rig, "hung", state, i < seconds ? 1000 : 0);
    g_autoptr (GtopTick) tick = rig_tick (self.rig);
    if (long_tick)
      gtop_tick_merge (long_tick, tick);
    else
      take (&self, g_steal_pointer (&tick));
  }
  if (long_tick)
    take (&self, long_tick);
  play (&self, 20);
  return self;
}

static void test_stall_that_is_over (void) {
  g_auto (Run) seen = interrupted (4, GTOP_WAIT, FALSE), unseen = interrupted (4, GTOP_WAIT, TRUE),
               hiccup = interrupted (2, GTOP_WAIT, FALSE), paused = interrupted (4, GTOP_PAUSED, TRUE),
               waited = interrupted (4, GTOP_CLOCK, FALSE);
  assert_gate (NULL, &seen, "stall", "stall holds at 00:07. Stalled: sink has had no data for 3.00 s; hung");
  assert_gate (NULL, &unseen, "stall", "went without data for 4.03 s");
  assert_gate (NULL, &hiccup, "stall", NULL);
  assert_gate (NULL, &paused, "stall", NULL);
  assert_gate (NULL, &waited, "stall", NULL);
}

static void test_wait_for_a_keyframe_is_no_stall (void) {
  for (guint is_recorder = 0; is_recorder < 2; is_recorder++) {
    g_auto (Run) run = run_of ("src ! q ! sink", 30);
    rig_nest (run.rig, "sink", "recorder");
    rig_entity (run.rig, "recorder")->type = is_recorder ? "splitmuxsink" : "bin";
    play (&run, 3);
    rig_link_rate (run.rig, "q", "sink", 0);
    play (&run, 2);
    rig_link_rate (run.rig, "q", "sink", 1); /* the silence is over before any tick has seen 3 s of it */
    play (&run, 1);
    assert_gate (NULL, &run, "stall", is_recorder ? NULL : "went without data for 3.00 s");
  }
}

static void test_stall_not_measured (void) {
  g_auto (Run) run = run_of ("src ! sink", 30);
  rig_entity (run.rig, "process")->flags |= GTOP_THREADLESS;
  play (&run, 5);
  assert_gate (NULL, &run, "stall", "not measured");

  g_auto (Run) damaged = run_of ("src ! sink", 30);
  GtopTick *tick = rig_tick (damaged.rig);
  tick->lost = 1;
  take (&damaged, tick);
  assert_gate (NULL, &damaged, "stall", "records were lost");
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/gates/values", test_values);
  g_test_add_func ("/gates/slowest-sink", test_slowest_sink);
  g_test_add_func ("/gates/wrong-usage", test_wrong_usage);
  g_test_add_func ("/gates/changes", test_changes);
  g_test_add_func ("/gates/stall-that-is-over", test_stall_that_is_over);
  g_test_add_func ("/gates/wait-for-a-keyframe-is-no-stall", test_wait_for_a_keyframe_is_no_stall);
  g_test_add_func ("/gates/stall-not-measured", test_stall_not_measured);
  g_test_add_func ("/diff/marks-only-beyond-variation", test_marks_only_beyond_variation);
  g_test_add_func ("/diff/bottleneck-and-elements", test_bottleneck_and_elements);
  return g_test_run ();
}
