/* The hot path: two of these hooks run for every buffer at every pad. */
#include "tracer/hooks.h"

#include "tracer/last_probe.h"
#include "tracer/latency.h"
#include "tracer/stagger.h"
#include "tracer/warmth.h"

static GTOP_ALWAYS_INLINE void count (GtopRoute *route, guint64 now, guint buffers, guint64 bytes,
                                      GstClockTime duration) {
  guint64 gap = now - route->last_at;
  if (G_UNLIKELY (gap > GTOP_LOAD (route->longest_gap)) && route->last_at)
    GTOP_STORE (route->longest_gap, gap);
  GTOP_STORE (route->last_at, now);
  GTOP_ADD (route->bytes, bytes);
  GTOP_ADD (route->media_ns, GST_CLOCK_TIME_IS_VALID (duration) ? duration : 0);
  GTOP_PUBLISH (route->buffers, route->buffers + buffers);
}

/* Called when the element that pushes is not the one thought to be running. */
static void find_caller (GtopThread *thread, GtopCell *caller) {
  /* GStreamer skips the post hook of a pull that fails early and, before 1.24, of a query that a probe
   * answers. */
  while (thread->top->cell != caller &&
         (thread->top->kind == GTOP_FRAME_QUERY || thread->top->kind == GTOP_FRAME_PULL))
    gtop_thread_pop (thread);
  if (thread->top == thread->frames && !thread->has_task)
    gtop_thread_set_owner (thread, caller);
}

/* The loop of a source, an aggregator or an element that pulls yields a sample for each output. */
static void note_loop_output (GtopThread *thread, const GtopRoute *route, guint buffers) {
  GtopCell *cell = route->caller;
  thread->frames->activity = GTOP_DOING_LOOP;
  if (G_UNLIKELY (thread->frames->watched) && !route->fresh)
    gtop_thread_unwatch (thread);
  if (cell->node->role == GTOP_ROLE_SOURCE || cell->node->role == GTOP_ROLE_AGGREGATOR ||
      GTOP_LOAD (cell->node->loop_activity) == GTOP_DOING_WORK)
    gtop_tally_add (&cell->proctime, cell->work - cell->work_at_output, buffers);
  cell->work_at_output = cell->work;
}

/* Caps can say system memory of a buffer that is on a device. Mapping it would itself cause the copy. */
static void note_memory (GtopPort *port, GstBuffer *buffer) {
  const GstAllocator *allocator =
      gst_buffer_n_memory (buffer) > 0 ? gst_buffer_peek_memory (buffer, 0)->allocator : NULL;
  if (allocator && g_strcmp0 (allocator->mem_type, GTOP_ACQUIRE (port->memory)) != 0)
    GTOP_PUBLISH (port->memory, g_intern_string (allocator->mem_type));
}

static void prepare_fresh (GtopRoute *route, GstPad *pad, GstBuffer *first, guint buffers, guint64 now) {
  gtop_pace_restart (&route->pace, now, route->buffers);
  note_memory (route->near, first);
  if (route->buffers == buffers)
    GTOP_STORE (route->first_at, now);
  if (route->buffers == buffers && route->callee && route->callee->node &&
      route->callee->node->role == GTOP_ROLE_SINK)
    GTOP_STORE (gtop_tracer.startup_ended, TRUE);
  /* Sticky events can be sent with no hook, so the segment is read from the pad. */
  g_autoptr (GstEvent) event = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  const GstSegment *segment = NULL;
  if (event)
    gst_event_parse_segment (event, &segment);
  route->segment_offset =
      segment && segment->format == GST_FORMAT_TIME ? segment->start + segment->offset - segment->base : 0;
}

static void hand_over (GtopFrame *frame, const GtopRoute *route, guint buffers) {
  frame->cell = route->callee;
  frame->activity = route->activity;
  frame->work_at_entry = route->callee->work;
  frame->samples = route->yields_sample ? buffers : 0;
}

static void on_chain_pre (GObject *tracer, guint64 now, GstPad *pad, gpointer data) {
  GtopThread *thread = gtop_thread ();
  if (G_LIKELY (!thread || !thread->top->held))
    return;
  GtopFrame *frame = thread->top;
  GtopRoute *route = g_steal_pointer (&frame->held);
  guint buffers = (guint) frame->work_at_entry;
  gtop_thread_close_slice (thread, now);
  if (pad != GTOP_LOAD (route->peer)) /* a probe has linked the pad elsewhere */
    route = gtop_route_of (thread, (GstPad *) frame->pad);
  GTOP_ADD (route->withheld, -(gint64) buffers);
  if (route->callee)
    hand_over (frame, route, buffers);
  gtop_thread_resume (thread);
}

