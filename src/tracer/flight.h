/* The flight recorder: each thread's latest slices, in rings that it alone writes and the collector
 * copies. */
#pragma once

#include "tracer/objects.h"

#define GTOP_NOTABLE_NS GTOP_MS
#define GTOP_NOTABLES 256U
#define GTOP_ALARMS 16U
#define GTOP_SHARE_STEPS 63U

/* Any slice. It ends where the next begins. */
typedef struct {
  guint64 start;
  guint32 element;
  /* From the lowest bit: 3 of activity; 6 each for its shares off the CPU and runnable, in GTOP_SHARE_STEPS;
   * and its frame's offset in the stack, in bytes, which saves the hook a division. */
  guint32 packed;
} GtopMark;

#define GTOP_MARK_OFF_SHIFT 3
#define GTOP_MARK_RUNNABLE_SHIFT 9
#define GTOP_MARK_STACK_SHIFT 15

static inline GtopActivity gtop_mark_activity (GtopMark mark) {
  return mark.packed % GTOP_N_ACTIVITIES;
}

/* A slice of GTOP_NOTABLE_NS or more. These outlast the marks on a thread that makes millions a second. */
typedef struct {
  GtopMark mark;
  guint64 length, off, runnable;
  guint64 usual_off; /* in its element's notable slices before it */
} GtopNotable;

/* A frame that was late at a sink, or dropped by it. */
typedef struct {
  guint64 at, late;
  guint64 gap, usual_gap; /* 0 for a frame that was only dropped */
  guint64 dropped, last_at;
  guint32 sink;
  guint32 is_settled; /* the stream's pace has been known for a while */
} GtopAlarm;

/* Each count is of all that were ever written, and is published after them. */
typedef struct {
  gsize n_marks, n_notables, n_alarms;
  guint64 runnable, runnable_at; /* the last reading of the kernel's total, and when */
  double runnable_rate;          /* between the last two ordinary readings */
  guint64 offered, offered_at;   /* the collector's last reading */
  gsize n_judged;                /* the collector's */
  GtopAlarm alarms[GTOP_ALARMS];
  GtopNotable notables[GTOP_NOTABLES];
  GtopMark marks[GTOP_TAIL_SLICES];
} GtopFlight;

static inline void gtop_flight_mark (GtopFlight *self, GtopMark mark) {
  gsize count = self->n_marks;
  GtopMark *slot = &self->marks[count % GTOP_TAIL_SLICES];
  /* Each is published: whoever sees one must also see the count that says the slot is being used again. */
  GTOP_PUBLISH (slot->start, mark.start);
  GTOP_PUBLISH (slot->element, mark.element);
  GTOP_PUBLISH (slot->packed, mark.packed);
  GTOP_PUBLISH (self->n_marks, count + 1);
}

/* For a slice of the calling thread, @tid, whose CPU time was read. *@usual_off belongs to its element. */
void gtop_flight_mark_long (GtopFlight *self, int tid, GtopMark mark, guint64 length, guint64 off,
                            guint64 *usual_off);

/* For the collector: its reading of the thread's runnable time spares the thread one of its own. */
void gtop_flight_offer_runnable (GtopFlight *self, guint64 total, guint64 now);

/* Writes the next of a ring of @capacity items, each a whole number of 32-bit words. */
void gtop_ring_put (gpointer ring, gsize *count, guint capacity, guint item_size, gconstpointer item);
/* Copies one that its thread may be writing to. */
void gtop_ring_read (gconstpointer slot, guint item_size, gpointer item);
/* Returns: (transfer full): the items that were not overwritten meanwhile, oldest first. */
GArray *gtop_ring_copy (gconstpointer ring, const gsize *count, guint capacity, guint item_size,
                        gboolean is_still);
#define GTOP_RING_PUT(ring, count, item)                                                                     \
  gtop_ring_put (ring, &(count), G_N_ELEMENTS (ring), sizeof *(ring), item)
#define GTOP_RING_COPY(ring, count, is_still)                                                                \
  gtop_ring_copy (ring, &(count), G_N_ELEMENTS (ring), sizeof *(ring), is_still)
