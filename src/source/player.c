#include "source/player.h"

#include "source/messages.h"

#define STOP_MESSAGE "gst-top-stop"
#define HOLD_MESSAGE "gst-top-hold"

typedef struct {
  GstElement *pipeline;
  GtopFeed *feed;
  gboolean is_live, prerolled, buffering, in_progress, held, playing, done;
  char *missing_plugin;
  GError *error;
} Player;

static void request (GstElement *pipeline, const char *name, gboolean flag) {
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  gst_bus_post (
      bus, gst_message_new_application (NULL, gst_structure_new (name, "flag", G_TYPE_BOOLEAN, flag, NULL)));
}

static gboolean flag_of (GstMessage *request) {
  return g_value_get_boolean (gst_structure_get_value (gst_message_get_structure (request), "flag"));
}

void gtop_play_stop (GstElement *pipeline, gboolean drains) {
  request (pipeline, STOP_MESSAGE, drains);
}

void gtop_play_hold (GstElement *pipeline, gboolean held) {
  request (pipeline, HOLD_MESSAGE, held);
}

static char *describe (GstMessage *message) {
  char *text = gtop_message_describe (message);
  return text ? text : g_strdup ("an unnamed part of the pipeline reported a problem");
}

static void on_error (Player *self, GstMessage *message) {
  g_autofree char *text = describe (message);
  self->error = self->missing_plugin ? g_error_new (GTOP_ERROR, GTOP_ERROR_INPUT,
                                                    "%s; a plugin is missing: %s", text, self->missing_plugin)
                                     : g_error_new_literal (GTOP_ERROR, GTOP_ERROR_INPUT, text);
  self->done = TRUE;
}

static void on_warning (GstMessage *message) {
  g_autofree char *text = describe (message);
  g_warning ("%s", text);
}

static void on_property (GstMessage *message) {
  GstObject *object;
  const char *name;
  const GValue *value;
  gst_message_parse_property_notify (message, &object, &name, &value);
  g_autofree char *path = gst_object_get_path_string (object);
  g_autofree char *text = value && GST_VALUE_HOLDS_CAPS (value) && gst_value_get_caps (value)
                              ? gst_caps_to_string (gst_value_get_caps (value))
                          : value ? g_strdup_value_contents (value)
                                  : NULL;
  g_message ("%s: %s = %s", path, name, text ? text : "(no value)");
}

static void set_state (Player *self, GstState state) {
  GstStateChangeReturn result = gst_element_set_state (self->pipeline, state);
  self->is_live |= result == GST_STATE_CHANGE_NO_PREROLL;
  if (result != GST_STATE_CHANGE_FAILURE)
    return;
  /* The element that refused has usually said why. */
  g_autoptr (GstBus) bus = gst_element_get_bus (self->pipeline);
  g_autoptr (GstMessage) reason = gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);
  if (reason)
    on_error (self, reason);
  else
    self->error =
        g_error_new (GTOP_ERROR, GTOP_ERROR_INPUT,
                     "the pipeline refused to go to %s, and gave no reason; GST_DEBUG=2 may show one",
                     gst_element_state_get_name (state));
  self->done = TRUE;
}

static void play_when_ready (Player *self) {
  if (self->playing || !self->prerolled || self->buffering || self->in_progress || self->held)
    return;
  self->playing = TRUE;
  set_state (self, GST_STATE_PLAYING);
}

static void pause_playing (Player *self) {
  if (self->playing)
    set_state (self, GST_STATE_PAUSED);
  self->playing = FALSE;
}

static void on_buffering (Player *self, GstMessage *message) {
  int percent;
  gst_message_parse_buffering (message, &percent);
  if (self->is_live)
    return;
  self->buffering = percent < 100;
  if (self->buffering)
    pause_playing (self);
}

static void on_hold (Player *self, gboolean held) {
  self->held = held;
  if (held)
    pause_playing (self);
}

/* A source takes the event only once its last buffer has left the sink, which may have to reach PLAYING for
 * that. So the pipeline is sent on its way there first, and its state lock, which gst_element_send_event
 * would hold, is left free. */
static void drain (Player *self) {
  gtop_feed_status (self->feed, "Waiting for the end of the stream; Ctrl-C again stops without it.");
  self->held = FALSE;
  if (!self->playing)
    set_state (self, GST_STATE_PLAYING);
  self->playing = TRUE;
  GST_ELEMENT_GET_CLASS (self->pipeline)->send_event (self->pipeline, gst_event_new_eos ());
}

static void on_stop (Player *self, gboolean drains) {
  if (drains)
    drain (self);
  else
    self->done = TRUE;
}

static void handle (Player *self, GstMessage *message) {
  GstState state;
  GstProgressType progress;
  switch (GST_MESSAGE_TYPE (message)) {
  case GST_MESSAGE_EOS: self->done = TRUE; break;
  case GST_MESSAGE_ERROR: on_error (self, message); break;
  case GST_MESSAGE_WARNING: on_warning (message); break;
  case GST_MESSAGE_PROPERTY_NOTIFY: on_property (message); break;
  case GST_MESSAGE_BUFFERING: on_buffering (self, message); break;
  case GST_MESSAGE_LATENCY: gst_bin_recalculate_latency (GST_BIN (self->pipeline)); break;
  case GST_MESSAGE_CLOCK_LOST: pause_playing (self); break; /* playing again chooses another */
  case GST_MESSAGE_STATE_CHANGED:
    gst_message_parse_state_changed (message, NULL, &state, NULL);
    self->prerolled |= GST_MESSAGE_SRC (message) == GST_OBJECT (self->pipeline) && state == GST_STATE_PAUSED;
    break;
  case GST_MESSAGE_PROGRESS:
    gst_message_parse_progress (message, &progress, NULL, NULL);
    self->in_progress = progress == GST_PROGRESS_TYPE_START || progress == GST_PROGRESS_TYPE_CONTINUE;
    break;
  case GST_MESSAGE_REQUEST_STATE:
    gst_message_parse_request_state (message, &state);
    set_state (self, state);
    break;
  case GST_MESSAGE_APPLICATION:
    if (gst_message_has_name (message, STOP_MESSAGE))
      on_stop (self, flag_of (message));
    if (gst_message_has_name (message, HOLD_MESSAGE))
      on_hold (self, flag_of (message));
    break;
  case GST_MESSAGE_ELEMENT:
    if (gst_message_has_name (message, "missing-plugin") && !self->missing_plugin) {
      self->missing_plugin =
          g_strdup (gst_structure_get_string (gst_message_get_structure (message), "name"));
      g_warning ("a plugin is missing: %s",
                 self->missing_plugin ? self->missing_plugin : "it has no description");
    }
    break;
  default: break;
  }
}

gboolean gtop_play (GstElement *pipeline, GtopFeed *feed, void (*on_message) (GstMessage *, gpointer),
                    gpointer data, GError **error) {
  Player self = { .pipeline = pipeline, .feed = feed };
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  set_state (&self, GST_STATE_PAUSED);
  while (!self.done) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop (bus, GST_CLOCK_TIME_NONE);
    if (message) {
      on_message (message, data);
      handle (&self, message);
    }
    if (!self.done)
      play_when_ready (&self);
  }
  g_free (self.missing_plugin);
  if (self.error)
    g_propagate_error (error, self.error);
  return !self.error;
}
