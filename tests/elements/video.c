/* transfer: moves frames to whichever memory the caps after it name, for cpu-us and wait-us each.
 * screen: a display sink that waits for the next refresh. */
#include "elements.h"

#include <gst/base/base.h>

#define REFRESH_US (G_USEC_PER_SEC / 60.0)

TEST_ELEMENT (Transfer, transfer, GstBaseTransform, GST_TYPE_BASE_TRANSFORM, guint64 count;)
TEST_ELEMENT (Screen, screen, GstBaseSink, GST_TYPE_BASE_SINK, )

static GstCaps *transfer_caps (GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter) {
  static const char *const memories[] = { "memory:SystemMemory", "memory:CUDAMemory", "memory:NVMM" };
  g_autoptr (GstCaps) all = gst_caps_new_empty ();
  for (guint i = 0; i < G_N_ELEMENTS (memories) && !gst_caps_is_any (caps); i++)
    for (guint j = 0; j < gst_caps_get_size (caps); j++)
      gst_caps_append_structure_full (all, gst_structure_copy (gst_caps_get_structure (caps, j)),
                                      gst_caps_features_from_string (memories[i]));
  GstCaps *result = gst_caps_is_any (caps) ? caps : all;
  return filter ? gst_caps_intersect (filter, result) : gst_caps_ref (result);
}

static GstFlowReturn transfer_transform (GstBaseTransform *transform, GstBuffer *buffer) {
  spend (transform, ((TestTransfer *) transform)->count++);
  return GST_FLOW_OK;
}

static void test_transfer_class_init (TestTransferClass *class) {
  settings_install (G_OBJECT_CLASS (class));
  add_any_pad_template (class, GST_PAD_SINK);
  add_any_pad_template (class, GST_PAD_SRC);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (class), "Transfer", "Filter",
                                         "Changes the caps' memory feature, for cpu-us and wait-us",
                                         "gst-top");
  class->transform_caps = transfer_caps;
  class->transform_ip = transfer_transform;
}

static void test_transfer_init (TestTransfer *self) {
}

static GstFlowReturn screen_render (GstBaseSink *sink, GstBuffer *buffer) {
  double now_us = (double) g_get_monotonic_time ();
  g_usleep ((gulong) ((double) ((gint64) (now_us / REFRESH_US) + 1) * REFRESH_US - now_us));
  return GST_FLOW_OK;
}

static void test_screen_class_init (TestScreenClass *class) {
  add_any_pad_template (class, GST_PAD_SINK);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (class), "Screen", "Sink/Video",
                                         "Shows each frame at the next refresh of a 60 Hz display",
                                         "gst-top");
  class->render = screen_render;
}

static void test_screen_init (TestScreen *self) {
  gst_base_sink_set_sync (&self->parent, FALSE);
}
