#include "tracer/route.h"

#define FIRST_SLOTS 16

static char retired_mark;
#define RETIRED ((GstPad *) &retired_mark)

void gtop_route_retire (GtopRoute *self) {
  GTOP_PUBLISH (self->peer, RETIRED);
}

gboolean gtop_route_is_retired (const GtopRoute *self) {
  return GTOP_ACQUIRE (self->peer) == RETIRED;
}

guint64 gtop_route_delivered (const GtopRoute *self, guint64 sent) {
  gint64 delivered = (gint64) sent - GTOP_LOAD (self->withheld);
  return (guint64) MAX (delivered, 0);
}

guint64 gtop_route_count (const GtopRoute *self, const GtopPort *port) {
  guint64 sent = GTOP_ACQUIRE (self->buffers);
  return port == self->far ? gtop_route_delivered (self, sent) : sent;
}

static void route_finalize (gpointer data) {
  GtopRoute *self = data;
  g_clear_pointer (&self->near, gtop_port_unref);
  g_clear_pointer (&self->far, gtop_port_unref);
  g_clear_pointer (&self->feeder, gtop_port_unref);
}

void gtop_route_unref (gpointer self) {
  g_atomic_rc_box_release_full (self, route_finalize);
}

void gtop_routes_init (GtopThread *thread) {
  thread->slots = g_new0 (GtopRouteSlot, FIRST_SLOTS);
  thread->slot_mask = FIRST_SLOTS - 1;
}

void gtop_routes_clear (GtopThread *thread) {
  for (gsize i = 0; i <= thread->slot_mask; i++)
    if (thread->slots[i].route) {
      gtop_route_retire (thread->slots[i].route);
      gtop_route_unref (thread->slots[i].route);
    }
  g_free (thread->slots);
}

static gboolean cell_is_unused (gpointer node, gpointer cell, gpointer in_use) {
  return GTOP_LOAD (((GtopCell *) cell)->retired) && !g_hash_table_contains (in_use, cell);
}

/* Lets go of the routes and cells of what has been destroyed, and leaves the table a quarter full at most. */
static void rebuild (GtopThread *thread) {
  g_autoptr (GHashTable) in_use = g_hash_table_new (NULL, NULL);
  for (const GtopFrame *frame = thread->frames; frame <= thread->top; frame++) {
    g_hash_table_add (in_use, frame->cell);
    g_hash_table_add (in_use, frame->held);
    g_hash_table_add (in_use, frame->watched ? frame->plugged : NULL);
  }
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (GtopRouteSlot));
  for (GtopRouteSlot *slot = thread->slots; slot <= thread->slots + thread->slot_mask; slot++) {
    if (!slot->route)
      continue;
    if (gtop_route_is_retired (slot->route) && !g_hash_table_contains (in_use, slot->route)) {
      gtop_route_unref (slot->route);
      continue;
    }
    g_array_append_val (kept, *slot);
    g_hash_table_add (in_use, slot->route->caller);
    g_hash_table_add (in_use, slot->route->callee);
  }
  g_hash_table_foreach_remove (thread->cell_of, cell_is_unused, in_use);
  thread->kept_cells = g_hash_table_size (thread->cell_of);

  gsize size = FIRST_SLOTS;
  while (size < 4 * (gsize) kept->len)
    size *= 2;
  g_free (thread->slots);
  thread->slots = g_new0 (GtopRouteSlot, size);
  thread->slot_mask = size - 1;
  thread->used_slots = kept->len;
  for (guint i = 0; i < kept->len; i++) {
    const GtopRouteSlot *slot = &g_array_index (kept, GtopRouteSlot, i);
    *gtop_route_slot (thread, slot->pad) = *slot;
  }
}

void gtop_routes_tidy (GtopThread *thread) {
  if (thread->used_slots * 2 >= thread->slot_mask ||
      g_hash_table_size (thread->cell_of) > 2 * thread->kept_cells + FIRST_SLOTS)
    rebuild (thread);
}

