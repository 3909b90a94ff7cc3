/* A route is one thread's cache of everything that a push or pull through one pad needs, with its counts. */
#pragma once

#include "tracer/punctual.h"
#include "tracer/thread.h"

/* Libraries start their threads on the caps, or on one of the first buffers after them. */
#define GTOP_FRESH_BUFFERS 3

/* Reference-counted: the thread and the collector hold one each. */
struct GtopRoute {
  GstPad *peer;              /* as when it was made; matches no pad once it is retired */
  GtopCell *caller, *callee; /* NULL where that end is a ghost pad, which is transparent */
  guint64 buffers, bytes, media_ns, last_at, longest_gap;
  guint64 notable_gap;    /* never reached unless it leads to a sink */
  guint64 last_stay;      /* in the caller, of the last buffer that was followed */
  guint64 next_trace_at;  /* limits how many buffers have their latency followed */
  guint64 segment_offset; /* a timestamp minus this is its running time */
  guint8 activity;        /* GtopActivity of the callee */
  guint8 fresh;           /* buffers still to be treated as the first after caps or a segment */
  guint8 holds;           /* the caller has put out a buffer other than the one it was being handed */
  guint8 yields_sample, from_source, from_queue, to_queue, to_sink, follows_latency;
  GtopPort *feeder; /* owned; the caller's input that leads here, where there is just one */

  GtopPort *near, *far; /* owned; the pad's port and its peer's, which may be NULL */
  gboolean pulls;
  guint64 first_at;
  gint64
      withheld;  /* of @buffers, those that a probe dropped or still holds, less any that one sent this way */
  GtopPace pace; /* where it leads to a sink */

  /* The collector's. */
  guint64 reported_buffers, reported_bytes, reported_media, reported_delivered;
  guint64 withheld_bytes; /* an estimate, for the buffers reported as sent and not as delivered */
};

/* These two are called under the tracer's lock. */
void gtop_routes_init (GtopThread *thread);
void gtop_routes_clear (GtopThread *thread);

/* Now and then lets go of what has been destroyed. Only the routes and cells that frames hold are sure to
 * last. */
void gtop_routes_tidy (GtopThread *thread);
GtopRoute *gtop_route_make (GtopThread *thread, GstPad *pad);
void gtop_route_retire (GtopRoute *self);
gboolean gtop_route_is_retired (const GtopRoute *self);
void gtop_route_unref (gpointer self);
/* How many of the @sent buffers have reached the far end. */
guint64 gtop_route_delivered (const GtopRoute *self, guint64 sent);
/* How many buffers have passed @port, which is one of its ends. */
guint64 gtop_route_count (const GtopRoute *self, const GtopPort *port);

static inline GtopRouteSlot *gtop_route_slot (const GtopThread *thread, const GstPad *pad) {
  gsize at = (guint32) (GPOINTER_TO_SIZE (pad) >> 4) * 2654435761U >> 12;
  GtopRouteSlot *slot = &thread->slots[at & thread->slot_mask];
  while (G_UNLIKELY (slot->pad != pad) && slot->pad)
    slot = &thread->slots[++at & thread->slot_mask];
  return slot;
}

/* Returns: (transfer none) */
static inline GtopRoute *gtop_route_of (GtopThread *thread, GstPad *pad) {
  GtopRoute *route = gtop_route_slot (thread, pad)->route;
  if (G_LIKELY (route && GTOP_LOAD (route->peer) == GTOP_LOAD (pad->peer)))
    return route;
  return gtop_route_make (thread, pad);
}
