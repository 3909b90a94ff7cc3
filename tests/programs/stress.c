/* An application that is hard on a tracer. Its argument says how; it prints how many buffers its sinks
 * got. */
#include <gst/gst.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL "fakesrc num-buffers=3 ! queue ! bin.( identity ) ! fakesink"
#define CHILD_PATIENCE_S 50

static int delivered; /* atomic */

static void count_buffer (GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer unused) {
  g_atomic_int_inc (&delivered);
}

static void listen_to (const GValue *sink, gpointer unused) {
  g_object_set (g_value_get_object (sink), "signal-handoffs", TRUE, NULL);
  g_signal_connect (g_value_get_object (sink), "handoff", G_CALLBACK (count_buffer), NULL);
}

/* An application's clean-up must not run on a thread that it knows nothing of. */
static void check_thread (gpointer unused, GObject *finalized) {
  char name[16];
  prctl (PR_GET_NAME, name);
  g_assert_false (g_str_has_prefix (name, "gst-top"));
}

static GstElement *build (const char *description) {
  GstElement *pipeline = gst_parse_launch (description, NULL);
  g_autoptr (GstIterator) sinks = gst_bin_iterate_sinks (GST_BIN (gst_object_ref_sink (pipeline)));
  gst_iterator_foreach (sinks, listen_to, NULL);
  g_object_weak_ref (G_OBJECT (pipeline), check_thread, NULL);
  return pipeline;
}

static GstElement *play (const char *description) {
  GstElement *pipeline = build (description);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  return pipeline;
}

static void stop (GstElement *pipeline) {
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (pipeline);
}

static void play_to_end (GstElement *pipeline) {
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  GstMessage *end = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE,
                                                GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  g_assert_cmpint (GST_MESSAGE_TYPE (end), ==, GST_MESSAGE_EOS);
  gst_message_unref (end);
  stop (pipeline);
}

static void many_pipelines (guint count) {
  for (guint i = 0; i < count; i++)
    play_to_end (build (SMALL));
}

/* Runs @function on @count threads at once. */
static void on_threads (guint count, GThreadFunc function, gpointer data) {
  g_autofree GThread **threads = g_new (GThread *, count);
  for (guint i = 0; i < count; i++)
    threads[i] = g_thread_new ("own", function, data);
  for (guint i = 0; i < count; i++)
    g_thread_join (threads[i]);
}

static gpointer make_pipelines (gpointer count) {
  many_pipelines (GPOINTER_TO_UINT (count));
  return NULL;
}

static void pipelines_side_by_side (guint count) {
  on_threads (4, make_pipelines, GUINT_TO_POINTER (count / 4));
}

static void many_threads (guint count) {
  g_autoptr (GString) description = g_string_new ("fakesrc num-buffers=200 ! tee name=t");
  for (guint i = 0; i < count; i++)
    g_string_append (description, " t. ! queue ! fakesink");
  play_to_end (build (description->str));
}

/* So many elements at once, a hundred to a pipeline. */
static void crowd (guint count) {
  g_autoptr (GString) description = g_string_new ("fakesrc num-buffers=2");
  g_autoptr (GPtrArray) pipelines = g_ptr_array_new_with_free_func ((GDestroyNotify) play_to_end);
  for (guint i = 0; i < 98; i++)
    g_string_append (description, " ! identity");
  g_string_append (description, " ! fakesink");
  while (pipelines->len < count / 100)
    g_ptr_array_add (pipelines, play (description->str));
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

static GstPadProbeReturn answer_with (GstPad *pad, GstPadProbeInfo *info, gpointer answer) {
  return GPOINTER_TO_INT (answer);
}

/* Of four buffers, the first meets a probe, the second also a later one that drops it, and the others
 * none. */
static void change_probes (GstElement *source, GstBuffer *buffer, GstPad *pad, gpointer unused) {
  static gulong ids[2];
  static guint count;
  guint turn = count++ % 4;
  if (turn < 2)
    ids[turn] = gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, answer_with,
                                   GINT_TO_POINTER (turn ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK), NULL);
  for (guint i = 0; turn == 2 && i < G_N_ELEMENTS (ids); i++)
    gst_pad_remove_probe (pad, ids[i]);
  if (turn == 3)
    g_assert_cmpint (pad->num_probes, ==, 0);
}

static void probes (guint count) {
  g_autofree char *description =
      g_strdup_printf ("fakesrc name=source signal-handoffs=true num-buffers=%u ! fakesink", count);
  GstElement *pipeline = build (description);
  g_autoptr (GstElement) source = gst_bin_get_by_name (GST_BIN (pipeline), "source");
  g_signal_connect (source, "handoff", G_CALLBACK (change_probes), NULL);
  play_to_end (pipeline);
}