static GstPadProbeReturn on_last_probe (GstPad *pad, GstPadProbeInfo *info, gpointer unused) {
  if (gtop_thread () && gtop_thread ()->top->held)
    on_chain_pre (NULL, gtop_now (), GTOP_LOAD (GST_PAD_PEER (pad)), NULL);
  return GST_PAD_PROBE_OK;
}

static gboolean has_chain_hooks;

/* A source pad's probes run between the push hook and the chain hook, and are the sender's. */
static void enter_probes (GtopThread *thread, GtopRoute *route, GstPad *pad, guint buffers) {
  GtopFrame *frame = thread->top;
  gboolean on_pad = GTOP_LOAD (pad->num_probes) > 0;
  if (route->callee && !has_chain_hooks && !gtop_last_probe_keep (pad, route->near, on_last_probe))
    return;
  if (route->callee) {
    frame->held = route;
    frame->work_at_entry = buffers; /* kept here until the hand-over */
    GTOP_ADD (route->withheld, (gint64) buffers);
  }
  frame->cell = frame[-1].cell;
  frame->activity = GST_PAD_IS_BLOCKED (pad) ? GTOP_DOING_BLOCKED : GTOP_DOING_PROBE;
  frame->samples = 0;
  thread->probe_port = on_pad || !route->far ? route->near->id : route->far->id;
  gtop_thread_resume (thread);
}

static GTOP_ALWAYS_INLINE void push_pre (guint64 now, GstPad *pad, GstBuffer *first, guint buffers,
                                         guint64 bytes, GstClockTime duration) {
  GtopThread *thread = gtop_thread ();
  if (G_UNLIKELY (!thread) && !(thread = gtop_thread_begin (now)))
    return;
  gtop_thread_wake (thread, now);
  GtopRoute *route = gtop_route_of (thread, pad);
  if (G_UNLIKELY (route->caller != thread->cell) && route->caller)
    find_caller (thread, route->caller);
  gtop_thread_close_slice (thread, now);
  if (G_UNLIKELY (now - route->last_at >= route->notable_gap) && !route->fresh)
    gtop_pace_check (&route->pace, &thread->flight, route->callee->node, now, now - route->last_at,
                     route->buffers);
  count (route, now, buffers, bytes, duration);
  if (G_UNLIKELY (route->fresh))
    prepare_fresh (route, pad, first, buffers, now);

  GtopFrame *sender = thread->top;
  guint64 born = 0;
  if (G_UNLIKELY (sender->kind != GTOP_FRAME_BUFFER || sender->traced || route->holds)) {
    if (sender->kind == GTOP_FRAME_LOOP && route->caller)
      note_loop_output (thread, route, buffers);
    born = gtop_latency_depart (sender, route, first, now);
    if (G_UNLIKELY (GTOP_LOAD (gtop_stagger_mode)) && route->caller) {
      gtop_stagger (thread, route->caller, now);
      sender = thread->top; /* the stack may have moved */
      now = thread->slice_start;
    }
  }

  GtopFrame *frame;
  if (G_LIKELY (route->callee)) {
    frame = gtop_thread_enter (thread, pad, GTOP_FRAME_BUFFER, route->callee, route->activity);
    frame->samples = route->yields_sample ? buffers : 0;
  } else {
    frame = gtop_thread_enter (thread, pad, GTOP_FRAME_BUFFER, sender->cell, GTOP_DOING_WORK);
  }
  if (G_UNLIKELY (born || gtop_latency_is_due (route, now)))
    gtop_latency_arrive (frame, route, first, now, born);
  if (G_UNLIKELY (GTOP_LOAD (pad->num_probes) ||
                  (!route->callee && route->far && GTOP_LOAD (route->far->has_probes))))
    enter_probes (thread, route, pad, buffers);
  if (G_UNLIKELY (route->fresh)) {
    route->fresh--;
    gtop_thread_watch (thread);
  }
}

static void on_push_pre (GObject *tracer, guint64 now, GstPad *pad, GstBuffer *buffer) {
  push_pre (now, pad, buffer, 1, gst_buffer_get_size (buffer), GST_BUFFER_DURATION (buffer));
}

/* Adding up a list costs more than all the rest, and tees, ghost pads and most RTP elements hand on the one
 * they got. Its ends are measured again, in case it was changed on the way. */
static guint64 size_of_list (GtopThread *thread, GstPad *pad, GstBufferList *list, GstBuffer *first,
                             guint length) {
  GtopListSize *known = &thread->list_size;
  gsize ends = gst_buffer_get_size (first) + gst_buffer_get_size (gst_buffer_list_get (list, length - 1));
  if (known->list != list || known->length != length || known->ends != ends)
    *known = (GtopListSize){ list, pad, length, ends, gst_buffer_list_calculate_size (list) };
  return known->bytes;
}

