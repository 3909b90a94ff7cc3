#include "tracer/hooks.h"

#include "tracer/inspect.h"
#include "tracer/punctual.h"
#include "tracer/thread.h"
#include "tracer/workers.h"

#define CALIBRATION_ROUNDS 8

/* The innermost change of state on this thread. Only bins nest them, and bins start no workers. */
static _Thread_local guint32 census_before_change;
static _Thread_local guint64 change_started_at;

/* The hooks' clock is CLOCK_MONOTONIC less a private constant; the smallest difference seen is the
 * closest. */
static void on_object_created (GObject *tracer, guint64 now, GstObject *object) {
  guint64 offset = gtop_clock_ns (CLOCK_MONOTONIC) - now;
  if (offset < GTOP_LOAD (gtop_tracer.clock_offset))
    GTOP_STORE (gtop_tracer.clock_offset, offset);
}

static void on_stream_status (GstElement *poster, GstMessage *message, guint64 now) {
  GstStreamStatusType type;
  GstElement *owner;
  gst_message_parse_stream_status (message, &type, &owner);
  if (owner != poster)
    return;
  gboolean is_task = GST_IS_PAD (GST_MESSAGE_SRC (message)); /* otherwise an audio ring buffer's thread */
  if (type == GST_STREAM_STATUS_TYPE_ENTER && !is_task) {
    gtop_workers_adopt (gtop_node_of (owner));
  } else if (type == GST_STREAM_STATUS_TYPE_ENTER) {
    gtop_thread_end (now);
    GtopThread *thread = gtop_thread_begin (now);
    if (!thread)
      return;
    const GValue *task = gst_message_get_stream_status_object (message);
    gtop_thread_set_task (thread,
                          task && G_VALUE_HOLDS (task, GST_TYPE_TASK) ? g_value_get_object (task) : NULL);
    gtop_thread_set_owner (thread, gtop_thread_cell (thread, gtop_node_of (owner)));
    gtop_thread_watch (thread); /* until its first buffers are out */
  } else if (type == GST_STREAM_STATUS_TYPE_LEAVE && is_task) {
    gtop_thread_end (now);
  }
}

static void on_state_changed (GtopNode *node, GstMessage *message, guint64 now) {
  GstState state;
  gst_message_parse_state_changed (message, NULL, &state, NULL);
  gboolean is_top = !GTOP_LOAD (GST_OBJECT_PARENT (GST_MESSAGE_SRC (message)));
  gboolean was_playing = GTOP_LOAD (node->playing_since) > GTOP_LOAD (node->paused_since);
  if (state == GST_STATE_PLAYING && !was_playing) {
    GTOP_STORE (node->playing_since, now);
    if (is_top)
      GTOP_STORE (gtop_tracer.startup_ended, TRUE);
  } else if (state != GST_STATE_PLAYING && was_playing) {
    GTOP_STORE (node->paused_since, now);
  }
  /* The collector leaves a stopped pipeline alone, and so would not see its state. */
  if (state < GST_STATE_PAUSED && GTOP_LOAD (node->started) && is_top)
    gtop_inspect (node, GST_ELEMENT (GST_MESSAGE_SRC (message)), GTOP_INSPECT_FIRST);
}

/* A QoS message carries a running total, which restarts after a flush, or none at all. */
static void on_qos (GtopNode *node, GstMessage *message, guint64 now) {
  GstFormat format;
  guint64 total;
  gst_message_parse_qos_stats (message, &format, NULL, &total);
  gint64 jitter;
  gst_message_parse_qos_values (message, &jitter, NULL, NULL);
  if (node->role == GTOP_ROLE_SINK && gtop_thread ())
    gtop_note_drop (&gtop_thread ()->flight, node, now, (guint64) MAX (jitter, 0));
  GTOP_LOCKED;
  if (format != GST_FORMAT_BUFFERS || total == G_MAXUINT64) {
    node->qos_dropped++;
    return;
  }
  node->qos_dropped += total >= node->qos_total ? total - node->qos_total : total;
  node->qos_total = total;
}

