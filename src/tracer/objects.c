#include "tracer/objects.h"

#include "tracer/app_sink.h"
#include "tracer/route.h"
#include "tracer/transit.h"

#include <string.h>

/* A getter may want a lock that the waiter holds. */
#define LOAN_PATIENCE_US (100 * G_TIME_SPAN_MILLISECOND)
#define LOAN_RETRY_US 50
#define LEAST_CLUTTER 2048

GtopTracerState gtop_tracer = { .clock_offset = G_MAXUINT64 };

static GQuark shadow_quark;
static char untracked_mark; /* its address stands in for the node of an element past the limit */

void gtop_objects_init (void) {
  shadow_quark = g_quark_from_static_string ("gst-top-shadow");
  gtop_tracer.ports = g_ptr_array_new ();
  gtop_tracer.threads = g_ptr_array_new ();
  GTOP_PUBLISH (gtop_tracer.nodes, g_ptr_array_new ()); /* any thread's span looks at it */
}

guint32 gtop_next_id (void) {
  static guint32 last = GTOP_PROCESS_ID;
  return __atomic_add_fetch (&last, 1, __ATOMIC_RELAXED);
}

GPtrArray *gtop_copy_list (const GPtrArray *list, GDestroyNotify unref) {
  GTOP_LOCKED;
  GPtrArray *copy = g_ptr_array_new_full (list->len, unref);
  GTOP_EACH (void, member, list)
    g_ptr_array_add (copy, g_atomic_rc_box_acquire (member));
  return copy;
}

static gboolean has_several_inputs (GstElement *element) {
  for (GList *l = gst_element_get_pad_template_list (element); l; l = l->next)
    if (GST_PAD_TEMPLATE_DIRECTION (l->data) == GST_PAD_SINK &&
        GST_PAD_TEMPLATE_PRESENCE (l->data) == GST_PAD_REQUEST)
      return TRUE;
  return element->numsinkpads > 1;
}

static gboolean can_have_pads (GstElement *element, GstPadDirection direction) {
  for (GList *l = gst_element_get_pad_template_list (element); l; l = l->next)
    if (GST_PAD_TEMPLATE_DIRECTION (l->data) == direction)
      return TRUE;
  return (direction == GST_PAD_SRC ? element->numsrcpads : element->numsinkpads) > 0;
}

static GtopRole role_of (GstElement *element, const GtopTraits *traits) {
  static const GtopFamily queues[] = { GTOP_PLAIN_QUEUE, GTOP_QUEUE2, GTOP_MULTI_QUEUE, GTOP_DOWNLOAD_BUFFER,
                                       GTOP_JITTER_BUFFER };
  if (GST_IS_BIN (element))
    return GTOP_ROLE_BIN;
  for (guint i = 0; i < G_N_ELEMENTS (queues); i++)
    if (gtop_is_a (traits, queues[i]))
      return GTOP_ROLE_QUEUE;
  if (!can_have_pads (element, GST_PAD_SINK))
    return GTOP_ROLE_SOURCE;
  if (!can_have_pads (element, GST_PAD_SRC))
    return GTOP_ROLE_SINK;
  if (gtop_is_a (traits, GTOP_AGGREGATOR))
    return GTOP_ROLE_AGGREGATOR;
  return has_several_inputs (element) ? GTOP_ROLE_MERGER : GTOP_ROLE_FILTER;
}

static GtopActivity input_activity_of (const GtopTraits *traits, GtopRole role) {
  if (role == GTOP_ROLE_QUEUE || role == GTOP_ROLE_AGGREGATOR || role == GTOP_ROLE_MERGER)
    return GTOP_DOING_BLOCKED;
  return gtop_is_a (traits, GTOP_AUDIO_SINK) ? GTOP_DOING_CLOCK : GTOP_DOING_WORK;
}

static void node_finalize (gpointer data) {
  GtopNode *self = data;
  g_weak_ref_clear (&self->element);
  g_clear_pointer (&self->description, gtop_entity_unref);
  gtop_counters_clear (&self->pending);
  g_free (self->gauge);
}

void gtop_node_unref (gpointer self) {
  g_atomic_rc_box_release_full (self, node_finalize);
}

static void element_finalized (gpointer data) {
  if (gtop_is_forked ())
    return;
  GTOP_LOCKED;
  if (data == &untracked_mark) {
    gtop_tracer.untracked--;
    return;
  }
  GTOP_STORE (((GtopNode *) data)->dead, TRUE);
  gtop_tracer.live_elements--;
  gtop_tracer.debris += 4;
  gtop_node_unref (data);
}

static GtopNode *node_new (GstElement *element) {
  GtopNode *self = g_atomic_rc_box_new0 (GtopNode);
  self->id = gtop_next_id ();
  self->traits = gtop_traits_of (element);
  self->role = role_of (element, self->traits);
  GstElementFactory *factory = gst_element_get_factory (element);
  self->plugin =
      factory ? g_intern_string (gst_plugin_feature_get_plugin_name (GST_PLUGIN_FEATURE (factory))) : NULL;
  self->input_activity = input_activity_of (self->traits, self->role);
  self->has_lanes = gtop_is_a (self->traits, GTOP_MULTI_QUEUE);
  self->has_level = self->has_lanes || gtop_is_a (self->traits, GTOP_APP_SINK) ||
                    (self->role != GTOP_ROLE_BIN && self->traits->specs[GTOP_PROP_LEVEL_BYTES]);
  self->loop_activity = self->role == GTOP_ROLE_SOURCE && !gtop_is_a (self->traits, GTOP_APP_SRC)
                            ? GTOP_DOING_WORK
                            : GTOP_DOING_STARVED;
  g_weak_ref_init (&self->element, element);
  if (gtop_tracer.may_wrap && gtop_is_a (self->traits, GTOP_APP_SINK))
    gtop_app_sink_watch (element);
  return self;
}

