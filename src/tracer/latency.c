#include "tracer/latency.h"

#define STAY_JUMP_NS (20 * GTOP_MS)
#define CACHE_LINE 64

/* What stays the same of a buffer across an element: its running time or, lacking one, the buffer itself. A
 * queue hands on the very buffer, which tells apart the packets of one frame. Never 0. */
static inline guint64 key_of (const GtopRoute *route, const GstBuffer *buffer, gboolean in_queue) {
  if (GST_BUFFER_PTS_IS_VALID (buffer) && !in_queue)
    return (GST_BUFFER_PTS (buffer) - route->segment_offset) << 1 | 1;
  return (GPOINTER_TO_SIZE (buffer) + GST_BUFFER_PTS (buffer) * 31 + GST_BUFFER_OFFSET (buffer) * 1021) << 1 |
         1;
}

static gboolean find_passage (GtopFrame *sender, const GtopRoute *route, guint64 key, GtopPassage *out) {
  gboolean is_senders = sender->traced && sender->passage.key == key && sender->cell == route->caller;
  if (!route->feeder || (is_senders && sender->traced == GTOP_TRACED_THROUGH))
    return FALSE;
  if (is_senders && sender->traced == GTOP_TRACED_IN_FRAME) {
    sender->traced = GTOP_TRACED_THROUGH;
    *out = sender->passage;
    return TRUE;
  }
  if (!gtop_transit_take (&route->feeder->transit, key, out))
    return FALSE;
  route->caller->passes = is_senders && out->entered == sender->passage.entered;
  return TRUE;
}

guint64 gtop_latency_depart (GtopFrame *sender, GtopRoute *route, const GstBuffer *buffer, guint64 now) {
  GtopCell *cell = route->caller;
  if (!cell)
    return sender->traced ? sender->passage.born : 0;
  cell->last_route = route;
  if (route->from_source ||
      (sender->kind == GTOP_FRAME_LOOP && GTOP_LOAD (cell->node->loop_activity) == GTOP_DOING_WORK))
    return gtop_latency_is_due (route, now) ? now : 0;
  guint64 key = key_of (route, buffer, route->from_queue);
  GtopPassage passage;
  route->holds |= sender->traced && sender->passage.key != key;
  if (!find_passage (sender, route, key,
                     &passage)) /* a tee's later branches, or the later packets of a frame */
    return sender->traced && sender->passage.key == key ? sender->passage.born : 0;
  guint64 stay = gtop_minus (now, passage.entered);
  gtop_tally_add (&cell->latency, stay, 1);
  if (G_UNLIKELY (stay > route->last_stay + STAY_JUMP_NS))
    GTOP_STORE (cell->stay_jumped_at, now);
  route->last_stay = stay;
  return passage.born;
}

/* At the rates where every buffer is followed, the caches go cold between frames. What the next hooks need
 * can be fetched while the element runs. */
static GTOP_ALWAYS_INLINE void prefetch_for (const GtopCell *cell) {
  for (gsize offset = 0; cell->last_route && offset < offsetof (GtopRoute, near) + CACHE_LINE;
       offset += CACHE_LINE)
    __builtin_prefetch ((const char *) cell->last_route + offset, 1);
  gtop_tally_prefetch (&cell->latency);
  gtop_tally_prefetch (&cell->proctime);
}

void gtop_latency_arrive (GtopFrame *frame, GtopRoute *route, const GstBuffer *buffer, guint64 now,
                          guint64 born) {
  frame->traced = route->to_sink ? GTOP_TRACED_TO_SINK : GTOP_TRACED;
  frame->passage = (GtopPassage){ key_of (route, buffer, route->to_queue), now, born };
  prefetch_for (frame->cell);
  if (route->follows_latency && frame->cell->passes)
    frame->traced = GTOP_TRACED_IN_FRAME;
  else if (route->follows_latency)
    gtop_transit_put (&route->far->transit, &frame->passage);
}

void gtop_latency_return (const GtopThread *thread, const GtopFrame *frame, guint64 now) {
  if (frame->traced == GTOP_TRACED_TO_SINK && frame->samples && frame->passage.born)
    gtop_tally_add (&frame->cell->latency, now - frame->passage.born, 1);
  const GtopRoute *route =
      frame->traced == GTOP_TRACED_IN_FRAME ? gtop_route_slot (thread, frame->pad)->route : NULL;
  if (route && route->follows_latency) { /* the element has kept the buffer after all */
    route->callee->passes = FALSE;
    gtop_transit_put (&route->far->transit, &frame->passage);
  }
}
