/* Several processes as one, and the small parts that attaching rests on. */
#include "probe/process.h"
#include "record/request.h"
#include "source/coverage.h"
#include "source/merger.h"

enum {
  PIPELINE = 2,
  ELEMENT,
};

static void describe (GtopTick *tick, GtopEntity draft) {
  g_ptr_array_add (tick->entities, gtop_entity_new (&draft));
}

/* A process that ran from @start_ms to @end_ms on half a core, with the same ids and names as every other. */
static GtopTick *tick_of (guint64 start_ms, guint64 end_ms, guint64 buffers) {
  GtopTick *tick = gtop_tick_new ();
  tick->time_ns = end_ms * GTOP_MS;
  tick->duration_ns = (end_ms - start_ms) * GTOP_MS;
  tick->flags = GTOP_TICK_CHECKPOINT;
  describe (tick, (GtopEntity){ .id = GTOP_PROCESS_ID, .kind = GTOP_KIND_PROCESS, .system_id = 1 });
  describe (tick, (GtopEntity){ .id = PIPELINE, .kind = GTOP_KIND_ELEMENT, .name = "pipeline0" });
  describe (tick,
            (GtopEntity){ .id = ELEMENT, .kind = GTOP_KIND_ELEMENT, .parent = PIPELINE, .name = "work" });
  gtop_counters_put (gtop_tick_counters (tick, ELEMENT), GTOP_BUFFERS, buffers);
  GtopCounters *process = gtop_tick_counters (tick, GTOP_PROCESS_ID);
  gtop_counters_put (process, GTOP_SPAN, tick->duration_ns);
  gtop_counters_put (process, GTOP_CORES_IDLE, tick->duration_ns);
  gtop_counters_put (process, GTOP_CPU, tick->duration_ns / 2);
  gtop_counters_put (process, GTOP_RSS_BYTES, 1000);
  return tick;
}

static void assert_lists (const GtopTick *tick, const char *expected) {
  g_autoptr (GString) text = g_string_new (NULL);
  GTOP_EACH (GtopEntity, entity, tick->entities)
    if (entity->kind == GTOP_KIND_ELEMENT)
      g_string_append_printf (text, "%u<%u %s%s;", entity->id, entity->parent, entity->name,
                              entity->flags & GTOP_GONE ? " gone" : "");
  g_assert_cmpstr (text->str, ==, expected);
}

static void test_processes_side_by_side (void) {
  g_autoptr (GtopMerger) merger = gtop_merger_new ();
  GtopMember *a = gtop_merger_join (merger, 10), *b = gtop_merger_join (merger, 11);
  gtop_merger_add (merger, a, tick_of (400, 600, 5));
  gtop_merger_add (merger, b, tick_of (100, 1000, 7));
  g_autoptr (GtopTick) tick = gtop_merger_take (merger, 2 * GTOP_SECOND, 0);
  assert_lists (tick, "2<0 pipeline0;3<2 work;4<0 pipeline0@11;5<4 work;");
  g_assert_cmpuint (((GtopEntity *) tick->entities->pdata[0])->system_id, ==, 10);
  g_assert_cmpuint (gtop_count (gtop_tick_find (tick, 3), GTOP_BUFFERS), ==, 5);
  g_assert_cmpuint (gtop_count (gtop_tick_find (tick, 5), GTOP_BUFFERS), ==, 7);
  g_assert_cmpuint (tick->time_ns, ==, GTOP_SECOND);
  g_assert_cmpuint (tick->duration_ns, ==, 900 * GTOP_MS);
  const GtopCounters *process = gtop_tick_find (tick, GTOP_PROCESS_ID);
  g_assert_cmpuint (gtop_count (process, GTOP_SPAN), ==, 900 * GTOP_MS);
  g_assert_cmpuint (gtop_count (process, GTOP_CORES_IDLE), ==, 900 * GTOP_MS);
  g_assert_cmpuint (gtop_count (process, GTOP_CPU), ==, 550 * GTOP_MS);
  g_assert_cmpuint (gtop_count (process, GTOP_RSS_BYTES), ==, 2000);
}