/* Returns: (transfer full) (nullable) */
static GtopPort *find_feeder (GstPad *output, const GtopPort *port) {
  g_autoptr (GstElement) element = gst_pad_get_parent_element (output);
  g_autoptr (GstPad) input = NULL;
  if (element && port->lane) {
    g_autofree char *name = g_strdup_printf ("sink_%u", port->lane - 1);
    input = gst_element_get_static_pad (element, name);
  } else if (element) {
    GST_OBJECT_LOCK (element);
    input = element->numsinkpads == 1 ? gst_object_ref (element->sinkpads->data) : NULL;
    GST_OBJECT_UNLOCK (element);
  }
  return input ? g_atomic_rc_box_acquire (gtop_port_of (input)) : NULL;
}

static void describe_callee (GtopRoute *self, const GtopNode *node) {
  if (self->pulls) {
    gboolean waits_for_input =
        node->role == GTOP_ROLE_QUEUE ||
        (node->role == GTOP_ROLE_SOURCE && GTOP_LOAD (node->loop_activity) != GTOP_DOING_WORK);
    self->activity = waits_for_input ? GTOP_DOING_STARVED : GTOP_DOING_WORK;
    return;
  }
  self->activity = node->input_activity;
  self->yields_sample = node->role != GTOP_ROLE_AGGREGATOR;
  self->to_queue = node->role == GTOP_ROLE_QUEUE;
  self->to_sink = node->role == GTOP_ROLE_SINK;
  self->follows_latency = !self->to_sink;
  if (self->to_sink)
    self->notable_gap = GTOP_NOTABLE_NS;
}

static GtopRoute *route_new (GtopThread *thread, GstPad *pad, GstPad *peer) {
  GtopRoute *self = g_atomic_rc_box_new0 (GtopRoute);
  self->peer = peer;
  self->fresh = GTOP_FRESH_BUFFERS;
  self->notable_gap = G_MAXUINT64;
  self->pulls = GST_PAD_IS_SINK (pad);
  self->near = g_atomic_rc_box_acquire (gtop_port_of (pad));
  self->far = peer ? g_atomic_rc_box_acquire (gtop_port_of (peer)) : NULL;
  if (gtop_real_node (self->near)) {
    GtopNode *node = self->near->node;
    self->caller = gtop_thread_cell (thread, node);
    self->from_source = node->role == GTOP_ROLE_SOURCE;
    self->from_queue = node->role == GTOP_ROLE_QUEUE;
    self->feeder = self->pulls ? NULL : find_feeder (pad, self->near);
  }
  if (gtop_real_node (self->far)) {
    self->callee = gtop_thread_cell (thread, self->far->node);
    describe_callee (self, self->far->node);
  } else if (peer && !self->far->is_proxy) {
    self->callee = &thread->nowhere;
  }
  return self;
}

GtopRoute *gtop_route_make (GtopThread *thread, GstPad *pad) {
  gtop_routes_tidy (thread);
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
  GtopRoute *self = route_new (thread, pad, peer);
  GtopRouteSlot *slot = gtop_route_slot (thread, pad);
  gboolean was_relinked = slot->route != NULL;
  if (was_relinked) {
    for (GtopFrame *frame = thread->frames; frame <= thread->top; frame++)
      if (frame->held == slot->route)
        frame->held = NULL;
    gtop_route_retire (slot->route);
    gtop_route_unref (slot->route);
  } else {
    thread->used_slots++;
  }
  *slot = (GtopRouteSlot){ pad, self };

  GTOP_LOCKED;
  gtop_tracer.debris += was_relinked;
  g_ptr_array_add (thread->routes, g_atomic_rc_box_acquire (self));
  GtopPort *ends[] = { self->near, self->far };
  for (guint i = 0; i < G_N_ELEMENTS (ends) && ends[i]; i++) {
    ends[i]->routes = g_slist_prepend (ends[i]->routes, self);
    GTOP_STORE (ends[i]->thread_id, thread->id);
  }
  return self;
}
