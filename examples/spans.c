/* Times the sections of a pad probe, as a plugin would those of its transform function.
 *
 *   cc spans.c -o spans $(pkg-config --cflags --libs gst-top gstreamer-1.0)
 *   gst-top -r -- ./spans
 */
#include <gst-top/span.h>
#include <gst/gst.h>

static void prepare (void) {
  GST_TOP_SPAN ("prepare");
  g_usleep (1000);
}

static void infer (void) {
  GST_TOP_SPAN ("infer");
  g_usleep (4000);
  gst_top_span_report ("on the device", 3500 * GST_USECOND); /* as its driver would tell */
}

static GstPadProbeReturn on_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data) {
  GST_TOP_SPAN ("detect");
  prepare ();
  infer ();
  return GST_PAD_PROBE_OK;
}

int main (int argc, char **argv) {
  gst_init (&argc, &argv);
  gst_top_span_begin ("build the pipeline");
  g_autoptr (GstElement) pipeline =
      gst_parse_launch ("fakesrc num-buffers=200 ! queue ! identity name=detector ! fakesink", NULL);
  gst_top_span_end ();

  g_autoptr (GstElement) detector = gst_bin_get_by_name (GST_BIN (pipeline), "detector");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (detector, "sink");
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, on_frame, NULL, NULL);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstMessage) end =
      gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return GST_MESSAGE_TYPE (end) != GST_MESSAGE_EOS;
}
