/* Writes short made-up recordings, each with another kind of verdict, in the folder that is named first.
 * The recordings that are named after it are copied there, cut down so that they are quick to run. */
#include "record/codec.h"
#include "support/reading.h"
#include "support/rig.h"

#define KEPT_TICKS 3
#define KEPT_TIMELINE_BYTES 300

static void write_file (const char *folder, const char *name, const GByteArray *bytes) {
  g_autofree char *path = g_build_filename (folder, name, NULL);
  if (!g_file_set_contents (path, (char *) bytes->data, bytes->len, NULL))
    g_error ("cannot write %s", path);
}

static void abridge (const char *folder, const char *path) {
  g_autofree char *whole = NULL, *name = g_path_get_basename (path);
  gsize size;
  if (!g_file_get_contents (path, &whole, &size, NULL))
    g_error ("cannot read %s", path);
  g_autoptr (GPtrArray) ticks =
      read_in_steps (path, whole, size, size, &(GtopReadOptions){ 0 }, G_MAXUINT, NULL);
  for (; ticks->len > KEPT_TICKS; g_ptr_array_remove_index (ticks, 2))
    gtop_tick_merge (ticks->pdata[1], ticks->pdata[2]);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  GTOP_EACH (GtopTick, tick, ticks) {
    GTOP_EACH (GtopEpisode, episode, tick->episodes) {
      g_autoptr (GBytes) timeline = g_steal_pointer (&episode->timeline);
      if (timeline)
        episode->timeline =
            g_bytes_new_from_bytes (timeline, 0, MIN (g_bytes_get_size (timeline), KEPT_TIMELINE_BYTES));
    }
    gtop_tick_encode (tick, bytes);
  }
  write_file (folder, name, bytes);
}

static void save (const char *folder, const char *name, Rig *rig) {
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autoptr (GtopTick) totals = gtop_tick_new ();
  for (guint second = 0; second < 5; second++) {
    g_autoptr (GtopTick) tick = rig_tick (rig);
    tick->flags |= second ? 0 : GTOP_TICK_CHECKPOINT;
    if (second > 0)
      g_ptr_array_set_size (tick->entities, 0);
    gtop_tick_encode (tick, bytes);
    gtop_tick_merge (totals, tick);
    totals->flags = GTOP_TICK_TOTALS | GTOP_TICK_CHECKPOINT | GTOP_TICK_EXTRA;
    if (second == 1)
      gtop_tick_encode (totals, bytes);
  }
  write_file (folder, name, bytes);
  rig_free (rig);
}

static Rig *flowing (const char *chains) {
  Rig *rig = rig_new (chains);
  rig_rate (rig, 30);
  return rig;
}

int main (int argc, char **argv) {
  for (int i = 2; i < argc; i++)
    abridge (argv[1], argv[i]);

  Rig *rig = flowing ("src ! q ! convert ! identity ! sink");
  rig_entity (rig, "process")->detail = "videotestsrc ! queue ! videoconvert ! identity ! fakesink";
  rig_entity (rig, "identity")->type = "identity";
  rig_entity (rig, "convert")->thread_property = "n-threads";
  rig_spend (rig, "convert", GTOP_CPU, 550);
  rig_spend (rig, "identity", GTOP_WAIT, 440);
  rig_level (rig, "q", 3, 100);
  save (argv[1], "limited", rig);

  rig = flowing ("src ! tee ! q ! mix ! sink  tee ! q2 ! mix");
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  save (argv[1], "paced", rig);

  rig = flowing ("src ! dev ! sink");
  rig_gpu (rig, 30);
  rig_spend (rig, "dev", GTOP_WAIT, 900);
  save (argv[1], "device", rig);

  rig = rig_new ("src ! tee ! q ! sink  tee ! stuck ! sink2");
  rig_rate (rig, 0);
  rig_spend (rig, "stuck", GTOP_WAIT, 1000);
  gtop_counters_put (rig_counters (rig, "sink2<stuck"), GTOP_IDLE, 9 * GTOP_SECOND);
  save (argv[1], "stalled", rig);
  return 0;
}