static void on_push_list_pre (GObject *tracer, guint64 now, GstPad *pad, GstBufferList *list) {
  guint length = gst_buffer_list_length (list);
  GtopThread *thread = gtop_thread_begin (now);
  GstBuffer *first = thread && length > 0 ? gst_buffer_list_get (list, 0) : NULL;
  if (first)
    push_pre (now, pad, first, length, size_of_list (thread, pad, list, first, length), GST_CLOCK_TIME_NONE);
}

/* A loop that is told to stop sleeps without leaving its thread. */
static void note_loop_result (GtopThread *thread, GstFlowReturn result) {
  if (thread->top == thread->frames && thread->has_task && result <= GST_FLOW_FLUSHING) {
    thread->top->activity = GTOP_DOING_PAUSED;
    gtop_thread_resume (thread);
  }
}

static void on_push_post (GObject *tracer, guint64 now, GstPad *pad, GstFlowReturn result) {
  GtopThread *thread = gtop_thread ();
  if (G_UNLIKELY (!thread))
    return;
  const GtopFrame *frame = gtop_thread_leave (thread, pad, GTOP_FRAME_BUFFER, now);
  if (G_UNLIKELY (frame && frame->traced)) {
    gtop_latency_return (thread, frame, now);
    if (frame->traced == GTOP_TRACED_TO_SINK && GTOP_LOAD (gtop_stagger_mode))
      gtop_stagger (thread, frame->cell, now);
  }
  if (G_UNLIKELY (result != GST_FLOW_OK))
    note_loop_result (thread, result);
}

static void on_push_list_post (GObject *tracer, guint64 now, GstPad *pad, GstFlowReturn result) {
  GtopThread *thread = gtop_thread ();
  if (thread && thread->list_size.pad == pad)
    thread->list_size.list = NULL;
  on_push_post (tracer, now, pad, result);
}

static void on_pull_pre (GObject *tracer, guint64 now, GstPad *pad, guint64 offset, guint size) {
  GtopThread *thread = gtop_thread ();
  if (!thread && !(thread = gtop_thread_begin (now)))
    return;
  GtopRoute *route = gtop_route_of (thread, pad);
  if (route->caller && route->caller != thread->cell && thread->has_task)
    find_caller (thread, route->caller);
  if (route->caller && thread->top == thread->frames && thread->cell == route->caller) {
    GTOP_STORE (route->caller->node->loop_activity, GTOP_DOING_WORK);
    if (route->caller->node->role == GTOP_ROLE_SINK)
      note_loop_output (thread, route, 1);
  }
  gtop_thread_close_slice (thread, now);
  gtop_thread_enter (thread, pad, GTOP_FRAME_PULL, route->callee ? route->callee : thread->cell,
                     route->activity);
}

static void on_pull_post (GObject *tracer, guint64 now, GstPad *pad, GstBuffer *buffer,
                          GstFlowReturn result) {
  GtopThread *thread = gtop_thread ();
  const GtopFrame *frame = thread ? gtop_thread_leave (thread, pad, GTOP_FRAME_PULL, now) : NULL;
  if (!frame || !buffer || result != GST_FLOW_OK)
    return;
  guint64 work = frame->cell->work - frame->work_at_entry;
  GtopRoute *route = gtop_route_of (thread, pad);
  count (route, now, 1, gst_buffer_get_size (buffer), GST_CLOCK_TIME_NONE);
  if (route->callee)
    gtop_tally_add (&route->callee->proctime, work, 1);
}

/* Events and queries are rare, so they look their element up. Time in a ghost pad stays with the caller. */
static void enter_pad (GtopThread *thread, guint64 now, GstPad *key, GtopFrameKind kind, const GtopPort *port,
                       gboolean downstream, gboolean is_serialized) {
  GtopNode *node = gtop_real_node (port);
  gtop_routes_tidy (thread);
  gtop_thread_close_slice (thread, now);
  GtopCell *cell = !node           ? NULL
                   : is_serialized ? gtop_thread_cell (thread, node)
                                   : gtop_thread_visit (thread, node);
  GtopActivity activity = node && downstream ? node->input_activity : GTOP_DOING_WORK;
  GtopFrame *frame = gtop_thread_enter (thread, key, kind, cell ? cell : thread->cell,
                                        !node && GST_PAD_IS_BLOCKED (key) ? GTOP_DOING_BLOCKED : activity);
  frame->visited = node && !cell ? node->id : 0;
}