static void test_one_checkpoint_ends_nothing_of_another (void) {
  g_autoptr (GtopMerger) merger = gtop_merger_new ();
  GtopMember *a = gtop_merger_join (merger, 10), *b = gtop_merger_join (merger, 11);
  gtop_merger_add (merger, a, tick_of (0, 1000, 1));
  gtop_merger_add (merger, b, tick_of (0, 1000, 1));
  gtop_tick_free (gtop_merger_take (merger, 0, 0));
  GtopTick *shorter = tick_of (1000, 2000, 1);
  g_ptr_array_set_size (shorter->entities, 2);
  gtop_merger_add (merger, b, shorter);
  g_autoptr (GtopTick) tick = gtop_merger_take (merger, 0, 0);
  g_assert_true (tick->flags & GTOP_TICK_CHECKPOINT);
  assert_lists (tick, "2<0 pipeline0;3<2 work;4<0 pipeline0@11;5<4 work gone;");

  gtop_merger_add (merger, a, tick_of (1000, 1990, 1)); /* late, for time that has been counted */
  g_autoptr (GtopTick) late = gtop_merger_take (merger, 0, 0);
  g_assert_cmpuint (late->duration_ns, ==, 0);
  g_assert_cmpuint (late->time_ns, ==, 2 * GTOP_SECOND);
}

static void test_a_process_that_left_goes_after_its_last_figures (void) {
  g_autoptr (GtopMerger) merger = gtop_merger_new ();
  GtopMember *member = gtop_merger_join (merger, 10);
  gtop_merger_add (merger, member, tick_of (0, 500, 1));
  gtop_merger_leave (merger, member);
  g_autoptr (GtopTick) last_figures = gtop_merger_take (merger, GTOP_SECOND, 0);
  assert_lists (last_figures, "2<0 pipeline0;3<2 work;");
  g_autoptr (GtopTick) after = gtop_merger_take (merger, 2 * GTOP_SECOND, 0);
  assert_lists (after, "2<0 pipeline0 gone;3<2 work gone;");
  g_assert_cmpuint (after->duration_ns, ==, 1500 * GTOP_MS);
}

static void test_coverage_counts_each_moment_once (void) {
  for (guint round = 0; round < 100; round++) {
    GtopCoverage coverage = { 0 };
    gboolean counted[2 * GTOP_COVERAGE_STRETCHES] = { 0 };
    for (guint i = 0; i < 60; i++) {
      guint end = (guint) g_test_rand_int_range (5, G_N_ELEMENTS (counted)),
            length = (guint) g_test_rand_int_range (0, 5), fresh = 0;
      for (guint at = end - length; at < end; at++) {
        fresh += !counted[at];
        counted[at] = TRUE;
      }
      g_assert_cmpuint (gtop_coverage_add (&coverage, end, length), ==, fresh);
    }
  }
  GtopCoverage sparse = { 0 };
  for (guint i = 1; i < 1000; i++)
    g_assert_cmpuint (gtop_coverage_add (&sparse, 10 * i, 3), ==, 3);
  g_assert_cmpuint (sparse.n_stretches, ==, GTOP_COVERAGE_STRETCHES);
}

static void test_requests (void) {
  GtopRequest request;
  g_autofree char *line = gtop_request_format (&(GtopRequest){ GTOP_SECOND, 5 });
  g_assert_true (gtop_request_parse (&request, line));
  g_assert_cmpuint (gtop_request_next_due (&request, 0), ==, GTOP_SECOND + 5);
  g_assert_cmpuint (gtop_request_next_due (&request, GTOP_SECOND + 5), ==, 2 * GTOP_SECOND + 5);
  static const char *const bad[] = { "", "gst-top/2 1000000000 5", "gst-top/1 0 5", "gst-top/1 1000000000",
                                     "gst-top/1 1000000000 -1" };
  for (guint i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_false (gtop_request_parse (&request, bad[i]));
}

static void test_stat_of_a_process_with_an_awkward_name (void) {
  GtopStat stat;
  g_assert_true (gtop_stat_parse (
      &stat, "7 (a) R 1 (b\n) S 6 5 4 0 -1 0 0 0 0 0 30 70 0 0 20 0 1 0 9 0 3 0 0 0 0 0 0 0 0 2 0 0"));
  g_assert_cmpstr (stat.name, ==, "a) R 1 (b\n");
  g_assert_true (stat.state == 'S' && stat.parent == 6 && stat.group == 5 && stat.session == 4);
  g_assert_cmpuint (stat.cpu_ns * 9, ==, stat.started_ns * 100);
  g_assert_cmpuint (stat.ignored_signals, ==, 2);
  g_assert_false (gtop_stat_parse (&stat, "7 (cut) S 6 5"));
  g_assert_false (gtop_stat_parse (&stat, ") ("));
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/merger/side-by-side", test_processes_side_by_side);
  g_test_add_func ("/merger/checkpoints", test_one_checkpoint_ends_nothing_of_another);
  g_test_add_func ("/merger/leaving", test_a_process_that_left_goes_after_its_last_figures);
  g_test_add_func ("/merger/coverage", test_coverage_counts_each_moment_once);
  g_test_add_func ("/attach/requests", test_requests);
  g_test_add_func ("/attach/stat", test_stat_of_a_process_with_an_awkward_name);
  return g_test_run ();
}
