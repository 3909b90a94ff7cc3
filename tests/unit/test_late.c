/* Late frames and spans, from their records to the screen and the reports; and the tracer's sense of pace. */
#include "export/export.h"
#include "model/spans.h"
#include "record/codec.h"
#include "support/desk.h"
#include "support/golden.h"
#include "tracer/punctual.h"

#include <string.h>

#define MS ((gint64) GTOP_MS)

static GBytes *spike_timeline (void) {
  static const char queue[] = "q", inference[] = "inference", sink[] = "sink";
  const GtopSlice slices[] = {
    { -140 * MS, 20 * MS, inference, .state = GTOP_WAIT, .depth = 1 },
    { -120 * MS, 0, sink, .state = GTOP_WAIT, .depth = 2 },
    { -120 * MS, 0, inference, .state = GTOP_WAIT, .depth = 1 },
    { -120 * MS, 20 * MS, queue, .state = GTOP_STARVED, .off_pct = 100 },
    { -100 * MS, 100 * MS, inference, .state = GTOP_WAIT, .off_pct = 90, .runnable_pct = 5, .depth = 1 },
    { 0, 10 * MS, sink, .state = GTOP_CLOCK, .off_pct = 100, .depth = 2 },
    { -90 * MS, 80 * MS, "up\"load", .kind = GTOP_SLICE_SPAN },
    { -50 * MS, 3, queue, .kind = GTOP_SLICE_LEVEL },
  };
  GtopTracksWriter *writer = gtop_tracks_begin ();
  gtop_tracks_open (writer, "q:src", 42);
  for (guint i = 0; i < G_N_ELEMENTS (slices); i++)
    gtop_tracks_add (writer, &slices[i]);
  return gtop_tracks_finish (writer);
}

static GtopTick *through_codec (GtopTick *tick) {
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autoptr (GtopDecoder) decoder = gtop_decoder_new ();
  gtop_tick_encode (tick, bytes);
  gtop_tick_free (tick);
  gtop_decoder_feed (decoder, bytes->data, bytes->len);
  return gtop_decoder_next (decoder, NULL);
}

static void add_entity (GtopTick *tick, GtopEntity draft) {
  g_ptr_array_add (tick->entities, gtop_entity_new (&draft));
}

static void run_spike (Desk *desk) {
  g_autoptr (GBytes) timeline = spike_timeline ();
  GtopTick *tick = rig_tick (desk->rig);
  gtop_counters_put (gtop_tick_counters (tick, GTOP_PROCESS_ID), GTOP_LATE_FRAMES, 2);
  gtop_episodes_add (tick->episodes,
                     &(GtopEpisode){ .age = 900 * MS, .late = 9 * MS, .dropped = 1, .sink_name = "old" });
  gtop_episodes_add (tick->episodes, &(GtopEpisode){ .age = 600 * MS,
                                                     .element = rig_entity (desk->rig, "inference")->id,
                                                     .late = 80 * MS,
                                                     .extra = 80 * MS,
                                                     .usual = 20 * MS,
                                                     .state = GTOP_WAIT,
                                                     .sink_name = "sink",
                                                     .element_name = "inference",
                                                     .timeline = timeline });
  add_entity (tick, (GtopEntity){ .id = 9000, .kind = GTOP_KIND_DEVICE, .name = "gpu" });
  add_entity (tick, (GtopEntity){ .id = 9001, .kind = GTOP_KIND_ENGINE, .parent = 9000, .name = "render" });
  gtop_counters_put (gtop_tick_counters (tick, 9001), GTOP_CPU, 600 * MS);
  gtop_counters_put (gtop_tick_counters (tick, 9001), GTOP_SPAN, 1000 * MS);
  gtop_model_apply (rig_model (desk->rig), through_codec (tick));
  gtop_history_add (desk->history, rig_model (desk->rig));
  desk_run (desk, 1);
}

static void test_view (Desk *desk, gconstpointer unused) {
  run_spike (desk);
  desk_check (desk, "late", 80, 24, KEYS ('7'));
  for (desk->columns = 1; desk->columns < 40; desk->columns++)
    PRESS (desk, 'j', 'k');
  PRESS (desk, 'g', GTOP_KEY_ENTER);
  g_assert_cmpstr (desk_selected (desk), ==, "inference");
}

static void test_perfetto (Desk *desk, gconstpointer unused) {
  run_spike (desk);
  g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (desk->rig), GTOP_SCOPE_RUN, FALSE);
  g_autoptr (GString) out = g_string_new (NULL);
  gtop_export_perfetto (&(GtopReport){ .figures = figures }, out);
  g_auto (GStrv) events = g_strsplit (out->str, "{\"ph\"", -1);
  g_autofree char *lines = g_strjoinv ("\n{\"ph\"", events);
  assert_golden ("late-perfetto", lines);
}

static void test_damaged_timeline (void) {
  g_autoptr (GBytes) whole = spike_timeline ();
  gsize size;
  const guint8 *data = g_bytes_get_data (whole, &size);
  for (gsize i = 0; i < size * 256; i++) {
    GByteArray *copy = g_byte_array_append (g_byte_array_new (), data, size);
    copy->data[i / 256] = i % 256;
    g_autoptr (GBytes) damaged = g_byte_array_free_to_bytes (copy);
    g_autoptr (GtopTracks) tracks = gtop_tracks_read (damaged);
    GTOP_EACH (GtopSliceTrack, track, tracks->list)
      for (guint j = 0; j < track->slices->len; j++)
        g_assert_cmpuint (gtop_slice_state (&g_array_index (track->slices, GtopSlice, j)), <, GTOP_N_STATES);
  }
}

