#include "elements.h"

#include <time.h>

static const struct {
  const char *name, *blurb;
  guint fallback;
} specs[N_SETTINGS] = {
  [CPU_US] = { "cpu-us", "CPU time for each buffer", 0 },
  [WAIT_US] = { "wait-us", "Sleep for each buffer", 0 },
  [WORKER_US] = { "worker-us", "CPU time on a helper thread for each buffer, which is waited for", 0 },
  [SHARED] = { "shared", "The helper thread is one that all elements have in common", 0 },
  [DRAIN_US] = { "drain-us", "CPU time at the end of the stream", 0 },
  [FROM] = { "from", "The first buffer that costs anything", 0 },
  [UNTIL] = { "until", "The first buffer that is free again", G_MAXUINT },
  [CRASH_AT] = { "crash-at", "The buffer at which to crash", G_MAXUINT },
  [CHATTER] = { "chatter", "Print to standard output and error for each buffer", 0 },
  [DEPTH] = { "depth", "Buffers in flight before the input waits", 4 },
  [POOL] = { "pool", "Size of the pool that output buffers come from; 0 for none", 0 },
  [OVERLAP] = { "overlap", "The device works on while its last result is pushed", 1 },
  [LIVE] = { "live", "Frames a second of a live source; 0 for as fast as it can", 0 },
  [LIST] = { "list", "A source pushes each frame this many times over, in one list", 0 },
};

static guint *values_of (gpointer element) {
  guint *values = g_object_get_data (element, "settings");
  if (values)
    return values;
  values = g_new (guint, N_SETTINGS);
  for (guint i = 0; i < N_SETTINGS; i++)
    values[i] = specs[i].fallback;
  g_object_set_data_full (element, "settings", values, g_free);
  return values;
}

guint setting (gpointer element, Setting which) {
  return g_atomic_int_get (&values_of (element)[which]);
}

static void set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  g_atomic_int_set (&values_of (object)[id - 1], g_value_get_uint (value));
}

static void get_property (GObject *object, guint id, GValue *value, GParamSpec *spec) {
  g_value_set_uint (value, setting (object, id - 1));
}

void settings_install (GObjectClass *class) {
  class->set_property = set_property;
  class->get_property = get_property;
  for (guint i = 0; i < N_SETTINGS; i++)
    g_object_class_install_property (class, i + 1,
                                     g_param_spec_uint (specs[i].name, NULL, specs[i].blurb, 0, G_MAXUINT,
                                                        specs[i].fallback,
                                                        G_PARAM_READWRITE | G_PARAM_CONSTRUCT |
                                                            (i <= WAIT_US ? GST_PARAM_MUTABLE_PLAYING : 0)));
}

static gint64 thread_cpu_us (void) {
  struct timespec now;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (gint64) now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

void burn (guint cpu_us) {
  for (gint64 end = cpu_us ? thread_cpu_us () + cpu_us : 0; end && thread_cpu_us () < end;)
    ;
}

void spend (gpointer element, guint64 buffer_number) {
  if (buffer_number < setting (element, FROM) || buffer_number >= setting (element, UNTIL))
    return;
  burn (setting (element, CPU_US));
  if (setting (element, WAIT_US))
    g_usleep (setting (element, WAIT_US));
}

void add_any_pad_template (gpointer class, GstPadDirection direction) {
  g_autoptr (GstCaps) any = gst_caps_new_any ();
  gst_element_class_add_pad_template (class, gst_pad_template_new (direction == GST_PAD_SRC ? "src" : "sink",
                                                                   direction, GST_PAD_ALWAYS, any));
}

static gboolean plugin_init (GstPlugin *plugin) {
  return gst_element_register (plugin, "cost", GST_RANK_NONE, test_cost_get_type ()) &&
         gst_element_register (plugin, "costsrc", GST_RANK_NONE, test_cost_src_get_type ()) &&
         gst_element_register (plugin, "costsink", GST_RANK_NONE, test_cost_sink_get_type ()) &&
         gst_element_register (plugin, "screen", GST_RANK_NONE, test_screen_get_type ()) &&
         gst_element_register (plugin, "transfer", GST_RANK_NONE, test_transfer_get_type ()) &&
         gst_element_register (plugin, "device", GST_RANK_NONE, test_device_get_type ()) &&
         gst_element_register (plugin, "meddler", GST_RANK_NONE, test_meddler_get_type ());
}

#define PACKAGE "gst-top"
GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, 14, toptest, "Elements of known cost", plugin_init, "1", "MIT/X11",
                   PACKAGE, "Unknown package origin")
