#include "export/export.h"
#include "model/profile.h"
#include "probe/effort.h"
#include "probe/modules.h"
#include "probe/proc.h"
#include "source/namer.h"
#include "source/symbols.h"
#include "support/desk.h"
#include "tracer/rhythm.h"

#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FIRST_ID 5000
#define PAGES 64

static void add (GtopTick *tick, GtopEntity draft, guint64 samples) {
  g_ptr_array_add (tick->entities, gtop_entity_new (&draft));
  if (samples)
    gtop_counters_put (gtop_tick_counters (tick, draft.id), GTOP_SAMPLES, samples);
}

/* A site in this very program, as a tracer would describe it. */
static GtopEntity site_at (guint32 id, guint32 element_id, guintptr address) {
  GtopModules *modules = gtop_modules_new ();
  const GtopModule *module = gtop_modules_find (modules, address);
  g_autofree char *place = g_strdup_printf ("%" G_GINTPTR_MODIFIER "x", address - module->bias);
  GtopEntity site = { .id = id,
                      .kind = GTOP_KIND_SITE,
                      .flags = GTOP_GONE,
                      .parent = element_id,
                      .name = (char *) g_intern_string (place),
                      .type = (char *) g_intern_string (module->path),
                      .detail = (char *) g_intern_string (module->build_id) };
  gtop_modules_free (modules);
  return site;
}

static void test_sites_become_functions (void) {
  g_autoptr (GtopNamer) namer = gtop_namer_new (0);
  GtopEntity element = { .id = 2, .kind = GTOP_KIND_ELEMENT };
  guintptr here = (guintptr) test_sites_become_functions;
  g_autoptr (GtopTick) first = gtop_tick_new (), second = gtop_tick_new (), last = gtop_tick_new ();
  add (first, element, 0);
  add (first, site_at (10, 2, here), 3);
  add (first, site_at (11, 2, here + 4), 4);
  add (first, site_at (12, 99, here), 5); /* of no known element */
  gtop_namer_apply (namer, first);
  g_assert_cmpuint (first->entities->len, ==, 2);
  g_assert_cmpuint (first->samples->len, ==, 1);
  const GtopEntity *function = first->entities->pdata[1];
  g_assert_cmpstr (function->name, ==, gtop_symbols_missing ? NULL : G_STRFUNC);
  g_assert_cmpstr (function->missing, ==, gtop_symbols_missing);
  g_assert_cmpstr (function->type, ==, "test_functions");
  g_assert_cmpuint (gtop_count (gtop_tick_find (first, function->id), GTOP_SAMPLES), ==, 7);

  second->flags = GTOP_TICK_CHECKPOINT;
  add (second, element, 0);
  gtop_namer_apply (namer, second);
  g_assert_true (gtop_entity_equal (second->entities->pdata[1], function));

  element.flags = GTOP_GONE;
  add (last, element, 0);
  add (last, site_at (13, 2, here + 8), 1);
  gtop_namer_apply (namer, last);
  g_assert_cmpuint (gtop_count (gtop_tick_find (last, function->id), GTOP_SAMPLES), ==, 1);
  g_assert_cmpuint (last->entities->len, ==, 2);
  g_assert_cmpuint (((GtopEntity *) last->entities->pdata[1])->flags, ==, GTOP_GONE);
}

static void test_no_wrong_name (void) {
  GtopEntity site = site_at (0, 0, (guintptr) test_no_wrong_name);
  g_autoptr (GtopSymbols) own = gtop_symbols_load (0, site.type, site.detail);
  g_assert_null (gtop_symbols_find (own, 0));
  g_assert_null (gtop_symbols_find (own, G_MAXUINT32)); /* past the end of the last function */
  const char *const others[][2] = {
    { site.type, "0123abcd" }, { "/dev/null", NULL }, { "/", NULL }, { "/proc/self/status", NULL }
  };
  for (guint i = 0; i < G_N_ELEMENTS (others); i++) {
    g_autoptr (GtopSymbols) symbols = gtop_symbols_load (0, others[i][0], others[i][1]);
    g_assert_null (gtop_symbols_find (symbols, g_ascii_strtoull (site.name, NULL, 16)));
  }
}

