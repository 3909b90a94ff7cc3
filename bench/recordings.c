/* Writes a made-up recording of 30 elements, a tick a second, and times a report of it in each format.
 *
 *   build/bench/recordings FILE.gsttop [HOURS [SECOND]]
 *
 * With a SECOND, an element hangs then for 5 s.
 */
#include "export/export.h"
#include "record/recorder.h"
#include "support/rig.h"

#include <stdio.h>
#include <string.h>

#define FILTERS 26
#define RATE 30

/* The rig gives every buffer the same time; real ones differ, and fill more of a histogram. */
static void spread (GtopHistogram *histogram, GRand *dice) {
  static GtopTally tally;
  double mean = gtop_histogram_mean (histogram);
  for (guint i = 0; i < RATE; i++)
    gtop_tally_add (&tally, (guint64) (mean * g_rand_double_range (dice, 0.7, 1.3)), 1);
  gtop_histogram_clear (histogram);
  gtop_tally_drain (&tally, histogram);
}

static Rig *build (void) {
  g_autoptr (GString) chain = g_string_new ("src");
  for (guint i = 0; i < FILTERS; i++)
    g_string_append_printf (chain, " ! filter%u%s", i, i == 8 ? " ! q1" : i == 17 ? " ! q2" : "");
  Rig *rig = rig_new (g_string_append (chain, " ! sink")->str);
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  rig_rate (rig, RATE);
  for (guint i = 0; i < FILTERS; i++) {
    g_autofree char *name = g_strdup_printf ("filter%u", i);
    rig_spend (rig, name, GTOP_CPU, 10 + i);
  }
  return rig;
}

static gboolean write_recording (const char *path, guint seconds, guint hang_at) {
  g_autoptr (Rig) rig = build ();
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  g_autoptr (GtopRecorder) recorder = gtop_recorder_new ();
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  FILE *file = fopen (path, "wbx");
  for (guint second = 0; file && second < seconds; second++) {
    /* One spike an hour, for plots to keep. */
    rig_spend (rig, "filter12", GTOP_WAIT, second % 3600 == 1800 ? 700 : 0);
    gboolean hangs = hang_at && second >= hang_at && second < hang_at + 5;
    rig_spend (rig, "filter3", GTOP_WAIT, hangs ? 850 : 0);
    rig_rate (rig, hangs ? 0 : RATE);
    g_autoptr (GtopTick) tick = rig_tick (rig);
    tick->flags = second % 60 == 0 ? GTOP_TICK_CHECKPOINT : 0;
    if (!tick->flags)
      g_ptr_array_set_size (tick->entities, 0);
    GTOP_EACH (GtopSample, sample, tick->samples)
      if (sample->counters.proctime.count) {
        spread (&sample->counters.proctime, dice);
        gtop_histogram_merge (&sample->counters.latency, &sample->counters.proctime);
      }
    gtop_recorder_add (recorder, tick, g_byte_array_set_size (bytes, 0));
    (void) fwrite (bytes->data, 1, bytes->len, file);
  }
  return file && !ferror (file) && fclose (file) == 0;
}

int main (int argc, char **argv) {
  double hours = argc > 2 ? g_ascii_strtod (argv[2], NULL) : 24;
  guint hang_at = argc > 3 ? (guint) g_ascii_strtoull (argv[3], NULL, 10) : 0;
  if (argc < 2 || !write_recording (argv[1], (guint) (hours * 3600), hang_at)) {
    g_printerr ("usage: recordings FILE.gsttop [HOURS [SECOND]], where FILE is new and can be written\n");
    return 1;
  }
  for (const GtopFormat *format = gtop_formats; format->name; format++) {
    g_autofree char *report = NULL;
    int status;
    gint64 started = g_get_monotonic_time ();
    if (!g_spawn_sync (NULL, (char *[]){ GST_TOP, "-r", "-f", (char *) format->name, argv[1], NULL }, NULL, 0,
                       NULL, NULL, &report, NULL, &status, NULL) ||
        status)
      return 1;
    g_print ("%g hours reported as %s in %.3f s, %zu bytes\n", hours, format->name,
             (double) (g_get_monotonic_time () - started) / G_USEC_PER_SEC, strlen (report));
  }
  return 0;
}
