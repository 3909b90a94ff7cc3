#include "tracer/inspect.h"

#include "tracer/gauges.h"

#include <string.h>

#define MAX_CAPS_BYTES 1024
#define MAX_GHOST_DEPTH 256
#define SHORT_RING_US 50000

static void set_description (GtopEntity **slot, const GtopEntity *draft) {
  GTOP_LOCKED;
  if (*slot && gtop_entity_equal (*slot, draft))
    return;
  G_GNUC_UNUSED g_autoptr (GtopEntity) former = *slot;
  GTOP_PUBLISH (*slot, gtop_entity_new (draft));
  GTOP_ADD (gtop_tracer.changes, 1);
}

GPtrArray *gtop_list_pads (GstElement *element) {
  GPtrArray *pads = g_ptr_array_new_with_free_func (gst_object_unref);
  GST_OBJECT_LOCK (element);
  for (const GList *l = element->pads; l; l = l->next)
    g_ptr_array_add (pads, gst_object_ref (l->data));
  GST_OBJECT_UNLOCK (element);
  return pads;
}

/* Returns: (transfer full) (nullable) */
static GstPad *real_peer (GstPad *pad) {
  GstPad *peer = gst_pad_get_peer (pad);
  for (guint depth = 0; peer && GST_IS_PROXY_PAD (peer); depth++) {
    g_autoptr (GstPad) ghost = peer;
    g_autoptr (GstPad) other_half = GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (ghost)));
    peer = other_half && depth < MAX_GHOST_DEPTH ? gst_pad_get_peer (other_half) : NULL;
  }
  return peer;
}

/* Stream headers are large, and SRTP caps carry the key. */
static gboolean is_plain_field (GQuark name, GValue *value, gpointer unused) {
  return !GST_VALUE_HOLDS_BUFFER (value) && !GST_VALUE_HOLDS_ARRAY (value);
}

static char *caps_to_text (const GstCaps *caps) {
  g_autoptr (GstCaps) plain = gst_caps_copy_nth (caps, 0);
  gst_structure_filter_and_map_in_place (gst_caps_get_structure (plain, 0), is_plain_field, NULL);
  char *text = gst_caps_to_string (plain);
  if (strlen (text) > MAX_CAPS_BYTES)
    text[MAX_CAPS_BYTES] = '\0';
  return text;
}

/* Turning caps into text is slow, so it is done only for a new caps event. Returns: (transfer full) */
static char *text_of_current_caps (GstPad *pad, GtopPort *port, const GstCaps *caps) {
  g_autoptr (GstEvent) event = gst_pad_get_sticky_event (pad, GST_EVENT_CAPS, 0);
  gsize stamp = event ? GPOINTER_TO_SIZE (caps) + gst_event_get_seqnum (event) : 0;
  {
    GTOP_LOCKED;
    if (stamp == port->caps_stamp && port->description && port->description->detail)
      return g_strdup (port->description->detail);
    port->caps_stamp = stamp;
  }
  return caps_to_text (caps);
}

static void describe_caps (GtopEntity *draft, GstCaps *caps) {
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  int frames, seconds;
  draft->type = (char *) gst_structure_get_name (structure);
  draft->format = (char *) gst_structure_get_string (structure, "format");
  if (gst_structure_get_fraction (structure, "framerate", &frames, &seconds) && frames > 0) {
    draft->frames = (guint32) frames;
    draft->per_seconds = (guint32) seconds;
  }
  if (strstr (draft->type, "rtcp") || g_str_has_prefix (draft->type, "text/") ||
      g_str_has_prefix (draft->type, "subpicture/"))
    draft->flags |= GTOP_SPARSE;
}

static gboolean is_sparse (GstPad *pad) {
  g_autoptr (GstEvent) start = gst_pad_get_sticky_event (pad, GST_EVENT_STREAM_START, 0);
  GstStreamFlags flags = 0;
  if (start)
    gst_event_parse_stream_flags (start, &flags);
  return (flags & GST_STREAM_FLAG_SPARSE) || strstr (GST_OBJECT_NAME (pad), "rtcp");
}

static guint32 pad_flags (GstPad *pad) {
  GST_OBJECT_LOCK (pad);
  guint32 flags = (GST_PAD_IS_SRC (pad) ? GTOP_OUTPUT : 0) | (GST_PAD_IS_EOS (pad) ? GTOP_EOS : 0) |
                  (GST_PAD_MODE (pad) == GST_PAD_MODE_PULL ? GTOP_PULLED : 0) |
                  (pad->num_probes > 0 ? GTOP_PROBED : 0) |
                  (GST_PAD_IS_BLOCKED (pad) && GST_PAD_IS_BLOCKING (pad) ? GTOP_HELD : 0);
  GST_OBJECT_UNLOCK (pad);
  return flags;
}

