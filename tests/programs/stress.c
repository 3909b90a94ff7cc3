/* An application that is hard on a tracer. Its argument says how; it prints how many buffers its sinks got.
 */
#include <gst/gst.h>

static int delivered; /* atomic */

static void count_buffer (GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer unused) {
  g_atomic_int_inc (&delivered);
}

static void listen_to (const GValue *sink, gpointer unused) {
  g_object_set (g_value_get_object (sink), "signal-handoffs", TRUE, NULL);
  g_signal_connect (g_value_get_object (sink), "handoff", G_CALLBACK (count_buffer), NULL);
}

static GstElement *build (const char *description) {
  GstElement *pipeline = gst_object_ref_sink (gst_parse_launch (description, NULL));
  g_autoptr (GstIterator) sinks = gst_bin_iterate_sinks (GST_BIN (pipeline));
  gst_iterator_foreach (sinks, listen_to, NULL);
  return pipeline;
}

static void stop (GstElement *pipeline) {
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (pipeline);
}

static void play_to_end (GstElement *pipeline) {
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE,
                                                           GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  g_assert_cmpint (GST_MESSAGE_TYPE (end), ==, GST_MESSAGE_EOS);
  stop (pipeline);
}

static void many_pipelines (guint count) {
  for (guint i = 0; i < count; i++)
    play_to_end (build ("fakesrc num-buffers=3 ! queue ! bin.( identity ) ! fakesink"));
}

static void many_threads (guint count) {
  g_autoptr (GString) description = g_string_new ("fakesrc num-buffers=200 ! tee name=t");
  for (guint i = 0; i < count; i++)
    g_string_append (description, " t. ! queue ! fakesink");
  play_to_end (build (description->str));
}

static void seeks_and_states (guint count) {
  static const GstState states[] = { GST_STATE_NULL, GST_STATE_READY, GST_STATE_PAUSED, GST_STATE_PLAYING };
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  GstElement *pipeline =
      build ("audiotestsrc ! queue leaky=downstream ! multiqueue ! audioconvert ! fakesink");
  for (guint i = 0; i < count; i++) {
    gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
    if (g_rand_boolean (dice))
      gst_element_seek_simple (pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                               g_rand_int_range (dice, 0, 100) * GST_SECOND);
    else
      gst_element_set_state (pipeline, states[g_rand_int_range (dice, 0, G_N_ELEMENTS (states))]);
  }
  stop (pipeline);
}

/* Runs on the streaming thread before each buffer, and gives that buffer a new filter to go through. */
static GstPadProbeReturn swap_filter (GstPad *pad, GstPadProbeInfo *info, gpointer pipeline) {
  g_autoptr (GstElement) old = gst_bin_get_by_name (pipeline, "filter"),
                         sink = gst_bin_get_by_name (pipeline, "sink");
  g_autoptr (GstElement) before = gst_pad_get_parent_element (pad);
  GstElement *filter = gst_element_factory_make ("identity", "filter");
  gst_bin_remove (pipeline, old);
  gst_element_set_state (old, GST_STATE_NULL);
  gst_bin_add (pipeline, filter);
  gst_element_set_state (filter, GST_STATE_PLAYING);
  gst_element_link_pads_full (filter, "src", sink, "sink", GST_PAD_LINK_CHECK_NOTHING);
  gst_element_link_pads_full (before, "src", filter, "sink", GST_PAD_LINK_CHECK_NOTHING);
  return GST_PAD_PROBE_OK;
}

static void relinks (guint count) {
  g_autofree char *description = g_strdup_printf (
      "fakesrc num-buffers=%u ! identity name=gate ! identity name=filter ! fakesink name=sink async=false",
      count);
  GstElement *pipeline = build (description);
  g_autoptr (GstElement) gate = gst_bin_get_by_name (GST_BIN (pipeline), "gate");
  gst_pad_add_probe (gate->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, swap_filter, pipeline, NULL);
  play_to_end (pipeline);
}

int main (int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run) (guint count);
  } ways[] = { { "pipelines", many_pipelines },
               { "threads", many_threads },
               { "seeks", seeks_and_states },
               { "relinks", relinks } };
  gst_init (NULL, NULL);
  for (guint i = 0; argc == 3 && i < G_N_ELEMENTS (ways); i++)
    if (g_str_equal (argv[1], ways[i].name)) {
      ways[i].run ((guint) g_ascii_strtoull (argv[2], NULL, 10));
      g_print ("%d\n", delivered);
      return 0;
    }
  g_printerr ("usage: stress pipelines|threads|seeks|relinks COUNT\n");
  return 2;
}
