/* cost, costsrc and costsink: a filter, a source and a sink that spend what they are told to. */
#include "elements.h"

#include <gst/base/base.h>
#include <signal.h>
#include <stdio.h>

TEST_ELEMENT (Cost, cost, GstBaseTransform, GST_TYPE_BASE_TRANSFORM, guint64 count; GThreadPool * worker;
              GAsyncQueue * done;)
TEST_ELEMENT (CostSrc, cost_src, GstPushSrc, GST_TYPE_PUSH_SRC, guint64 count;)
TEST_ELEMENT (CostSink, cost_sink, GstBaseSink, GST_TYPE_BASE_SINK, guint64 count;)

static void work (gpointer job, gpointer unused) {
  TestCost *self = job;
  burn (setting (self, WORKER_US));
  g_async_queue_push (self->done, job);
}

static gpointer start_worker (gpointer unused) {
  return g_thread_pool_new (work, NULL, 1, TRUE, NULL);
}

static GstFlowReturn cost_transform (GstBaseTransform *transform, GstBuffer *buffer) {
  TestCost *self = (TestCost *) transform;
  if (setting (self, CHATTER)) {
    (void) printf ("chatter on stdout\n");
    (void) fprintf (stderr, "\033[31mchatter on stderr\033[0m\n");
  }
  if (self->count == setting (self, CRASH_AT))
    (void) raise (SIGSEGV);
  spend (self, self->count++);
  if (setting (self, WORKER_US)) {
    static GOnce common = G_ONCE_INIT;
    if (!self->done) {
      self->done = g_async_queue_new ();
      self->worker = setting (self, SHARED) ? NULL : start_worker (NULL);
    }
    g_thread_pool_push (self->worker ? self->worker : g_once (&common, start_worker, NULL), self, NULL);
    g_async_queue_pop (self->done);
  }
  return GST_FLOW_OK;
}

static gboolean cost_event (GstBaseTransform *transform, GstEvent *event) {
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS)
    burn (setting (transform, DRAIN_US));
  return GST_BASE_TRANSFORM_CLASS (test_cost_parent_class)->sink_event (transform, event);
}

static gboolean cost_stop (GstBaseTransform *transform) {
  TestCost *self = (TestCost *) transform;
  if (self->worker)
    g_thread_pool_free (g_steal_pointer (&self->worker), FALSE, TRUE);
  g_clear_pointer (&self->done, g_async_queue_unref);
  return TRUE;
}

static void test_cost_class_init (TestCostClass *class) {
  settings_install (G_OBJECT_CLASS (class));
  add_any_pad_template (class, GST_PAD_SINK);
  add_any_pad_template (class, GST_PAD_SRC);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (class), "Cost", "Filter",
                                         "Spends cpu-us, wait-us, worker-us and drain-us; has shared",
                                         "gst-top");
  class->transform_ip = cost_transform;
  class->sink_event = cost_event;
  class->stop = cost_stop;
}

static void test_cost_init (TestCost *self) {
  gst_base_transform_set_passthrough (&self->parent, TRUE);
}

static int frame_rate (gpointer source) {
  return setting (source, LIVE) ? (int) setting (source, LIVE) : 30;
}

static GstCaps *src_caps (GstBaseSrc *source, GstCaps *filter) {
  return gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, "I420", "width", G_TYPE_INT, 16,
                              "height", G_TYPE_INT, 16, "framerate", GST_TYPE_FRACTION, frame_rate (source),
                              1, NULL);
}

static GstFlowReturn src_create (GstPushSrc *source, GstBuffer **buffer) {
  TestCostSrc *self = (TestCostSrc *) source;
  *buffer = gst_buffer_new_allocate (NULL, 16 * 16 * 3 / 2, NULL);
  gst_buffer_memset (*buffer, 0, 0, 16 * 16 * 3 / 2);
  GST_BUFFER_PTS (*buffer) = self->count * GST_SECOND / frame_rate (self);
  GST_BUFFER_DURATION (*buffer) = GST_SECOND / frame_rate (self);
  spend (self, self->count++);
  if (setting (self, LIST)) {
    GstBufferList *list = gst_buffer_list_new_sized (setting (self, LIST));
    for (guint i = 1; i < setting (self, LIST); i++)
      gst_buffer_list_add (list, gst_buffer_ref (*buffer));
    gst_buffer_list_add (list, g_steal_pointer (buffer));
    gst_base_src_submit_buffer_list (GST_BASE_SRC (self), list);
  }
  return GST_FLOW_OK;
}

static void src_times (GstBaseSrc *source, GstBuffer *buffer, GstClockTime *start, GstClockTime *end) {
  *start = *end = setting (source, LIVE) ? GST_BUFFER_PTS (buffer) : GST_CLOCK_TIME_NONE;
}

static GstStateChangeReturn src_change_state (GstElement *element, GstStateChange change) {
  gst_base_src_set_live (GST_BASE_SRC (element), setting (element, LIVE) > 0);
  return GST_ELEMENT_CLASS (test_cost_src_parent_class)->change_state (element, change);
}

static void test_cost_src_class_init (TestCostSrcClass *class) {
  settings_install (G_OBJECT_CLASS (class));
  add_any_pad_template (class, GST_PAD_SRC);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (class), "Costly source", "Source",
      "Makes tiny frames for cpu-us and wait-us each; may be live, or push a list", "gst-top");
  GST_ELEMENT_CLASS (class)->change_state = src_change_state;
  GST_BASE_SRC_CLASS (class)->get_caps = src_caps;
  GST_BASE_SRC_CLASS (class)->get_times = src_times;
  class->create = src_create;
}

static void test_cost_src_init (TestCostSrc *self) {
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}

static GstFlowReturn sink_render (GstBaseSink *sink, GstBuffer *buffer) {
  spend (sink, ((TestCostSink *) sink)->count++);
  return GST_FLOW_OK;
}

static void test_cost_sink_class_init (TestCostSinkClass *class) {
  settings_install (G_OBJECT_CLASS (class));
  add_any_pad_template (class, GST_PAD_SINK);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (class), "Costly sink", "Sink",
                                         "Spends cpu-us and wait-us", "gst-top");
  class->render = sink_render;
}

static void test_cost_sink_init (TestCostSink *self) {
  gst_base_sink_set_sync (&self->parent, FALSE);
}
