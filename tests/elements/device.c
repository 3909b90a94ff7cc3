/* device: a stand-in for an inference element. It takes a buffer at once, up to "depth" of them, and a
 * private thread pushes each result. With "overlap", a second thread is the device; without, the first does
 * both. */
#include "elements.h"

TEST_ELEMENT (Device, device, GstElement, GST_TYPE_ELEMENT, GstPad *src; GstBufferPool * pool;
              GThreadPool * engine, *pusher; GMutex lock; GCond changed; guint in_flight; gboolean stopping;
              guint64 count;)

static void push_result (gpointer buffer, gpointer data) {
  TestDevice *self = data;
  if (!setting (self, OVERLAP))
    spend (self, self->count++);
  gst_pad_push (self->src, buffer);
  g_mutex_lock (&self->lock);
  self->in_flight--;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
}

static void infer (gpointer buffer, gpointer data) {
  TestDevice *self = data;
  spend (self, self->count++);
  g_thread_pool_push (self->pusher, buffer, NULL);
}

/* Returns FALSE when stopping. */
static gboolean wait_for_room (TestDevice *self, guint most_in_flight, guint adding) {
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  while (self->in_flight > most_in_flight && !self->stopping)
    g_cond_wait (&self->changed, &self->lock);
  self->in_flight += self->stopping ? 0 : adding;
  return !self->stopping;
}

static GstFlowReturn chain (GstPad *pad, GstObject *parent, GstBuffer *buffer) {
  TestDevice *self = (TestDevice *) parent;
  g_autoptr (GstBuffer) input = buffer;
  GstBuffer *output = NULL;
  if (self->pool && gst_buffer_pool_acquire_buffer (self->pool, &output, NULL) != GST_FLOW_OK)
    return GST_FLOW_FLUSHING;
  if (output)
    gst_buffer_copy_into (output, input, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  else
    output = g_steal_pointer (&input);
  if (!wait_for_room (self, setting (self, DEPTH) - 1, 1)) {
    gst_buffer_unref (output);
    return GST_FLOW_FLUSHING;
  }
  g_thread_pool_push (self->engine ? self->engine : self->pusher, output, NULL);
  return GST_FLOW_OK;
}

static gboolean on_event (GstPad *pad, GstObject *parent, GstEvent *event) {
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS)
    wait_for_room ((TestDevice *) parent, 0, 0);
  return gst_pad_event_default (pad, parent, event);
}

static void start (TestDevice *self) {
  self->stopping = FALSE;
  self->pusher = g_thread_pool_new (push_result, self, 1, TRUE, NULL);
  self->engine = setting (self, OVERLAP) ? g_thread_pool_new (infer, self, 1, TRUE, NULL) : NULL;
  if (!setting (self, POOL))
    return;
  self->pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (self->pool);
  gst_buffer_pool_config_set_params (config, NULL, 16 * 16 * 3 / 2, 0, setting (self, POOL));
  gst_buffer_pool_set_config (self->pool, config);
  gst_buffer_pool_set_active (self->pool, TRUE);
}

static GstStateChangeReturn change_state (GstElement *element, GstStateChange change) {
  TestDevice *self = (TestDevice *) element;
  if (change == GST_STATE_CHANGE_READY_TO_PAUSED)
    start (self);
  if (change != GST_STATE_CHANGE_PAUSED_TO_READY)
    return GST_ELEMENT_CLASS (test_device_parent_class)->change_state (element, change);
  g_mutex_lock (&self->lock);
  self->stopping = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
  if (self->pool)
    gst_buffer_pool_set_active (self->pool, FALSE);
  GstStateChangeReturn result = GST_ELEMENT_CLASS (test_device_parent_class)->change_state (element, change);
  g_object_set (self, "until", 0, NULL); /* what is left inside costs nothing */
  if (self->engine)
    g_thread_pool_free (self->engine, FALSE, TRUE);
  g_thread_pool_free (self->pusher, FALSE, TRUE);
  g_clear_object (&self->pool);
  return result;
}

static void test_device_class_init (TestDeviceClass *class) {
  settings_install (G_OBJECT_CLASS (class));
  add_any_pad_template (class, GST_PAD_SINK);
  add_any_pad_template (class, GST_PAD_SRC);
  gst_element_class_set_static_metadata (
      class, "Device", "Filter", "Spends cpu-us and wait-us asynchronously; has depth, pool and overlap",
      "gst-top");
  class->change_state = change_state;
}

static void test_device_init (TestDevice *self) {
  GstPad *sink =
      gst_pad_new_from_template (gst_element_get_pad_template (GST_ELEMENT (self), "sink"), "sink");
  self->src = gst_pad_new_from_template (gst_element_get_pad_template (GST_ELEMENT (self), "src"), "src");
  gst_pad_set_chain_function (sink, chain);
  gst_pad_set_event_function (sink, on_event);
  GST_PAD_SET_PROXY_CAPS (sink);
  GST_PAD_SET_PROXY_CAPS (self->src);
  gst_element_add_pad (GST_ELEMENT (self), sink);
  gst_element_add_pad (GST_ELEMENT (self), self->src);
}
