/* Writes a made-up recording, with a tick a second, for the benchmarks and the tests.
 *
 *   build/bench/recordings FILE.gsttop [HOURS [SECOND]]
 *
 * A live chain of 30 elements, with a spike each hour. With a SECOND, an element hangs then for 5 s.
 *
 *   build/bench/recordings --shape FILE.gsttop HOURS
 *
 * The pipeline on standard input: a line of chains as for rig_new, then "MEMBER BIN" for whatever is in a
 * bin.
 */
#include "record/recorder.h"
#include "support/rig.h"

#include <stdio.h>

#define FILTERS 26
#define RATE 30
/* Of each second, for an element of a shape: one that limits it, and any other. */
#define LIMIT_MS 700
#define MOST_MS 8

typedef struct {
  Rig *rig;
  GRand *dice;
  GtopTick *usual; /* nullable: for a shape, what each tick is a variation on */
  guint hang_at;
} Maker;

/* The rig gives every buffer the same time; real ones differ, and fill more of a histogram. */
static void spread (GtopHistogram *histogram, GRand *dice) {
  static GtopTally tally;
  double mean = gtop_histogram_mean (histogram);
  for (guint i = 0; i < RATE; i++)
    gtop_tally_add (&tally, (guint64) (mean * g_rand_double_range (dice, 0.7, 1.3)), 1);
  gtop_histogram_clear (histogram);
  gtop_tally_drain (&tally, histogram);
}

static void build_chain (Maker *self) {
  g_autoptr (GString) chain = g_string_new ("src");
  for (guint i = 0; i < FILTERS; i++)
    g_string_append_printf (chain, " ! filter%u%s", i, i == 8 ? " ! q1" : i == 17 ? " ! q2" : "");
  self->rig = rig_new (g_string_append (chain, " ! sink")->str);
  rig_entity (self->rig, "src")->flags |= GTOP_LIVE;
  for (guint i = 0; i < FILTERS; i++) {
    g_autofree char *name = g_strdup_printf ("filter%u", i);
    rig_spend (self->rig, name, GTOP_CPU, 10 + i);
  }
}

static void build_shape (Maker *self, const char *description) {
  g_auto (GStrv) lines = g_strsplit (description, "\n", -1);
  g_auto (GStrv) words = g_strsplit (lines[0], " ", -1);
  self->rig = rig_new (lines[0]);
  rig_rate (self->rig, RATE);
  guint n_sources = 0;
  gboolean needs_limit =
      FALSE; /* every other source is not live, and is held back by the first filter after it */
  for (char **word = words; *word; word++)
    if (g_str_has_prefix (*word, "src")) {
      needs_limit = n_sources++ % 2 == 0;
      rig_entity (self->rig, *word)->flags |= needs_limit ? 0 : GTOP_LIVE;
    } else if (g_str_has_prefix (*word, "q")) {
      rig_level (self->rig, *word, 2, g_rand_int_range (self->dice, 0, 100));
    } else if (g_str_has_prefix (*word, "f")) {
      double ms = needs_limit ? LIMIT_MS : MOST_MS * pow (10, g_rand_double_range (self->dice, -3, 0));
      rig_spend (self->rig, *word, g_rand_boolean (self->dice) ? GTOP_CPU : GTOP_WAIT, ms);
      needs_limit = FALSE;
    }
  for (char **line = lines + 1; *line; line++) {
    g_auto (GStrv) pair = g_strsplit (*line, " ", 2);
    rig_nest (self->rig, pair[0], pair[1]);
  }
  self->usual = rig_tick (self->rig);
}

static GtopTick *tick_at (const Maker *self, guint second) {
  if (self->usual) {
    GtopTick *tick = gtop_tick_new ();
    gtop_tick_merge (tick, self->usual);
    tick->time_ns += second * GTOP_SECOND;
    return tick;
  }
  gboolean hangs = self->hang_at && second >= self->hang_at && second < self->hang_at + 5;
  rig_spend (self->rig, "filter12", GTOP_WAIT, second % 3600 == 1800 ? 700 : 0);
  rig_spend (self->rig, "filter3", GTOP_WAIT, hangs ? 850 : 0);
  rig_rate (self->rig, hangs ? 0 : RATE);
  return rig_tick (self->rig);
}

static gboolean write_recording (const Maker *self, const char *path, guint seconds) {
  g_autoptr (GtopRecorder) recorder = gtop_recorder_new ();
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  FILE *file = fopen (path, "wbx");
  for (guint second = 0; file && second < seconds; second++) {
    g_autoptr (GtopTick) tick = tick_at (self, second);
    tick->flags = second % 60 == 0 ? GTOP_TICK_CHECKPOINT : 0;
    if (!tick->flags)
      g_ptr_array_set_size (tick->entities, 0);
    GTOP_EACH (GtopSample, sample, tick->samples)
      if (sample->counters.proctime.count) {
        spread (&sample->counters.proctime, self->dice);
        gtop_histogram_merge (&sample->counters.latency, &sample->counters.proctime);
      }
    gtop_recorder_add (recorder, tick, g_byte_array_set_size (bytes, 0));
    (void) fwrite (bytes->data, 1, bytes->len, file);
  }
  return file && !ferror (file) && fclose (file) == 0;
}

int main (int argc, char **argv) {
  gboolean has_shape = g_strcmp0 (argv[1], "--shape") == 0;
  argc -= has_shape;
  argv += has_shape;
  double hours = argc > 2 ? g_ascii_strtod (argv[2], NULL) : 24;
  Maker maker = { .dice = g_rand_new_with_seed (1),
                  .hang_at = argc > 3 ? (guint) g_ascii_strtoull (argv[3], NULL, 10) : 0 };
  g_autofree char *shape = NULL;
  if (!has_shape)
    build_chain (&maker);
  else if (g_file_get_contents ("/dev/stdin", &shape, NULL, NULL) && *shape)
    build_shape (&maker, shape);
  gboolean is_written =
      argc > 1 && maker.rig && write_recording (&maker, argv[1], (guint) nearbyint (hours * 3600));
  if (!is_written)
    g_printerr (
        "usage: recordings [--shape] FILE.gsttop [HOURS [SECOND]], where FILE is new and can be written\n");
  g_clear_pointer (&maker.usual, gtop_tick_free);
  g_clear_pointer (&maker.rig, rig_free);
  g_rand_free (maker.dice);
  return !is_written;
}
