/* Memory that is handed out in pieces and freed all at once. All zeroes is an empty arena. */
#pragma once

#include "record/base.h"

typedef struct {
  gpointer *block; /* the latest, which begins with the address of the one before */
  gsize used, size;
} GtopArena;

/* Returns zeroed memory. */
gpointer gtop_arena_alloc (GtopArena *self, gsize size);
#define gtop_arena_new(self, Type, count) ((Type *) gtop_arena_alloc (self, sizeof (Type) * (count)))
void gtop_arena_clear (GtopArena *self);

/* A list that is read like any GPtrArray, but is the arena's: only gtop_arena_append may change it. */
static inline const GPtrArray *gtop_arena_list (GtopArena *self) {
  return gtop_arena_new (self, GPtrArray, 1);
}

void gtop_arena_append (GtopArena *self, const GPtrArray *list, gpointer item);
