#include "tracer/flight.h"

/* The kernel's count of runnable time takes microseconds to read. So it is read after a slice that was off
 * the CPU unusually long, and otherwise only often enough to know what it stood at before such a slice. */
#define UNUSUAL_OFF_NS (10 * GTOP_MS)
#define READING_INTERVAL_NS (250 * GTOP_MS)
/* While it is runnable for less than the next share of its time. Longer than the usual tick. */
#define CALM_INTERVAL_NS (1250 * GTOP_MS)
#define CALM_RATE 0.02

G_STATIC_ASSERT (GTOP_N_ACTIVITIES == 1 << GTOP_MARK_OFF_SHIFT);

typedef guint32 __attribute__ ((may_alias)) Word;

void gtop_ring_put (gpointer ring, gsize *count, guint capacity, guint item_size, gconstpointer item) {
  gsize words = item_size / sizeof (Word);
  Word *slot = (Word *) ring + *count % capacity * words;
  for (gsize i = 0; i < words; i++)
    GTOP_PUBLISH (slot[i], ((const Word *) item)[i]);
  GTOP_PUBLISH (*count, *count + 1);
}

void gtop_ring_read (gconstpointer slot, guint item_size, gpointer item) {
  for (gsize i = 0; i < item_size / sizeof (Word); i++)
    ((Word *) item)[i] = GTOP_ACQUIRE (((const Word *) slot)[i]);
}

GArray *gtop_ring_copy (gconstpointer ring, const gsize *count, guint capacity, guint item_size,
                        gboolean is_still) {
  gsize before = GTOP_ACQUIRE (*count), n = MIN (before, capacity);
  GArray *copy = g_array_set_size (g_array_new (FALSE, FALSE, item_size), n);
  for (gsize i = 0; i < n; i++)
    gtop_ring_read ((const char *) ring + (before - n + i) % capacity * item_size, item_size,
                    copy->data + i * item_size);
  gsize written = GTOP_LOAD (*count) - before + !is_still; /* one more may be half written */
  gsize spoilt = MIN (n, gtop_minus (written, capacity - n));
  return spoilt ? g_array_remove_range (copy, 0, spoilt) : copy;
}

void gtop_flight_offer_runnable (GtopFlight *self, guint64 total, guint64 now) {
  GTOP_STORE (self->offered, total);
  GTOP_PUBLISH (self->offered_at, now);
}

static void note_usual (GtopFlight *self, guint64 total, guint64 at) {
  self->runnable_rate = (double) gtop_advance (&self->runnable, total) / (double) (at - self->runnable_at);
  self->runnable_at = at;
}

static void keep_up (GtopFlight *self, int tid, guint64 now) {
  guint64 offered_at = GTOP_ACQUIRE (self->offered_at), total = 0;
  if (offered_at > self->runnable_at + READING_INTERVAL_NS && offered_at <= now)
    note_usual (self, GTOP_LOAD (self->offered), offered_at);
  if (now <= self->runnable_at + (self->runnable_rate < CALM_RATE ? CALM_INTERVAL_NS : READING_INTERVAL_NS))
    return;
  gtop_proc_thread_runnable_ns (tid, &total);
  note_usual (self, total, now);
}

/* Of the runnable time since the last reading, the part that the slices before this one would not explain. */
static guint64 read_unusual (GtopFlight *self, int tid, guint64 start, guint64 end) {
  guint64 total = 0, usual = (guint64) (self->runnable_rate * (double) gtop_minus (start, self->runnable_at));
  self->runnable_at = end;
  gtop_proc_thread_runnable_ns (tid, &total);
  return gtop_minus (gtop_advance (&self->runnable, total), usual);
}

void gtop_flight_mark_long (GtopFlight *self, int tid, GtopMark mark, guint64 length, guint64 off,
                            guint64 *usual_off) {
  guint64 end = mark.start + length, runnable = 0;
  if (off > UNUSUAL_OFF_NS + *usual_off)
    runnable = read_unusual (self, tid, mark.start, end);
  else
    keep_up (self, tid, end);
  runnable = MIN (runnable, off);
  if (off)
    mark.packed |= (guint32) ((off * GTOP_SHARE_STEPS + length / 2) / length) << GTOP_MARK_OFF_SHIFT;
  if (runnable)
    mark.packed |= (guint32) (runnable * GTOP_SHARE_STEPS / length) << GTOP_MARK_RUNNABLE_SHIFT;
  gtop_flight_mark (self, mark);
  if (length >= GTOP_NOTABLE_NS)
    GTOP_RING_PUT (self->notables, self->n_notables,
                   (&(GtopNotable){ mark, length, off, runnable, *usual_off }));
  /* It rises slowly, so that one stall does not hide the next. */
  if (length >= GTOP_NOTABLE_NS)
    *usual_off = off > *usual_off ? *usual_off + MIN ((off - *usual_off) / 2, 4 * GTOP_MS + *usual_off / 8)
                                  : *usual_off - (*usual_off - off) / 8;
}
