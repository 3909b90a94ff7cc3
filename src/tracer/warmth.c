#include "tracer/warmth.h"

#include "tracer/route.h"

#define CACHE_LINE 64U
#define WAKES_PER_LISTING 64
#define FIRST_LISTING 4 /* by then, the first buffers have made what the rest will use */
#define USUAL_FRAMES 3
#define FEW_SLOTS 16 /* a larger table is of a long stage, beside which a wake costs little */

/* Addresses are only ever prefetched, so it does no harm when one has been freed. */
static void add (GtopWarmth *self, gconstpointer start, gsize size) {
  gsize at = GPOINTER_TO_SIZE (start), end = at ? at + size : 0;
  for (at -= at % CACHE_LINE; at < end && self->n_lines < G_N_ELEMENTS (self->lines); at += CACHE_LINE)
    self->lines[self->n_lines++] = GSIZE_TO_POINTER (at);
}

static void add_tally (GtopWarmth *self, const GtopTally *tally) {
  GtopOctave *const *octave = &tally->octaves[tally->last_bucket / GTOP_OCTAVE_BUCKETS];
  if (!*octave)
    return;
  add (self, tally, 1);
  add (self, octave, 1);
  add (self, (*octave)->counts, sizeof (*octave)->counts);
}

static void add_cell (GtopWarmth *self, const GtopCell *cell) {
  if (!cell)
    return;
  add (self, cell, offsetof (GtopCell, proctime));
  add_tally (self, &cell->proctime);
  add_tally (self, &cell->latency);
}

static void add_transit (GtopWarmth *self, const GtopPort *port) {
  if (!port)
    return;
  add (self, &port->transit, 1);
  add (self, GTOP_ACQUIRE (port->transit), 4 * CACHE_LINE);
}

/* Follows the last buffer from the thread's owner, as far as the list has room. */
static void list_lines (GtopThread *thread) {
  GtopWarmth *self = &thread->warmth;
  const GtopCell *owner = thread->frames->cell;
  self->n_lines = 0;
  add (self, thread->slots, MIN (thread->slot_mask + 1, FEW_SLOTS) * sizeof *thread->slots);
  add (self, thread->frames, USUAL_FRAMES * sizeof *thread->frames);
  add (self, &owner->usual_off, 2 * CACHE_LINE);
  add (self, owner->node, 2 * CACHE_LINE);
  add_cell (self, owner);
  for (gsize i = 0; i <= thread->slot_mask; i++) {
    const GtopRoute *route = thread->slots[i].route;
    if (!route)
      continue;
    add (self, route, offsetof (GtopRoute, pulls));
    add_cell (self, route->callee);
    add_transit (self, route->caller == owner ? route->feeder : route->to_queue ? route->far : NULL);
  }
}

void gtop_thread_warm_up (GtopThread *self) {
  GtopWarmth *warmth = &self->warmth;
  for (guint i = 0; i < warmth->n_lines; i++)
    __builtin_prefetch (warmth->lines[i], 1);
  __builtin_prefetch (&self->flight.marks[self->flight.n_marks % GTOP_TAIL_SLICES], 1);
  __builtin_prefetch (&self->flight.notables[self->flight.n_notables % GTOP_NOTABLES], 1);
  if (++warmth->wakes % WAKES_PER_LISTING == FIRST_LISTING)
    list_lines (self);
}