static void test_keeps_the_worst_and_the_latest (void) {
  g_autoptr (GtopTick) all = gtop_tick_new ();
  for (guint64 i = 1; i <= 1000; i++) {
    g_autoptr (GtopTick) tick = gtop_tick_new ();
    tick->time_ns = i * GTOP_SECOND;
    gtop_episodes_add (tick->episodes, &(GtopEpisode){ .late = i == 3 ? 5000 : 2000 - i });
    gtop_episodes_add (tick->episodes, &(GtopEpisode){ .kind = GTOP_EPISODE_TAIL, .subject = 7 });
    gtop_tick_merge (all, tick);
  }
  g_assert_cmpuint (all->episodes->len, ==, GTOP_MAX_LATE_FRAMES + 1);
  g_assert_cmpuint (((GtopEpisode *) all->episodes->pdata[2])->age, ==, 997 * GTOP_SECOND);
  g_assert_cmpuint (((GtopEpisode *) all->episodes->pdata[GTOP_MAX_LATE_FRAMES / 2])->age, ==,
                    31 * GTOP_SECOND);
}

static void test_spans_add_up_over_threads (Desk *desk, gconstpointer unused) {
  static const struct {
    const char *name;
    guint32 outer;
  } sites[] = { { "a", 0 }, { "b", 0 }, { "b", 9000 }, { "a", 0 }, { "b", 9003 } };
  guint32 element = rig_entity (desk->rig, "inference")->id;
  GtopTick *tick = rig_tick (desk->rig);
  for (guint i = 0; i < G_N_ELEMENTS (sites); i++) {
    add_entity (tick, (GtopEntity){ .id = 9000 + i,
                                    .kind = GTOP_KIND_SPAN,
                                    .parent = element,
                                    .peer = sites[i].outer,
                                    .name = (char *) sites[i].name });
    gtop_histogram_add (&gtop_tick_counters (tick, 9000 + i)->proctime, (i + 1) * GTOP_MS, 10);
  }
  gtop_model_apply (rig_model (desk->rig), tick);
  desk_run (desk, 1);
  g_autofree char *screen = desk_press (desk, KEYS (GTOP_KEY_ENTER));
  g_assert_nonnull (strstr (screen, " a                       20   2.50 ms   4.00 ms   4.00 ms"));
  g_assert_nonnull (strstr (screen, "   b                     20   4.00 ms"));
  g_assert_nonnull (strstr (screen, " b                       10   2.00 ms"));
}

static void test_spans_outside_every_element (Desk *desk, gconstpointer unused) {
  GtopTick *tick = rig_tick (desk->rig);
  add_entity (tick, (GtopEntity){ .id = 9000, .kind = GTOP_KIND_SPAN, .name = "redraw" });
  gtop_histogram_add (&gtop_tick_counters (tick, 9000)->proctime, 3 * GTOP_MS, 10);
  gtop_model_apply (rig_model (desk->rig), tick);
  desk_run (desk, 1);
  desk_check (desk, "application-spans", 80, 24, KEYS ('3', 'G', GTOP_KEY_ENTER));
}

/* Gives a sink 600 buffers, @gaps_ms apart in turn, with @spike_ms added before the 400th. Returns its
 * alarms. */
static gsize count_alarms (const double *gaps_ms, guint n_gaps, guint spike_ms, gboolean pauses) {
  g_autofree GtopFlight *flight = g_new0 (GtopFlight, 1);
  GtopNode sink = { .playing_since = 1 };
  GtopPace pace;
  guint64 now = GTOP_SECOND;
  gtop_pace_restart (&pace, now, 0);
  for (guint i = 0; i < 600; i++) {
    guint64 gap = (guint64) (gaps_ms[i % n_gaps] * GTOP_MS) + (i == 400 ? spike_ms * GTOP_MS : 0);
    now += gap;
    if (pauses && i == 400)
      sink.playing_since = now - 1;
    if (gap >= GTOP_NOTABLE_NS)
      gtop_pace_check (&pace, flight, &sink, now, gap, i);
  }
  return flight->n_alarms;
}

static void test_pace (void) {
  static const struct {
    double gaps_ms[8];
    guint n;
  } streams[] = { { { 0.01 }, 1 },
                  { { 5 }, 1 },
                  { { 33 }, 1 },
                  { { 200 }, 1 },
                  { { 33, 31, 50, 16, 35, 28, 38 }, 7 },
                  { { 100, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1 }, 8 } };
  for (guint i = 0; i < G_N_ELEMENTS (streams); i++) {
    g_assert_cmpuint (count_alarms (streams[i].gaps_ms, streams[i].n, 0, FALSE), ==, 0);
    g_assert_cmpuint (count_alarms (streams[i].gaps_ms, streams[i].n, 20, FALSE), ==, 0);
    g_assert_cmpuint (count_alarms (streams[i].gaps_ms, streams[i].n, 80, FALSE), ==, 1);
    g_assert_cmpuint (count_alarms (streams[i].gaps_ms, streams[i].n, 5000, TRUE), ==, 0);
  }
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/late/view", Desk, NULL, desk_set_up, test_view, desk_tear_down);
  g_test_add ("/late/perfetto", Desk, NULL, desk_set_up, test_perfetto, desk_tear_down);
  g_test_add_func ("/late/damaged-timeline", test_damaged_timeline);
  g_test_add_func ("/late/keeps-the-worst-and-the-latest", test_keeps_the_worst_and_the_latest);
  g_test_add_func ("/late/pace", test_pace);
  desk_add ("/spans/outside-every-element", NULL, test_spans_outside_every_element);
  g_test_add ("/spans/add-up-over-threads", Desk, NULL, desk_set_up, test_spans_add_up_over_threads,
              desk_tear_down);
  return g_test_run ();
}
