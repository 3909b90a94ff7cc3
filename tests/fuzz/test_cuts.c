/* Each kind of input, cut at every offset: what is whole before the cut is read, and nothing else. */
#include "record/codec.h"
#include "source/shark/layout.h"
#include "support/reading.h"

#include <string.h>

static const GtopReadOptions options = { .interval_ns = GTOP_SECOND, .keeps_events = TRUE };

static GString *load (const char *name) {
  g_autofree char *path = g_build_filename (SEEDS_DIR, name, NULL), *bytes = NULL;
  gsize size;
  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  return g_string_new_len (bytes, (gssize) size);
}

/* Returns how many times were read; damage is not expected. */
static guint64 count_times (const GString *bytes, gsize size) {
  g_autoptr (GPtrArray) ticks = read_in_steps (NULL, bytes->str, size, size, &options, G_MAXUINT, NULL);
  guint64 count = 0;
  GTOP_EACH (GtopTick, tick, ticks) {
    g_assert_cmpuint (tick->lost, ==, 0);
    GTOP_EACH (GtopSample, sample, tick->samples)
      count += sample->counters.proctime.count;
  }
  return count;
}

static void test_log (gconstpointer name) {
  g_autoptr (GString) log = load (name);
  guint64 whole = 0;
  gboolean is_in_proctime = FALSE;
  for (gsize size = 1; size <= log->len; size++) {
    is_in_proctime |= g_str_has_prefix (log->str + size, "proctime,");
    if (is_in_proctime && log->str[size - 1] == ';') {
      is_in_proctime = FALSE;
      whole++;
    }
    g_assert_cmpuint (count_times (log, size), ==, whole);
  }
  g_assert_cmpuint (whole, >=, 10);
}

/* The seed has every kind of event. A proctime is id 2, a stamp, one of these names and a time. */
static void test_datastream (void) {
  static const char *const names[] = { "a", "q", "avdec_h264-0", "inference" };
  g_autoptr (GString) stream = load ("datastream/0");
  guint64 whole = 0;
  for (gsize size = 1; size <= stream->len; size++) {
    for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
      gsize length = strlen (names[i]) + 1, event_size = 6 + length + 8;
      const char *event = stream->str + gtop_minus (size, event_size);
      whole += memcmp (event, "\2", 2) == 0 && memcmp (event + 6, names[i], length) == 0;
    }
    g_assert_cmpuint (count_times (stream, size), ==, whole);
  }
  g_assert_cmpuint (whole, ==, 10);
}

/* An event is declared once its closing brace is there, and then as in the whole text. */
static void test_metadata (void) {
  g_autoptr (GString) seed = load ("metadata/0");
  const char *text = seed->str, *events = strstr (text, "name = init");
  g_autofree GtopSharkLayouts *all = g_new0 (GtopSharkLayouts, 1);
  gtop_shark_layouts_parse (all, text, strlen (text));
  guint whole = 0;
  for (gsize size = 0; size <= strlen (text); size++) {
    g_autofree GtopSharkLayouts *some = g_new0 (GtopSharkLayouts, 1);
    gtop_shark_layouts_parse (some, text, size);
    whole += text + size > events && g_str_has_prefix (text + size - strlen ("}; }"), "}; }");
    for (guint id = 1; id < GTOP_SHARK_MAX_IDS; id++) {
      g_assert_cmpint (some->by_id[id].event, ==, id <= whole ? all->by_id[id].event : GTOP_SHARK_UNDECLARED);
      g_assert_true (id > whole || memcmp (some->by_id[id].run_bytes, all->by_id[id].run_bytes,
                                           sizeof all->by_id[id].run_bytes) == 0);
    }
  }
  g_assert_cmpuint (whole, ==, 8);
}

/* Each tick of these seeds is one block. */
static void test_recording (gconstpointer name) {
  g_autoptr (GString) file = load (name);
  g_autoptr (GPtrArray) all =
      read_in_steps (NULL, file->str, file->len, file->len, &options, G_MAXUINT, NULL);
  guint whole = 0;
  for (gsize size = 1; size <= file->len; size++) {
    whole += size == file->len || g_str_has_prefix (file->str + size, GTOP_BLOCK_MAGIC);
    g_autoptr (GPtrArray) some = read_in_steps (name, file->str, size, size, &options, G_MAXUINT, NULL);
    g_assert_cmpuint (some->len, ==, whole);
    for (guint i = 0; i < whole; i++) {
      const GtopTick *tick = some->pdata[i], *expected = all->pdata[i];
      g_assert_true (tick->time_ns == expected->time_ns && tick->lost == 0);
      g_assert_cmpuint (tick->samples->len, ==, expected->samples->len);
    }
  }
  g_assert_cmpuint (whole, >=, 2);
}

/* As when a stream is joined late: reading begins at the next checkpoint, which here is the totals. */
static void test_recording_without_its_start (void) {
  g_autoptr (GString) file = load ("blocks/limited");
  const char *end = file->str + file->len, *totals = file->str;
  for (guint64 time_ns; !gtop_block_begins_totals ((guint8 *) totals, (gsize) (end - totals), &time_ns);)
    totals = memmem (totals + 1, (gsize) (end - totals - 1), GTOP_BLOCK_MAGIC, GTOP_BLOCK_MAGIC_BYTES);
  for (const char *at = file->str + 1; at < end; at++) {
    g_autoptr (GPtrArray) ticks =
        read_in_steps ("a.gsttop", at, (gsize) (end - at), file->len, &options, G_MAXUINT, NULL);
    guint64 duration_ns = 0;
    GTOP_EACH (GtopTick, tick, ticks)
      duration_ns += tick->duration_ns;
    g_assert_cmpuint (duration_ns, ==, at <= totals ? 5 * GTOP_SECOND : 0);
  }
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/cuts/log", "log/0", test_log);
  g_test_add_data_func ("/cuts/coloured-log", "log/1", test_log);
  g_test_add_func ("/cuts/datastream", test_datastream);
  g_test_add_func ("/cuts/metadata", test_metadata);
  g_test_add_data_func ("/cuts/recording-with-spans", "blocks/spans.gsttop", test_recording);
  g_test_add_data_func ("/cuts/recording-with-a-late-frame", "blocks/late-frame.gsttop", test_recording);
  g_test_add_func ("/cuts/recording-without-its-start", test_recording_without_its_start);
  return g_test_run ();
}
