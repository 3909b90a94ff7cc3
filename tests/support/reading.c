#include "reading.h"

#include "source/readers.h"

#include <string.h>

GPtrArray *read_in_steps (const char *path, const char *bytes, gsize size, gsize step,
                          const GtopReadOptions *options, guint max_ticks, GError **error) {
  g_autofree char *buffer = memcpy (g_malloc0 (size + GTOP_INPUT_SLACK), bytes, size);
  GtopInput input = { .path = (char *) path,
                      .name = "test",
                      .at = buffer,
                      .end = buffer + MIN (size, MAX (step, GTOP_SNIFF_BYTES)) };
  GPtrArray *ticks = g_ptr_array_new_with_free_func (gtop_tick_free);
  GtopReader *reader = size ? gtop_readers_open (&input, options, error) : NULL;
  if (!reader)
    return ticks;
  GError *failure = NULL;
  GtopTick *tick;
  while (!input.has_ended && !failure && ticks->len < max_ticks) {
    while (ticks->len < max_ticks && (tick = reader->next (reader, &failure)))
      g_ptr_array_add (ticks, tick);
    g_assert_true (input.at <= input.end);
    input.has_ended = input.end == buffer + size;
    input.end += MIN (step, (gsize) (buffer + size - input.end));
  }
  while (!failure && ticks->len < max_ticks && (tick = reader->next (reader, &failure)))
    g_ptr_array_add (ticks, tick);
  if (ticks->len < max_ticks && (tick = reader->flush (reader)))
    g_ptr_array_add (ticks, tick);
  g_autofree char *reason = ticks->len ? NULL : reader->explain (reader);
  g_assert_true (ticks->len || *reason);
  reader->free (reader);
  if (failure)
    g_propagate_error (error, failure);
  return ticks;
}
