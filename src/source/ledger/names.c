#include "source/ledger/names.h"

#define MAX_NAMES (8 * GTOP_MAX_ELEMENTS)
#define MAX_KEY_BYTES 1024

char *gtop_word_dup (GtopWord word) {
  char *copy = g_malloc0 (word.size + 9);
  return word.size ? memcpy (copy, word.at, word.size) : copy;
}

static void place (GtopNames *self, GtopName name) {
  guint i = (guint) (name.hash >> 40);
  while (self->slots[i & (self->capacity - 1)].key.at)
    i++;
  self->slots[i & (self->capacity - 1)] = name;
}

static void grow (GtopNames *self) {
  g_autofree GtopName *old = self->slots;
  guint n_old = self->capacity;
  self->capacity = MAX (2 * n_old, 256);
  self->slots = g_new0 (GtopName, self->capacity);
  for (guint i = 0; i < n_old; i++)
    if (old[i].key.at)
      place (self, old[i]);
}

void gtop_names_add (GtopNames *self, GtopWord key, gpointer value) {
  if (self->n >= MAX_NAMES || key.size > MAX_KEY_BYTES)
    return;
  if (++self->n > self->capacity / 4)
    grow (self);
  place (self, (GtopName){ gtop_word_hash (key), { gtop_word_dup (key), key.size }, value });
}

void gtop_names_clear (GtopNames *self) {
  for (guint i = 0; i < self->capacity; i++)
    g_free ((char *) self->slots[i].key.at);
  g_free (self->slots);
  *self = (GtopNames){ 0 };
}