static void touch_pages (void) {
  gsize page = sysconf (_SC_PAGESIZE);
  char *memory = mmap (NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise (memory, PAGES * page, MADV_NOHUGEPAGE);
  for (guint i = 0; i < PAGES; i++)
    memory[i * page] = 1;
  munmap (memory, PAGES * page);
}

static void test_usage_agrees_with_rusage (void) {
  GtopUsage before = gtop_usage_own ();
  touch_pages ();
  g_usleep (20000);
  char name[GTOP_THREAD_NAME_BYTES], plain_name[GTOP_THREAD_NAME_BYTES];
  GtopUsage read = gtop_usage_of (gtop_proc_own_tid (), name), after = gtop_usage_own ();
  g_assert_true (gtop_proc_thread_name (gtop_proc_own_tid (), plain_name));
  g_assert_cmpstr (name, ==, plain_name);
  GtopCounters counters = { 0 };
  gtop_usage_put (&before, &read, &counters);
  g_assert_cmpuint (gtop_count (&counters, GTOP_MINOR_FAULTS), >=, PAGES);
  g_assert_cmpuint (gtop_count (&counters, GTOP_VOLUNTARY_SWITCHES), >=, 1);
  for (guint i = 0; i < GTOP_N_USAGE; i++)
    g_assert_cmpuint (read.totals[i], <=, after.totals[i]);
}

/* With software events, which every machine has. */
static void test_group_counts_both_or_neither (void) {
  GtopEventPair pair = { PERF_TYPE_SOFTWARE,
                         { PERF_COUNT_SW_PAGE_FAULTS, PERF_COUNT_SW_PAGE_FAULTS_MIN },
                         { GTOP_BRANCHES, GTOP_BRANCH_MISSES } };
  GtopEventGroup group;
  GtopCounters counters = { 0 }, none = { 0 };
  if (!gtop_event_groups_allowed () || !gtop_event_group_open (&group, &pair, gtop_proc_own_tid ())) {
    g_test_skip ("perf_event_open is not allowed");
    return;
  }
  touch_pages ();
  gtop_event_group_put (&group, &counters);
  g_assert_cmpuint (gtop_count (&counters, GTOP_BRANCH_MISSES), >=, PAGES);
  g_assert_cmpuint (gtop_count (&counters, GTOP_BRANCH_MISSES), <=, gtop_count (&counters, GTOP_BRANCHES));

  int reused = dup2 (STDERR_FILENO, group.events[0].fd);
  gtop_event_group_put (&group, &none);
  gtop_event_group_close (&group);
  g_assert_cmpint (close (reused), ==, 0);

  pair.configs[1] = G_MAXUINT32;
  g_assert_false (gtop_event_group_open (&group, &pair, gtop_proc_own_tid ()));
  gtop_event_group_put (&group, &none);
  g_assert_cmpuint (none.known, ==, 0);
}

static void sample_inference (Desk *desk) {
  GtopEntity draft = { .id = FIRST_ID,
                       .kind = GTOP_KIND_FUNCTION,
                       .parent = rig_entity (desk->rig, "inference")->id };
  GtopTick *tick = rig_tick (desk->rig);
  static const struct {
    char *name, *module, *missing;
    guint samples;
  } rows[] = { { "pack\033[2J", "libnet.so", NULL, 40 },
               { "convolve", "libnet.so", NULL, 150 },
               { NULL, "libblas.so.3", "stripped", 10 } };
  for (guint i = 0; i < G_N_ELEMENTS (rows); i++, draft.id++) {
    draft.name = rows[i].name;
    draft.type = rows[i].module;
    draft.missing = rows[i].missing;
    add (tick, draft, rows[i].samples);
  }
  gtop_counters_put (gtop_tick_counters (tick, GTOP_PROCESS_ID), GTOP_SAMPLES, 0);
  static const guint64 counts[] = { 250, 50, 5000, 0, 1000, 2500, 200, 3, 10, 11 };
  GTOP_EACH (GtopEntry, entry, rig_model (desk->rig)->entries)
    for (guint i = 0; entry->entity->kind == GTOP_KIND_THREAD && i < G_N_ELEMENTS (counts); i++)
      gtop_counters_put (gtop_tick_counters (tick, entry->entity->id), GTOP_VOLUNTARY_SWITCHES + i,
                         counts[i]);
  gtop_model_apply (rig_model (desk->rig), tick);
  desk_run (desk, 1);
}

static void test_details (Desk *desk, gconstpointer unused) {
  PRESS (desk, 'f');
  g_assert_cmpint (desk->command.kind, ==, GTOP_COMMAND_NONE); /* this input cannot be sampled */
  sample_inference (desk);
  desk_check (desk, "functions", 80, 50, KEYS (GTOP_KEY_ENTER));
}

static void sample_and_report (Desk *desk, GString *json, GString *text) {
  sample_inference (desk);
  g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (desk->rig), GTOP_SCOPE_WINDOW, FALSE);
  GtopReport report = { figures, rig_verdicts (desk->rig), gtop_metric_find ("busy"),
                        .is_one_of_many = TRUE };
  gtop_export_json (&report, json);
  gtop_export_text (&report, text);
}

