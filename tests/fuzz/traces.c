/* The readers of other tracers' output. */
#include "source/shark/layout.h"
#include "support/reading.h"
#include "targets.h"

#include <string.h>

#define MAX_TICKS 300 /* the rest would only be slow */

static GPtrArray *read_ticks (const char *path, const char *bytes, gsize size, gsize step) {
  GtopReadOptions options = { .interval_ns = GTOP_SECOND, .keeps_events = TRUE, .is_summary = size % 2 };
  return read_in_steps (path, bytes, size, step, &options, MAX_TICKS, NULL);
}

/* Entities are numbered anew for each reading, so only their order can be compared. */
static void assert_alike (const GtopTick *a, const GtopTick *b) {
  g_assert_cmpuint (a->time_ns, ==, b->time_ns);
  g_assert_cmpuint (a->lost, ==, b->lost);
  g_assert_cmpuint (a->entities->len, ==, b->entities->len);
  g_assert_cmpuint (a->samples->len, ==, b->samples->len);
  for (guint i = 0; i < a->samples->len; i++) {
    const GtopSample *x = a->samples->pdata[i], *y = b->samples->pdata[i];
    for (GtopField field = 0; field < GTOP_N_FIELDS; field++)
      g_assert_cmpuint (gtop_count (&x->counters, field), ==, gtop_count (&y->counters, field));
  }
}

void fuzz_log (const char *bytes, gsize size) {
  g_autoptr (GString) log = g_string_append_len (g_string_new ("GST_TRACER\n"), bytes, (gssize) size);
  if (memmem (bytes, size, "\x89GTOP", 5)) /* a recording */
    return;
  g_autoptr (GPtrArray) whole = read_ticks (NULL, log->str, log->len, log->len);
  g_autoptr (GPtrArray) pieced = read_ticks (NULL, log->str, log->len, 16 + size % 61);
  g_assert_cmpuint (whole->len, ==, pieced->len);
  for (guint i = 0; i < whole->len; i++)
    assert_alike (whole->pdata[i], pieced->pdata[i]);
  fuzz_report_on (whole, FALSE);
}

void fuzz_datastream (const char *bytes, gsize size) {
  g_autoptr (GPtrArray) ticks = read_ticks (NULL, bytes, size, size % 3 ? size : 8 + size % 61);
  fuzz_report_on (ticks, FALSE);
}

/* The metadata, a zero, and the datastream that it describes. */
void fuzz_metadata (const char *bytes, gsize size) {
  gsize length = strlen (bytes), start = MIN (length + 1, size);
  const char *beside = fuzz_file ("metadata", bytes, length);
  g_autofree GtopSharkLayouts *layouts = g_new0 (GtopSharkLayouts, 1);
  gtop_shark_layouts_parse (layouts, bytes, size);
  g_ptr_array_unref (read_ticks (beside, bytes + start, size - start, size));
}
