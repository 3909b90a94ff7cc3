/* A table keyed by bytes that lie in an input buffer. It is asked once or twice an event, where GHashTable
 * would need a terminated copy and three indirect calls. */
#pragma once

#include "record/base.h"

#include <string.h>

#define GTOP_HASH_FACTOR G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)
#define GTOP_EACH_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (byte))

/* Not terminated. Eight bytes past its end must be readable, as they are in a GtopInput. */
typedef struct {
  const char *at;
  gsize size;
} GtopWord;

typedef struct {
  guint64 hash;
  GtopWord key;
  gpointer value;
} GtopName;

/* All zeroes is an empty table. */
typedef struct {
  GtopName *slots;
  guint capacity, n; /* the first is a power of two */
} GtopNames;

/* The eight bytes at @at, the first lowest. */
static inline guint64 gtop_load64 (const char *at) {
  guint64 bytes;
  memcpy (&bytes, at, sizeof bytes);
  return GUINT64_FROM_LE (bytes);
}

/* The same with only the first @size, from 1 to 8. */
static inline guint64 gtop_load_bytes (const char *at, gsize size) {
  return gtop_load64 (at) & G_MAXUINT64 >> (64 - 8 * size);
}

/* Its lowest bit is the top bit of the first of @bytes that is zero. It is 0 if none is. */
static inline guint64 gtop_zero_bytes (guint64 bytes) {
  return (bytes - GTOP_EACH_BYTE (1)) & ~bytes & GTOP_EACH_BYTE (0x80);
}

static inline gboolean gtop_word_is_at (GtopWord word, const char *at) {
  gsize i = 0;
  for (; i + 8 < word.size; i += 8)
    if (gtop_load64 (word.at + i) != gtop_load64 (at + i))
      return FALSE;
  return i == word.size ||
         gtop_load_bytes (word.at + i, word.size - i) == gtop_load_bytes (at + i, word.size - i);
}

static inline guint64 gtop_word_hash (GtopWord word) {
  guint64 hash = word.size;
  for (gsize i = 0; i < word.size; i += 8) {
    hash = (hash ^ gtop_load_bytes (word.at + i, MIN (word.size - i, 8))) * GTOP_HASH_FACTOR;
    hash ^= hash >> 32;
  }
  return hash;
}

/* Returns: (nullable) */
static inline const GtopName *gtop_names_find (const GtopNames *self, GtopWord key) {
  guint64 hash = gtop_word_hash (key);
  for (guint i = (guint) (hash >> 40); self->slots; i++) {
    const GtopName *name = &self->slots[i & (self->capacity - 1)];
    if (!name->key.at)
      break;
    if (name->hash == hash && name->key.size == key.size && gtop_word_is_at (key, name->key.at))
      return name;
  }
  return NULL;
}

/* Copies @key, which is not in the table yet. @value may be NULL. A full table stays as it is. */
void gtop_names_add (GtopNames *self, GtopWord key, gpointer value);
void gtop_names_clear (GtopNames *self);

/* Returns: (transfer full): a terminated copy, after which eight bytes may be read. */
char *gtop_word_dup (GtopWord word);