static void test_reports (Desk *desk, gconstpointer unused) {
  g_autoptr (GString) json = g_string_new (NULL), text = g_string_new (NULL);
  sample_and_report (desk, json, text);
  g_assert_nonnull (
      strstr (json->str, "\"functions\":[{\"name\":\"convolve\",\"module\":\"libnet.so\",\"pct\":75,"));
  g_assert_nonnull (strstr (json->str, "{\"name\":null,\"module\":\"libblas.so.3\",\"pct\":5,"));
  g_assert_nonnull (strstr (json->str, "\"functions\":[]"));
  g_assert_nonnull (
      strstr (json->str, "\"instructions_per_cycle\":2.5,\"branch_miss_pct\":1.5,\"cache_miss_pct\":null"));
  g_assert_nonnull (strstr (text->str, "75.0%  libnet.so     convolve\n"));
  g_assert_null (strchr (text->str, '\033'));
}

static void test_shares_in_step_are_unknown (Desk *desk, gconstpointer unused) {
  gtop_counters_put (rig_counters (desk->rig, "inference"), GTOP_IN_STEP, 100);
  g_autoptr (GString) json = g_string_new (NULL), text = g_string_new (NULL);
  sample_and_report (desk, json, text);
  g_assert_nonnull (strstr (json->str, "\"convolve\",\"module\":\"libnet.so\",\"pct\":null,\"samples\":150"));
  g_assert_nonnull (strstr (text->str, "     -  libnet.so     convolve\n"));
  g_assert_nonnull (strstr (text->str, "The shares are unknown"));
}

/* Frames of 2 ms, the first 75% of it in one function, are sampled at the tick alone. */
static void test_staggered_frames_are_sampled_evenly (void) {
  static const guint rates[] = { 10, 24, 25, 30, 50, 60, 100, 120, 250 }, hertz[] = { 100, 250, 300, 1000 };
  for (guint i = 0; i < G_N_ELEMENTS (rates) * G_N_ELEMENTS (hertz); i++) {
    guint64 rate = rates[i / G_N_ELEMENTS (hertz)], tick = GTOP_SECOND / hertz[i % G_N_ELEMENTS (hertz)];
    GtopPhases phases = { 0 };
    double in_first = 0, samples = 0;
    for (guint64 frame = 0; frame < 20000; frame++) {
      guint64 start = frame * GTOP_SECOND / rate + i * 137 * GTOP_US;
      guint64 delay = gtop_phases_note (&phases, start, tick) ? gtop_phases_delay (&phases, start, tick) : 0;
      g_assert_cmpuint (delay, <=, tick + tick / GTOP_PHASES);
      for (guint64 at = tick - (start + delay) % tick; at < 2 * GTOP_MS; at += tick, samples++)
        in_first += at < 1500 * GTOP_US;
    }
    g_assert_cmpfloat_with_epsilon (100 * in_first / samples, 75, 2);
  }
}