/* Flushes a stream from the outside, with no seek, while its thread is pushing or blocked. */
static void flushes (guint count) {
  GstElement *pipeline = play ("fakesrc ! queue ! identity ! queue ! fakesink async=false");
  for (guint i = 0; i < count; i++) {
    gst_element_send_event (pipeline, gst_event_new_flush_start ());
    gst_element_send_event (pipeline, gst_event_new_flush_stop (i % 2));
    for (int before = g_atomic_int_get (&delivered); i % 4 == 0 && g_atomic_int_get (&delivered) == before;)
      g_usleep (100);
  }
  stop (pipeline);
}

/* From this thread, while another pushes: adds a branch to a tee, lets it carry a buffer, and destroys it. */
static void add_and_remove_branch (GstElement *pipeline) {
  g_autoptr (GstElement) tee = gst_bin_get_by_name (GST_BIN (pipeline), "t");
  GstElement *branch =
      gst_parse_bin_from_description ("identity ! queue ! fakesink name=end async=false", TRUE, NULL);
  g_autoptr (GstElement) end = gst_bin_get_by_name (GST_BIN (branch), "end");
  g_autoptr (GstPad) input = gst_element_get_static_pad (branch, "sink");
  g_object_set (end, "signal-handoffs", TRUE, NULL);
  g_signal_connect (end, "handoff", G_CALLBACK (count_buffer), NULL);
  gst_bin_add (GST_BIN (pipeline), gst_object_ref (branch));
  gst_element_set_state (branch, GST_STATE_PLAYING);
  int before = g_atomic_int_get (&delivered);
  gst_element_link (tee, branch);
  while (g_atomic_int_get (&delivered) == before)
    g_usleep (100);
  g_autoptr (GstPad) output = gst_pad_get_peer (input);
  gst_element_release_request_pad (tee, output);
  gst_bin_remove (GST_BIN (pipeline), branch);
  stop (branch);
}

static GstElement *play_tee (void) {
  GstElement *pipeline = play ("fakesrc ! identity sleep-time=200 ! tee name=t allow-not-linked=true");
  gst_bus_set_flushing (GST_ELEMENT_BUS (pipeline), TRUE); /* unread messages would keep each branch alive */
  return pipeline;
}

static void branches (guint count) {
  GstElement *pipeline = play_tee ();
  for (guint i = 0; i < count; i++)
    add_and_remove_branch (pipeline);
  stop (pipeline);
}

/* The tracer follows a thread from the first caps that it sends. This one then only asks questions. */
static void become_followed (void) {
  g_autoptr (GstPad) pad = gst_object_ref_sink (gst_pad_new ("own", GST_PAD_SRC));
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple ("own/own");
  gst_pad_set_active (pad, TRUE);
  gst_pad_push_event (pad, gst_event_new_stream_start ("own"));
  gst_pad_push_event (pad, gst_event_new_caps (caps));
}

/* A pipeline and a branch come and go up to a hundred times a second. */
static void churn (guint seconds) {
  GstElement *lasting = play_tee ();
  become_followed ();
  for (gint64 start = g_get_monotonic_time ();
       g_get_monotonic_time () - start < seconds * G_TIME_SPAN_SECOND;) {
    many_pipelines (1);
    add_and_remove_branch (lasting);
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);
  }
  stop (lasting);
}

/* Elements that only ever get a query, at a pace that a starved collector can keep up with. */
static void queries (guint count) {
  become_followed ();
  for (guint i = 0; i < count; i++) {
    g_autoptr (GstElement) element = gst_object_ref_sink (gst_element_factory_make ("identity", NULL));
    gst_pad_query_position (element->srcpads->data, GST_FORMAT_TIME, NULL);
    if (i % 1000 == 0)
      g_usleep (50 * G_TIME_SPAN_MILLISECOND);
  }
}

/* For a pipeline with no source. */
static void open_stream (GstElement *pipeline, GstPad *entry) {
  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_BYTES);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_pad_send_event (entry, gst_event_new_stream_start ("own"));
  gst_pad_send_event (entry, gst_event_new_segment (&segment));
}

/* After the first pipeline, a child plays each too. They have no thread, as GStreamer's pool would miss
 * it. */