GtopNode *gtop_node_of (GstElement *element) {
  gpointer shadow = g_object_get_qdata (G_OBJECT (element), shadow_quark);
  if (!shadow) {
    GtopNode *made = node_new (element);
    GTOP_LOCKED;
    shadow = g_object_get_qdata (G_OBJECT (element), shadow_quark); /* another thread may have won */
    if (!shadow && gtop_tracer.live_elements >= GTOP_MAX_ELEMENTS) {
      gtop_tracer.untracked++;
      g_object_set_qdata_full (G_OBJECT (element), shadow_quark, shadow = &untracked_mark, element_finalized);
    } else if (!shadow) {
      gtop_tracer.live_elements++;
      g_ptr_array_add (gtop_tracer.nodes, g_atomic_rc_box_acquire (made));
      g_object_set_qdata_full (G_OBJECT (element), shadow_quark, shadow = g_atomic_rc_box_acquire (made),
                               element_finalized);
    }
    gtop_node_unref (made);
  }
  return shadow == &untracked_mark ? NULL : shadow;
}

static void port_finalize (gpointer data) {
  GtopPort *self = data;
  g_weak_ref_clear (&self->pad);
  g_clear_pointer (&self->node, gtop_node_unref);
  g_clear_pointer (&self->description, gtop_entity_unref);
  g_clear_pointer (&self->transit, gtop_transit_free);
  gtop_counters_clear (&self->pending);
}

void gtop_port_unref (gpointer self) {
  g_atomic_rc_box_release_full (self, port_finalize);
}

static void pad_finalized (gpointer data) {
  if (gtop_is_forked ())
    return;
  GtopPort *self = data;
  GTOP_LOCKED;
  self->dead = TRUE;
  gtop_tracer.debris++;
  for (GSList *l = self->routes; l; l = l->next)
    gtop_route_retire (l->data);
  gtop_port_unref (self);
}

/* Returns: (transfer full) (nullable) */
static GtopNode *parent_node (GstPad *pad) {
  g_autoptr (GstElement) parent = gst_pad_get_parent_element (pad);
  GtopNode *node = parent ? gtop_node_of (parent) : NULL;
  return node ? g_atomic_rc_box_acquire (node) : NULL;
}

/* Takes @node. */
static GtopPort *port_new (GstPad *pad, GtopNode *node) {
  GtopPort *self = g_atomic_rc_box_new0 (GtopPort);
  self->id = gtop_next_id ();
  self->node = node;
  self->is_proxy = GST_IS_PROXY_PAD (pad);
  const char *number = node && node->has_lanes ? strchr (GST_OBJECT_NAME (pad), '_') : NULL;
  self->lane = number ? (guint32) g_ascii_strtoull (number + 1, NULL, 10) + 1 : 0;
  g_weak_ref_init (&self->pad, pad);
  return self;
}

GtopPort *gtop_port_of (GstPad *pad) {
  GtopPort *port = g_object_get_qdata (G_OBJECT (pad), shadow_quark);
  GtopNode *node = port && GTOP_ACQUIRE (port->node) ? NULL : parent_node (pad);
  if (port && !node)
    return port;
  /* Either new, or first seen before it was added to its element. */
  GtopPort *made = port_new (pad, node);
  GTOP_LOCKED;
  port = g_object_get_qdata (G_OBJECT (pad), shadow_quark);
  if (!port) {
    g_ptr_array_add (gtop_tracer.ports, g_atomic_rc_box_acquire (made));
    g_object_set_qdata_full (G_OBJECT (pad), shadow_quark, made, pad_finalized);
    return made;
  }
  if (!port->node && node) {
    GTOP_STORE (port->lane, made->lane);
    GTOP_PUBLISH (port->node, g_steal_pointer (&made->node));
    for (GSList *l = port->routes; l; l = l->next)
      gtop_route_retire (l->data);
  }
  gtop_port_unref (made);
  return port;
}

guint64 gtop_node_ran_ns (const GtopNode *self, guint64 now) {
  if (!self->running_since || !gtop_tracer.first_thread_at)
    return self->ran_ns;
  return self->ran_ns + gtop_minus (now, MAX (self->running_since, gtop_tracer.first_thread_at));
}

void gtop_node_set_running (GtopNode *self, gboolean is_running, guint64 now) {
  {
    GTOP_LOCKED;
    self->ran_ns = gtop_node_ran_ns (self, now);
    self->running_since = is_running ? now : 0;
    GTOP_STORE (self->started, TRUE);
    GTOP_ADD (gtop_tracer.changes, 1);
  }
  __atomic_add_fetch (&self->flushes, 1, __ATOMIC_RELAXED);
  gint64 deadline_us = g_get_monotonic_time () + LOAN_PATIENCE_US;
  while (!is_running && GTOP_ACQUIRE (self->is_lent) && g_get_monotonic_time () < deadline_us)
    g_usleep (LOAN_RETRY_US);
}

GtopLoan gtop_loan_begin (GtopNode *node) {
  g_mutex_lock (&gtop_tracer.lock);
  gboolean is_running = node->running_since != 0;
  GTOP_STORE (node->is_lent, is_running);
  g_mutex_unlock (&gtop_tracer.lock);
  return (GtopLoan){ node, is_running ? g_weak_ref_get (&node->element) : NULL };
}

void gtop_loan_end (GtopLoan *self) {
  g_clear_pointer (&self->element, gst_object_unref);
  GTOP_PUBLISH (self->node->is_lent, FALSE);
}

gboolean gtop_is_cluttered (void) {
  GTOP_LOCKED;
  return gtop_tracer.debris > LEAST_CLUTTER + 4 * gtop_tracer.live_elements;
}