static void inspect_pad (const GtopNode *node, GstPad *pad) {
  GtopPort *port = gtop_port_of (pad);
  GtopEntity draft = { .id = port->id,
                       .kind = GTOP_KIND_PAD,
                       .parent = node->id,
                       .lane = GTOP_LOAD (port->lane),
                       .flags = pad_flags (pad),
                       .name = GST_OBJECT_NAME (pad) };
  GTOP_STORE (port->has_probes, (draft.flags & GTOP_PROBED) != 0);
  if (port->is_proxy) { /* listed only so that a probe on it can be named */
    if (draft.flags & GTOP_PROBED)
      set_description (&port->description, &draft);
    return;
  }
  g_autoptr (GstPad) peer = real_peer (pad);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autofree char *caps_text = NULL;
  draft.peer = peer ? gtop_port_of (peer)->id : 0;
  draft.thread = GTOP_LOAD (port->thread_id);
  draft.memory = (char *) GTOP_ACQUIRE (port->memory);
  draft.flags |= is_sparse (pad) ? GTOP_SPARSE : 0;
  draft.flags |= !draft.thread && GTOP_LOAD (gtop_tracer.has_missed_threads) ? GTOP_UNSEEN : 0;
  if (caps && gst_caps_get_size (caps) > 0) {
    describe_caps (&draft, caps);
    if (draft.flags & GTOP_OUTPUT)
      caps_text = text_of_current_caps (pad, port, caps);
    draft.detail = caps_text;
  }
  set_description (&port->description, &draft);
}

static gboolean runs_callbacks (const GtopTraits *traits, GstElement *element) {
  return gtop_is_a (traits, GTOP_APP_SINK) || gtop_is_a (traits, GTOP_APP_SRC) ||
         (traits->handoff && g_signal_has_handler_pending (element, traits->handoff, 0, FALSE));
}

static gboolean is_set (const GtopTraits *traits, GstElement *element, GtopProp property) {
  guint64 value;
  return gtop_read_property (traits, element, property, &value) && value > 0;
}

static gboolean is_leaky (const GtopTraits *traits, GstElement *element) {
  if (gtop_is_a (traits, GTOP_APP_SINK))
    return (is_set (traits, element, GTOP_PROP_DROP) || is_set (traits, element, GTOP_PROP_LEAKY_TYPE)) &&
           (is_set (traits, element, GTOP_PROP_MAX_BUFFERS) ||
            is_set (traits, element, GTOP_PROP_MAX_BYTES) || is_set (traits, element, GTOP_PROP_MAX_TIME));
  return is_set (traits, element, gtop_is_a (traits, GTOP_APP_SRC) ? GTOP_PROP_LEAKY_TYPE : GTOP_PROP_LEAKY);
}

static void describe_settings (GtopEntity *draft, GtopNode *node, GstElement *element) {
  const GtopTraits *traits = node->traits;
  guint64 threads, ring_us;
  draft->flags = traits->class_flags | (GTOP_LOAD (node->live) ? GTOP_LIVE : 0) |
                 (is_set (traits, element, GTOP_PROP_SYNC) ? GTOP_SYNCS : 0) |
                 (is_leaky (traits, element) ? GTOP_LEAKY : 0) |
                 (runs_callbacks (traits, element) ? GTOP_CALLBACKS : 0);
  if (gtop_read_property (traits, element, GTOP_PROP_THREADS, &threads)) {
    draft->thread_property = (char *) traits->specs[GTOP_PROP_THREADS]->name;
    draft->threads = (guint32) threads;
  }
  if (gtop_read_property (traits, element, GTOP_PROP_BUFFER_TIME, &ring_us))
    GTOP_STORE (node->has_short_ring, ring_us < SHORT_RING_US);
}

static void describe_pipeline (GtopEntity *draft, const GtopNode *node, GstElement *element) {
  GST_OBJECT_LOCK (element);
  draft->state = GST_STATE (element);
  if (GST_STATE_PENDING (element) >= GST_STATE_PAUSED)
    draft->flags |= GTOP_PREROLLING;
  GST_OBJECT_UNLOCK (element);
  draft->flags |=
      (GTOP_LOAD (node->buffering) ? GTOP_BUFFERING : 0) | (GTOP_LOAD (node->live) ? GTOP_LIVE : 0);
}

/* A bin's getters may do real work, and its children are described anyway, so none of them is called. */
static void inspect_element (GtopNode *node, GstElement *element) {
  g_autoptr (GstObject) parent = gst_object_get_parent (GST_OBJECT (element));
  g_autofree char *name = gst_object_get_name (GST_OBJECT (element));
  GstElementFactory *factory = gst_element_get_factory (element);
  const GtopNode *bin = GST_IS_ELEMENT (parent) ? gtop_node_of (GST_ELEMENT (parent)) : NULL;
  GtopEntity draft = { .id = node->id,
                       .kind = GTOP_KIND_ELEMENT,
                       .role = node->role,
                       .parent = bin ? bin->id : 0,
                       .latency_ms = GTOP_LOAD (node->latency_ms),
                       .name = name,
                       .type = factory ? GST_OBJECT_NAME (factory) : (char *) G_OBJECT_TYPE_NAME (element) };
  if (node->role != GTOP_ROLE_BIN)
    describe_settings (&draft, node, element);
  if (!parent)
    describe_pipeline (&draft, node, element);
  set_description (&node->description, &draft);
}

void gtop_inspect (GtopNode *node, GstElement *element, GtopInspection when) {
  inspect_element (node, element);
  g_autoptr (GPtrArray) pads = gtop_list_pads (element);
  GTOP_EACH (GstPad, pad, pads)
    inspect_pad (node, pad);
  if (when != GTOP_INSPECT_FIRST)
    gtop_gauges_read_totals (node, element, when == GTOP_INSPECT_FINAL);
}
