/* The readers, fed from memory. */
#pragma once

#include "source/reader.h"

/* Shows a reader @step more bytes at a time, in a buffer that ends where an input's may. @path, which may be
 * NULL, is only a name to go by. Returns: (transfer full): the GtopTick, at most @max_ticks. */
GPtrArray *read_in_steps (const char *path, const char *bytes, gsize size, gsize step,
                          const GtopReadOptions *options, guint max_ticks, GError **error);

/* Returns: (transfer full) (nullable) */
static inline GtopTick *take_first_tick (GPtrArray *ticks) {
  return ticks->len ? g_ptr_array_steal_index (ticks, 0) : NULL;
}
