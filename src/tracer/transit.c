#include "tracer/transit.h"

#define FIRST_BITS 3
#define MOST_BITS 11 /* many times the 200 buffers of a default queue, or an encoder's look-ahead */
#define WAYS 4

struct GtopTransit {
  guint bits;
  GtopTransit *smaller; /* kept, since the other thread may still be reading it */
  GtopPassage slots[];
};

static GtopPassage *set_of (GtopTransit *self, guint64 key) {
  guint slot = (guint) (key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> (64 - self->bits));
  return &self->slots[slot & ~(WAYS - 1U)];
}

/* The slot that holds @key, else a free one, else the oldest. */
static GtopPassage *slot_for (GtopTransit *self, guint64 key) {
  GtopPassage *set = set_of (self, key), *best = set;
  for (GtopPassage *slot = set; slot < set + WAYS; slot++) {
    guint64 held = GTOP_LOAD (slot->key);
    if (held == key)
      return slot;
    if (GTOP_LOAD (best->key) && (!held || GTOP_LOAD (slot->entered) < GTOP_LOAD (best->entered)))
      best = slot;
  }
  return best;
}

static void fill (GtopPassage *slot, const GtopPassage *passage) {
  GTOP_STORE (slot->key, 0);
  GTOP_PUBLISH (slot->entered, passage->entered);
  GTOP_PUBLISH (slot->born, passage->born);
  GTOP_PUBLISH (slot->key, passage->key);
}

/* Returns the table that takes the place of @old, which is another thread's where several push on one pad. */
static GtopTransit *grow (GtopTransit **table, GtopTransit *old) {
  guint bits = old ? old->bits + 2 : FIRST_BITS;
  GtopTransit *self = g_malloc0 (sizeof *self + (sizeof (GtopPassage) << bits));
  self->bits = bits;
  self->smaller = old;
  for (guint i = 0; old && i < 1U << old->bits; i++) {
    GtopPassage passage = { GTOP_LOAD (old->slots[i].key), GTOP_LOAD (old->slots[i].entered),
                            GTOP_LOAD (old->slots[i].born) };
    if (passage.key)
      fill (slot_for (self, passage.key), &passage);
  }
  if (__atomic_compare_exchange_n (table, &old, self, FALSE, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return self;
  g_free (self);
  return old;
}

void gtop_transit_put (GtopTransit **table, const GtopPassage *passage) {
  GtopTransit *self = GTOP_ACQUIRE (*table);
  if (!self)
    self = grow (table, NULL);
  GtopPassage *slot = slot_for (self, passage->key);
  if (GTOP_LOAD (slot->key) == passage->key)
    return;
  while (GTOP_LOAD (slot->key) && self->bits < MOST_BITS)
    slot = slot_for (self = grow (table, self), passage->key);
  fill (slot, passage);
}

gboolean gtop_transit_take (GtopTransit **table, guint64 key, GtopPassage *out) {
  GtopTransit *self = GTOP_ACQUIRE (*table);
  if (!self)
    return FALSE;
  GtopPassage *set = set_of (self, key);
  for (GtopPassage *slot = set; slot < set + WAYS; slot++)
    if (GTOP_ACQUIRE (slot->key) == key) {
      *out = (GtopPassage){ key, GTOP_ACQUIRE (slot->entered), GTOP_ACQUIRE (slot->born) };
      return __atomic_compare_exchange_n (&slot->key, &key, 0, FALSE, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    }
  return FALSE;
}

void gtop_transit_free (GtopTransit *table) {
  while (table) {
    GtopTransit *smaller = table->smaller;
    g_free (table);
    table = smaller;
  }
}
