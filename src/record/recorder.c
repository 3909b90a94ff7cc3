#include "record/recorder.h"

#include "record/codec.h"

/* Totals come after this many bytes, and after so many times their own size. */
#define LEAST_SPACING_BYTES (128 * 1024)
#define SPACING_FACTOR 16

struct GtopRecorder {
  GtopTick *totals;
  guint64 bytes_until_totals;
  guint gone_to_keep;
};

GtopRecorder *gtop_recorder_new (void) {
  GtopRecorder *self = g_new (GtopRecorder, 1);
  *self = (GtopRecorder){ gtop_tick_new (), LEAST_SPACING_BYTES, 0 };
  return self;
}

void gtop_recorder_free (GtopRecorder *self) {
  gtop_tick_free (self->totals);
  g_free (self);
}

/* In batches, since the totals are built anew. */
static void forget_oldest_gone (GtopRecorder *self) {
  guint n_gone = 0;
  GTOP_EACH (GtopEntity, entity, self->totals->entities)
    n_gone += (entity->flags & GTOP_GONE) != 0;
  guint n_kept = gtop_gone_to_keep (&self->gone_to_keep, self->totals->entities->len - n_gone);
  if (n_gone <= n_kept + GTOP_MAX_GONE)
    return;
  g_autoptr (GtopTick) old = self->totals;
  GtopTick *kept = self->totals = gtop_tick_new ();
  kept->time_ns = old->time_ns;
  kept->duration_ns = old->duration_ns;
  kept->lost = old->lost;
  gtop_episodes_merge (kept->episodes, old->episodes, 0);
  GTOP_EACH (GtopEntity, entity, old->entities) {
    const GtopCounters *counters = gtop_tick_find (old, entity->id);
    guint32 heir = entity->id;
    if ((entity->flags & GTOP_GONE) && n_gone-- > n_kept) {
      heir = gtop_tick_find (kept, gtop_entity_heir (entity)) ? gtop_entity_heir (entity) : 0;
      gtop_counters_put (gtop_tick_counters (kept, GTOP_PROCESS_ID), GTOP_FORGOTTEN,
                         gtop_entity_is_missed (entity));
    } else {
      g_ptr_array_add (kept->entities, gtop_entity_ref (entity));
    }
    if (heir && counters)
      gtop_counters_merge (gtop_tick_counters (kept, heir), counters);
  }
}

guint gtop_recorder_add (GtopRecorder *self, const GtopTick *tick, GByteArray *out) {
  guint start = out->len;
  gtop_tick_encode (tick, out);
  gtop_tick_merge (self->totals, tick);
  if (tick->entities->len > 0)
    forget_oldest_gone (self);
  self->bytes_until_totals = gtop_minus (self->bytes_until_totals, out->len - start);
  if (self->bytes_until_totals > 0 || (tick->flags & GTOP_TICK_LAST))
    return 0;
  guint totals_start = out->len;
  self->totals->flags = GTOP_TICK_TOTALS | GTOP_TICK_CHECKPOINT | GTOP_TICK_EXTRA;
  gtop_tick_encode (self->totals, out);
  self->bytes_until_totals = MAX (LEAST_SPACING_BYTES, SPACING_FACTOR * (guint64) (out->len - totals_start));
  return totals_start;
}