/* What an event tells about the pipeline, whichever thread sends it. */
static void read_event (GstPad *pad, GstPad *peer, GstEvent *event) {
  if (GST_EVENT_TYPE (event) == GST_EVENT_LATENCY) {
    GtopNode *node = gtop_real_node (gtop_port_of (pad));
    GstClockTime latency;
    gst_event_parse_latency (event, &latency);
    if (node && node->role == GTOP_ROLE_SINK)
      GTOP_STORE (node->latency_ms, (guint32) (latency / GST_MSECOND));
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP && peer) {
    GtopNode *node = gtop_real_node (gtop_port_of (peer));
    if (node)
      __atomic_add_fetch (&node->flushes, 1, __ATOMIC_RELAXED);
  }
}

static void on_event_pre (GObject *tracer, guint64 now, GstPad *pad, GstEvent *event) {
  if (gtop_is_forked ())
    return;
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
  GstEventType type = GST_EVENT_TYPE (event);
  read_event (pad, peer, event);
  GtopThread *thread = type == GST_EVENT_CAPS ? gtop_thread_begin (now) : gtop_thread ();
  if (!thread)
    return;
  GtopRoute *route = gtop_route_slot (thread, pad)->route;
  if (route && (type == GST_EVENT_CAPS || type == GST_EVENT_SEGMENT))
    route->fresh = MAX (route->fresh, type == GST_EVENT_CAPS ? GTOP_FRESH_BUFFERS : 1);
  if (route && type == GST_EVENT_GAP) /* a silence that is announced makes no frame late */
    gtop_pace_restart (&route->pace, now, route->buffers);
  GtopCell *sender = thread->top == thread->frames ? thread->cell : NULL;
  if (sender && thread->has_task && GST_PAD_IS_SRC (pad) && GST_EVENT_IS_SERIALIZED (event)) {
    gtop_thread_close_slice (thread, now);
    thread->top->activity = type == GST_EVENT_EOS ? GTOP_DOING_PAUSED : GTOP_DOING_LOOP;
  }
  enter_pad (thread, now, pad, GTOP_FRAME_EVENT, peer ? gtop_port_of (peer) : NULL, GST_PAD_IS_SRC (pad),
             GST_EVENT_IS_SERIALIZED (event));
  if (type == GST_EVENT_CAPS) {
    gtop_thread_watch (thread);
    if (sender)
      sender->work_at_output = sender->work; /* negotiation is no part of the next buffer */
  }
}

static void on_event_post (GObject *tracer, guint64 now, GstPad *pad, gboolean result) {
  if (gtop_thread ())
    gtop_thread_leave (gtop_thread (), pad, GTOP_FRAME_EVENT, now);
}

static void on_query_pre (GObject *tracer, guint64 now, GstPad *pad, GstQuery *query) {
  GtopThread *thread = gtop_thread ();
  if (!thread)
    return;
  if (thread->top->kind == GTOP_FRAME_QUERY && thread->top->pad == pad)
    gtop_thread_leave (thread, pad, GTOP_FRAME_QUERY, now); /* its post hook was skipped */
  enter_pad (thread, now, pad, GTOP_FRAME_QUERY, gtop_port_of (pad), GST_QUERY_IS_SERIALIZED (query),
             GST_QUERY_IS_SERIALIZED (query));
}

static void on_query_post (GObject *tracer, guint64 now, GstPad *pad, GstQuery *query, gboolean result) {
  if (gtop_thread ())
    gtop_thread_leave (gtop_thread (), pad, GTOP_FRAME_QUERY, now);
}

void gtop_flow_hooks_register (GstTracer *tracer) {
  gst_tracing_register_hook (tracer, "pad-push-pre", G_CALLBACK (on_push_pre));
  gst_tracing_register_hook (tracer, "pad-push-post", G_CALLBACK (on_push_post));
  gst_tracing_register_hook (tracer, "pad-push-list-pre", G_CALLBACK (on_push_list_pre));
  gst_tracing_register_hook (tracer, "pad-push-list-post", G_CALLBACK (on_push_list_post));
  gst_tracing_register_hook (tracer, "pad-pull-range-pre", G_CALLBACK (on_pull_pre));
  gst_tracing_register_hook (tracer, "pad-pull-range-post", G_CALLBACK (on_pull_post));
  gst_tracing_register_hook (tracer, "pad-push-event-pre", G_CALLBACK (on_event_pre));
  gst_tracing_register_hook (tracer, "pad-push-event-post", G_CALLBACK (on_event_post));
  gst_tracing_register_hook (tracer, "pad-query-pre", G_CALLBACK (on_query_pre));
  gst_tracing_register_hook (tracer, "pad-query-post", G_CALLBACK (on_query_post));

  /* A name that the running GStreamer does not know would subscribe to every hook. */
  has_chain_hooks = gtop_gst_release () >= 22;
  if (has_chain_hooks) {
    gst_tracing_register_hook (tracer, "pad-chain-pre", G_CALLBACK (on_chain_pre));
    gst_tracing_register_hook (tracer, "pad-chain-list-pre", G_CALLBACK (on_chain_pre));
  }
}
