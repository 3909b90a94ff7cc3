/* What a span costs, in CPU time. Run it with and without GST_TRACERS=top; it fails above its target. */
#include <gst-top/span.h>
#include <gst/gst.h>
#include <time.h>

#define ROUNDS 21
#define PAIRS 100000

static double cpu_ns (void) {
  struct timespec now;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e9 + (double) now.tv_nsec;
}

static int compare (const void *a, const void *b) {
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* On a streaming thread, inside an element, one span within another. */
static void measure (GstElement *sink, GstBuffer *buffer, GstPad *pad, GArray *costs) {
  double start = cpu_ns ();
  for (guint i = 0; i < PAIRS; i++) {
    GST_TOP_SPAN ("postprocess");
    GST_TOP_SPAN ("non-maximum suppression");
  }
  double cost = (cpu_ns () - start) / (2 * PAIRS);
  g_array_append_val (costs, cost);
}

int main (int argc, char **argv) {
  gst_init (&argc, &argv);
  g_autoptr (GArray) costs = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GstElement) pipeline = gst_parse_launch (
      "fakesrc num-buffers=" G_STRINGIFY (ROUNDS) " ! fakesink name=sink signal-handoffs=true", NULL);
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_signal_connect (sink, "handoff", G_CALLBACK (measure), costs);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_message_unref (
      gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS));
  gst_element_set_state (pipeline, GST_STATE_NULL);

  g_array_sort (costs, compare);
  double median = g_array_index (costs, double, ROUNDS / 2), target = gst_top_span_calls () ? 100 : 5;
  g_print ("a span %s the tracer: %.1f ns (median of %d rounds; target under %.0f ns)\n",
           gst_top_span_calls () ? "with" : "without", median, ROUNDS, target);
  return median >= target;
}