static void test_only_frames_in_step_are_delayed (void) {
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  GtopPhases ntsc = { 0 }, uneven = { 0 }, even = { 0 };
  guint64 tick = 4 * GTOP_MS, delay = 0, needless = 0;
  for (guint64 frame = 0; frame < 3200; frame++) {
    gboolean is_known = frame >= 64;
    needless += gtop_phases_note (&ntsc, frame * 1001 * GTOP_SECOND / 30000, tick) && is_known;
    needless += gtop_phases_note (&uneven, g_rand_int (random), tick) && is_known;
    g_assert_true (gtop_phases_note (&even, frame * GTOP_SECOND / 60, tick));
    delay += gtop_phases_delay (&even, frame * GTOP_SECOND / 60, tick);
  }
  g_assert_cmpuint (needless, ==, 0);
  g_assert_cmpuint (delay / 3200, <, 600 * GTOP_US);
}

/* The share of 2,000 events, after the first 200, at which they are held to keep step with a tick of 4 ms.
 * Gaps are @period give or take @spread, and the share @held_up of them must wait for the next tick. */
static double share_in_step (double period, double spread, double held_up) {
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  GtopRhythm beat = { 0 };
  guint64 tick = 4 * GTOP_MS, found = 0;
  double due = 1234567;
  for (guint i = 0; i < 2200; i++) {
    due += period + spread * g_rand_double_range (random, -1, 1);
    guint64 time = (guint64) due + (guint64) g_rand_int_range (random, 0, 60 * GTOP_US);
    gtop_rhythm_note (&beat, g_rand_double (random) < held_up ? time - time % tick + tick : time, tick);
    found += i >= 200 && gtop_rhythm_keeps_step (&beat, time);
  }
  return (double) found / 2000;
}

static void test_timers_in_step_are_found (void) {
  static const double rates[] = { 1, 10, 24, 25, 30, 50, 60, 100, 120, 250, 1000 };
  for (guint i = 0; i < G_N_ELEMENTS (rates); i++)
    g_assert_cmpfloat (share_in_step (1e9 / rates[i], 0, 0), >, 0.99);
  g_assert_cmpfloat (share_in_step (1e9 / 50, 0, 0.3), >, 0.8);
  g_assert_cmpfloat (share_in_step (1.001e9 / 30, 0, 0), ==, 0);
  g_assert_cmpfloat (share_in_step (2.3e6, 1.1e6, 0), ==, 0);
  g_assert_cmpfloat (share_in_step (2e7, 1e7, 0.3), ==, 0);
}

static void test_cpu_per_buffer (void) {
  g_autoptr (Rig) rig = rig_new ("src ! work ! sink");
  rig_rate (rig, 10);
  rig_spend (rig, "work", GTOP_CPU, 70);
  rig_spend (rig, "work", GTOP_WAIT, 20);
  gtop_counters_put (rig_counters (rig, "work"), GTOP_WORKER_CPU, 70 * GTOP_MS);
  rig_run (rig, 5);
  g_assert_cmpfloat_with_epsilon (rig_read (rig, "work", "mean"), 9e6, 1);
  g_assert_cmpfloat_with_epsilon (rig_read (rig, "work", "cpu_per_buffer"), 14e6, 1);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/functions/sites-become-functions", test_sites_become_functions);
  g_test_add_func ("/functions/no-wrong-name", test_no_wrong_name);
  g_test_add_func ("/functions/usage-agrees-with-rusage", test_usage_agrees_with_rusage);
  g_test_add_func ("/functions/group-counts-both-or-neither", test_group_counts_both_or_neither);
  g_test_add_func ("/functions/cpu-per-buffer", test_cpu_per_buffer);
  g_test_add_func ("/functions/staggered-frames-are-sampled-evenly",
                   test_staggered_frames_are_sampled_evenly);
  g_test_add_func ("/functions/only-frames-in-step-are-delayed", test_only_frames_in_step_are_delayed);
  g_test_add_func ("/functions/timers-in-step-are-found", test_timers_in_step_are_found);
  desk_add ("/functions/shares-in-step-are-unknown", NULL, test_shares_in_step_are_unknown);
  desk_add ("/functions/details", NULL, test_details);
  desk_add ("/functions/reports", NULL, test_reports);
  return g_test_run ();
}