/* Sees each message again at every enclosing bin. */
static void on_message (GObject *tracer, guint64 now, GstElement *poster, GstMessage *message) {
  if (gtop_is_forked () || !GST_IS_ELEMENT (poster))
    return;
  GstMessageType type = GST_MESSAGE_TYPE (message);
  gboolean is_own = GST_MESSAGE_SRC (message) == GST_OBJECT (poster);
  GtopNode *node;
  if (type == GST_MESSAGE_STREAM_STATUS) {
    on_stream_status (poster, message, now);
  } else if (type == GST_MESSAGE_STATE_CHANGED && is_own && (node = gtop_node_of (poster))) {
    on_state_changed (node, message, now);
  } else if (type == GST_MESSAGE_QOS && is_own && (node = gtop_node_of (poster))) {
    on_qos (node, message, now);
  } else if (type == GST_MESSAGE_BUFFERING && !GST_OBJECT_PARENT (poster) && (node = gtop_node_of (poster))) {
    int percent;
    gst_message_parse_buffering (message, &percent);
    GTOP_STORE (node->buffering, percent < 100);
  }
}

static void on_change_state_pre (GObject *tracer, guint64 now, GstElement *element, GstStateChange change) {
  GtopNode *node = gtop_is_forked () ? NULL : gtop_node_of (element);
  if (!node)
    return;
  /* A live stream gives a sink nothing to preroll on, so it announces this change only when the pause is
   * over. */
  if (change == GST_STATE_CHANGE_PLAYING_TO_PAUSED && node->role == GTOP_ROLE_SINK)
    GTOP_STORE (node->paused_since, now);
  /* An element can come and go between two ticks, so it is also looked at as it starts and stops. */
  if (change == GST_STATE_CHANGE_READY_TO_PAUSED || change == GST_STATE_CHANGE_PAUSED_TO_READY) {
    gtop_inspect (node, element,
                  change == GST_STATE_CHANGE_PAUSED_TO_READY ? GTOP_INSPECT_FINAL : GTOP_INSPECT_FIRST);
    gtop_node_set_running (node, change == GST_STATE_CHANGE_READY_TO_PAUSED, now);
  }
  if (node->role != GTOP_ROLE_BIN &&
      GST_STATE_TRANSITION_NEXT (change) > GST_STATE_TRANSITION_CURRENT (change)) {
    gtop_workers_claim (&census_before_change, NULL, 0);
    change_started_at = now;
  }
}

static void on_change_state_post (GObject *tracer, guint64 now, GstElement *element, GstStateChange change,
                                  GstStateChangeReturn result) {
  GtopNode *node = gtop_is_forked () ? NULL : gtop_node_of (element);
  if (!node)
    return;
  if (change == GST_STATE_CHANGE_READY_TO_PAUSED && result == GST_STATE_CHANGE_FAILURE)
    gtop_node_set_running (node, FALSE, now);
  if (change == GST_STATE_CHANGE_READY_TO_PAUSED && gtop_thread () && node->role != GTOP_ROLE_BIN &&
      gtop_thread ()->top->watched)
    gtop_thread ()->top->plugged = gtop_thread_cell (gtop_thread (), node);
  if (change == GST_STATE_CHANGE_READY_TO_PAUSED && result == GST_STATE_CHANGE_NO_PREROLL &&
      (node->role == GTOP_ROLE_SOURCE || node->role == GTOP_ROLE_BIN)) {
    GTOP_STORE (node->live, TRUE);
    if (!gtop_is_a (node->traits, GTOP_APP_SRC))
      GTOP_STORE (node->loop_activity, GTOP_DOING_CLOCK);
  }
  if (node->role != GTOP_ROLE_BIN &&
      GST_STATE_TRANSITION_NEXT (change) > GST_STATE_TRANSITION_CURRENT (change))
    gtop_workers_claim (&census_before_change, node->role == GTOP_ROLE_QUEUE ? NULL : node,
                        now - change_started_at);
}

gboolean gtop_lifecycle_hooks_register (GstTracer *tracer) {
  gst_tracing_register_hook (tracer, "object-created", G_CALLBACK (on_object_created));
  for (guint i = 0; i < CALIBRATION_ROUNDS; i++)
    gst_object_unref (gst_pad_new ("calibration", GST_PAD_SRC));
  gst_tracing_register_hook (tracer, "element-post-message-pre", G_CALLBACK (on_message));
  gst_tracing_register_hook (tracer, "element-change-state-pre", G_CALLBACK (on_change_state_pre));
  gst_tracing_register_hook (tracer, "element-change-state-post", G_CALLBACK (on_change_state_post));
  return GTOP_LOAD (gtop_tracer.clock_offset) != G_MAXUINT64;
}