static void forks (guint count) {
  for (guint i = 0; i < count; i++) {
    int status = -1, pid = i > 0 ? fork () : -1;
    if (pid == 0)
      alarm (CHILD_PATIENCE_S);
    GstElement *pipeline = build ("identity name=entry ! fakesink async=false");
    g_autoptr (GstElement) entry = gst_bin_get_by_name (GST_BIN (pipeline), "entry");
    open_stream (pipeline, entry->sinkpads->data);
    g_assert_cmpint (gst_pad_chain (entry->sinkpads->data, gst_buffer_new ()), ==, GST_FLOW_OK);
    stop (pipeline);
    if (pid == 0)
      exit (delivered != (int) i + 1);
    g_assert_true (i == 0 || (waitpid (pid, &status, 0) == pid && status == 0));
  }
}

static void rest (gpointer has_run) {
  g_atomic_int_set ((int *) has_run, TRUE);
  g_usleep (100);
}

/* A task whose pad has lost its element ends with no message. */
static void orphans (guint count) {
  GstElement *pipeline = play ("fakesrc num-buffers=1 name=owner ! fakesink");
  g_autoptr (GstElement) owner = gst_bin_get_by_name (GST_BIN (pipeline), "owner");
  for (guint i = 0; i < count; i++) {
    GstPad *pad = gst_object_ref_sink (gst_pad_new (NULL, GST_PAD_SRC));
    int has_run = FALSE;
    gst_element_add_pad (owner, pad);
    gst_pad_start_task (pad, rest, &has_run, NULL);
    while (!g_atomic_int_get (&has_run))
      g_usleep (100);
    gst_element_remove_pad (owner, pad);
    gst_pad_stop_task (pad);
    gst_object_unref (pad);
    g_usleep (20 * G_TIME_SPAN_MILLISECOND);
  }
  play_to_end (pipeline);
}

static gpointer push_100 (gpointer pad) {
  for (guint i = 0; i < 100; i++) {
    GstBuffer *buffer = gst_buffer_new ();
    GST_BUFFER_PTS (buffer) = (GstClockTime) g_random_int ();
    g_assert_cmpint (gst_pad_push (pad, buffer), ==, GST_FLOW_OK);
  }
  return NULL;
}

/* So many threads push on one pad at once. */
static void pushers (guint count) {
  GstElement *pipeline = build ("identity name=entry ! queue ! fakesink async=false");
  g_autoptr (GstElement) entry = gst_bin_get_by_name (GST_BIN (pipeline), "entry");
  open_stream (pipeline, entry->sinkpads->data);
  on_threads (count, push_100, entry->srcpads->data);
  gst_pad_push_event (entry->srcpads->data, gst_event_new_eos ());
  play_to_end (pipeline);
}

static void leave_at (GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer count) {
  if (g_atomic_int_get (&delivered) < GPOINTER_TO_INT (count))
    return;
  g_print ("%d\n", GPOINTER_TO_INT (count));
  exit (0);
}

/* From a streaming thread, inside a push, with others in full flow. */
static void exit_in_mid_stream (guint count) {
  static GstElement *pipeline;
  pipeline = build ("fakesrc ! tee name=t ! queue ! fakesink name=sink  t. ! queue leaky=downstream ! "
                    "identity drop-probability=1 ! fakesink async=false");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_signal_connect (sink, "handoff", G_CALLBACK (leave_at), GUINT_TO_POINTER (count));
  play_to_end (pipeline);
}

static void with_deinit (guint count) {
  many_pipelines (count);
  gst_deinit ();
}

int main (int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run) (guint count);
  } ways[] = {
    { "pipelines", many_pipelines },
    { "makers", pipelines_side_by_side },
    { "threads", many_threads },
    { "crowd", crowd },
    { "orphans", orphans },
    { "pushers", pushers },
    { "seeks", seeks_and_states },
    { "flushes", flushes },
    { "relinks", relinks },
    { "probes", probes },
    { "branches", branches },
    { "queries", queries },
    { "churn", churn },
    { "forks", forks },
    { "exit", exit_in_mid_stream },
    { "deinit", with_deinit },
  };
  gst_init (NULL, NULL);
  for (guint i = 0; argc == 3 && i < G_N_ELEMENTS (ways); i++)
    if (g_str_equal (argv[1], ways[i].name)) {
      ways[i].run ((guint) g_ascii_strtoull (argv[2], NULL, 10));
      g_print ("%d\n", g_atomic_int_get (&delivered));
      return 0;
    }
  g_printerr ("usage: stress WAY COUNT, where WAY is one of:");
  for (guint i = 0; i < G_N_ELEMENTS (ways); i++)
    g_printerr (" %s", ways[i].name);
  g_printerr ("\n");
  return 2;
}
