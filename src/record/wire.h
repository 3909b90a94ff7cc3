/* The numbers and texts that encoded records are made of. For src/record only. */
#pragma once

#include "record/base.h"

#include <string.h>

#define MAX_TEXT_BYTES 131072 /* seven of these and a full block stay under the record limit */

#define MAX_NUMBER_BYTES 10

/* Returns the end of what it wrote. */
static inline guint8 *write_number (guint8 *at, guint64 value) {
  for (; value >= 0x80; value >>= 7)
    *at++ = (guint8) (value | 0x80);
  *at++ = (guint8) value;
  return at;
}

static inline void put_number (GByteArray *out, guint64 value) {
  guint8 bytes[MAX_NUMBER_BYTES];
  g_byte_array_append (out, bytes, (guint) (write_number (bytes, value) - bytes));
}

static inline void put_text (GByteArray *out, const char *text) {
  gsize size = strnlen (text, MAX_TEXT_BYTES);
  put_number (out, size);
  g_byte_array_append (out, (const guint8 *) text, size);
}

/* Reading past the end sets @failed and yields zeroes, so callers check once. */
typedef struct {
  const guint8 *at, *end;
  gboolean failed;
} Cursor;

static inline guint64 get_number (Cursor *cursor) {
  if (G_LIKELY (cursor->at < cursor->end && *cursor->at < 0x80))
    return *cursor->at++;
  guint64 value = 0;
  for (guint shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
    guint8 byte = *cursor->at++;
    value |= (guint64) (byte & 0x7f) << shift;
    if (byte < 0x80)
      return value;
  }
  cursor->failed = TRUE;
  return 0;
}

static inline Cursor get_bytes (Cursor *cursor, guint64 size) {
  cursor->failed |= size > (guint64) (cursor->end - cursor->at);
  Cursor part = { cursor->at, cursor->failed ? cursor->at : cursor->at + size, cursor->failed };
  cursor->at = part.end;
  return part;
}

static inline gboolean has_more (const Cursor *cursor) {
  return cursor->at < cursor->end && !cursor->failed;
}

/* A text, cut to the limit. Returns: (transfer full) */
static inline char *get_name (Cursor *cursor) {
  Cursor text = get_bytes (cursor, get_number (cursor));
  return g_utf8_make_valid ((const char *) text.at, MIN (text.end - text.at, GTOP_MAX_NAME_BYTES));
}
