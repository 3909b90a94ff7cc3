/* meddler: does from inside a typed pipeline what an application would. Its name says what:
 *
 *   probe:ELEMENT:PAD    a buffer probe that spends cpu-us and wait-us
 *   drop:ELEMENT:PAD     a probe that drops buffers "from" to "until"
 *   answer:ELEMENT:PAD   a probe that answers allocation queries
 *   ponder:ELEMENT:PAD   a probe that spends cpu-us and wait-us on each caps query
 *   pull:APPSINK         a new-sample callback that spends cpu-us and wait-us
 *   take:APPSINK         a thread that pulls a buffer, and spends cpu-us and wait-us on it
 *   feed:APPSRC          a thread that pushes a buffer every wait-us
 *   remove:ELEMENT       takes a filter out of the running pipeline at its buffer "from"
 *   buffer:ELEMENT       posts a buffering spell of wait-us at its buffer "from"
 *   unclock:ELEMENT      posts that the clock is lost at its buffer "from"
 */
#include "elements.h"

TEST_ELEMENT (Meddler, meddler, GstElement, GST_TYPE_ELEMENT, GstElement *target; guint64 count;
              GThread * thread; int stopping;)

static GstPadProbeReturn probe (GstPad *pad, GstPadProbeInfo *info, gpointer data) {
  spend (data, ((TestMeddler *) data)->count++);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn drop (GstPad *pad, GstPadProbeInfo *info, gpointer data) {
  guint64 number = ((TestMeddler *) data)->count++;
  return number >= setting (data, FROM) && number < setting (data, UNTIL) ? GST_PAD_PROBE_DROP
                                                                          : GST_PAD_PROBE_OK;
}

static GstPadProbeReturn ponder (GstPad *pad, GstPadProbeInfo *info, gpointer data) {
  return GST_QUERY_TYPE (info->data) == GST_QUERY_CAPS ? probe (pad, info, data) : GST_PAD_PROBE_OK;
}

static GstPadProbeReturn answer (GstPad *pad, GstPadProbeInfo *info, gpointer data) {
  return GST_QUERY_TYPE (info->data) == GST_QUERY_ALLOCATION ? GST_PAD_PROBE_HANDLED : GST_PAD_PROBE_OK;
}

static GstFlowReturn pull (GstElement *sink, TestMeddler *self) {
  g_autoptr (GstSample) sample = NULL;
  g_signal_emit_by_name (sink, "pull-sample", &sample);
  spend (self, self->count++);
  return GST_FLOW_OK;
}

static gpointer take (gpointer data) {
  TestMeddler *self = data;
  while (!g_atomic_int_get (&self->stopping)) {
    g_autoptr (GstSample) sample = NULL;
    g_signal_emit_by_name (self->target, "try-pull-sample", 100 * GST_MSECOND, &sample);
    if (sample)
      spend (self, self->count++);
    else
      g_usleep (1000);
  }
  return NULL;
}

static gpointer feed (gpointer data) {
  TestMeddler *self = data;
  while (!g_atomic_int_get (&self->stopping)) {
    g_autoptr (GstBuffer) buffer = gst_buffer_new_allocate (NULL, 1000, NULL);
    GstFlowReturn result;
    g_usleep (setting (self, WAIT_US));
    g_signal_emit_by_name (self->target, "push-buffer", buffer, &result);
  }
  return NULL;
}

static void dispose_of (GstElement *filter, gpointer unused) {
  gst_element_set_state (filter, GST_STATE_NULL);
  gst_bin_remove (GST_BIN (GST_OBJECT_PARENT (filter)), filter);
}

static void take_out (TestMeddler *self, GstPad *before) {
  g_autoptr (GstElement) filter = g_steal_pointer (&self->target);
  g_autoptr (GstPad) after = gst_pad_get_peer (filter->srcpads->data);
  gst_pad_unlink (before, filter->sinkpads->data);
  gst_pad_unlink (filter->srcpads->data, after);
  gst_pad_link (before, after);
  gst_element_call_async (filter, dispose_of, NULL, NULL);
}

static gpointer buffer_for_a_while (gpointer self) {
  gst_element_post_message (self, gst_message_new_buffering (self, 10));
  g_usleep (setting (self, WAIT_US));
  gst_element_post_message (self, gst_message_new_buffering (self, 100));
  return NULL;
}

static GstPadProbeReturn act_once (GstPad *pad, GstPadProbeInfo *info, gpointer data) {
  TestMeddler *self = data;
  if (self->count++ < setting (self, FROM))
    return GST_PAD_PROBE_OK;
  g_autoptr (GstClock) clock = gst_element_get_clock (data);
  if (g_str_has_prefix (GST_OBJECT_NAME (self), "remove"))
    take_out (self, pad);
  else if (g_str_has_prefix (GST_OBJECT_NAME (self), "buffer"))
    self->thread = g_thread_new ("buffering", buffer_for_a_while, self);
  else
    gst_element_post_message (data, gst_message_new_clock_lost (data, clock));
  return GST_PAD_PROBE_REMOVE;
}

static void meddle (TestMeddler *self) {
  g_auto (GStrv) words = g_strsplit (GST_OBJECT_NAME (self), ":", 3);
  self->target = gst_bin_get_by_name (GST_BIN (GST_OBJECT_PARENT (self)), words[1]);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (self->target, words[2] ? words[2] : "sink");
  g_autoptr (GstPad) before = pad ? gst_pad_get_peer (pad) : NULL;
  if (g_str_equal (words[0], "pull")) {
    g_object_set (self->target, "emit-signals", TRUE, NULL);
    g_signal_connect (self->target, "new-sample", G_CALLBACK (pull), self);
  } else if (g_str_equal (words[0], "take")) {
    self->thread = g_thread_new ("taker", take, self);
  } else if (g_str_equal (words[0], "feed")) {
    self->thread = g_thread_new ("feeder", feed, self);
  } else if (g_str_equal (words[0], "answer")) {
    gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, answer, self, NULL);
  } else if (g_str_equal (words[0], "ponder")) {
    gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH, ponder, self,
                       NULL);
  } else if (words[2]) {
    gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, g_str_equal (words[0], "drop") ? drop : probe, self,
                       NULL);
  } else {
    gst_pad_add_probe (before, GST_PAD_PROBE_TYPE_BUFFER, act_once, self, NULL);
  }
}

static GstStateChangeReturn change_state (GstElement *element, GstStateChange change) {
  TestMeddler *self = (TestMeddler *) element;
  if (change == GST_STATE_CHANGE_NULL_TO_READY)
    meddle (self);
  if (change == GST_STATE_CHANGE_READY_TO_NULL) {
    g_atomic_int_set (&self->stopping, TRUE);
    g_clear_pointer (&self->thread, g_thread_join);
    g_clear_object (&self->target);
  }
  return GST_ELEMENT_CLASS (test_meddler_parent_class)->change_state (element, change);
}

static void test_meddler_class_init (TestMeddlerClass *class) {
  settings_install (G_OBJECT_CLASS (class));
  gst_element_class_set_static_metadata (class, "Meddler", "Generic", "Acts as an application would",
                                         "gst-top");
  class->change_state = change_state;
}

static void test_meddler_init (TestMeddler *self) {
}
