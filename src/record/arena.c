#include "record/arena.h"

#include <string.h>

#define ALIGNMENT 8
/* Well under the size from which malloc maps fresh pages, which would be faulted in at every tick. */
#define BLOCK_BYTES 32768
#define FIRST_BLOCK_BYTES 8192

gpointer gtop_arena_alloc (GtopArena *self, gsize size) {
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!self->block || size > self->size - self->used) {
    self->size = MAX (ALIGNMENT + size, self->block ? BLOCK_BYTES : FIRST_BLOCK_BYTES);
    self->used = ALIGNMENT;
    gpointer *block = g_malloc (self->size);
    *block = self->block;
    self->block = block;
  }
  self->used += size;
  return memset ((char *) self->block + self->used - size, 0, size);
}

void gtop_arena_clear (GtopArena *self) {
  for (gpointer *block = self->block, *before; block; block = before) {
    before = *block;
    g_free (block);
  }
  *self = (GtopArena){ 0 };
}

void gtop_arena_append (GtopArena *self, const GPtrArray *list, gpointer item) {
  GPtrArray *own = (GPtrArray *) list;
  /* Its room is the next power of two. */
  if ((own->len & (own->len - 1)) == 0) {
    gpointer *items = gtop_arena_new (self, gpointer, MAX (2 * (gsize) own->len, 1));
    if (own->len > 0)
      memcpy (items, own->pdata, own->len * sizeof *items);
    own->pdata = items;
  }
  own->pdata[own->len++] = item;
}
