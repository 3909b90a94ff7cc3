/* The plugin "top". There is one tracer in a process, however often it is asked for. */
#include "config.h"
#include "record/control.h"
#include "record/file.h"
#include "tracer/collector.h"
#include "tracer/hooks.h"
#include "tracer/thread.h"

#include <gmodule.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MIN_INTERVAL_S 0.01
#define MAX_INTERVAL_S 86400.0

typedef struct {
  GstTracer parent;
} GstTopTracer;

typedef struct {
  GstTracerClass parent;
} GstTopTracerClass;

GType gst_top_tracer_get_type (void);
G_DEFINE_TYPE (GstTopTracer, gst_top_tracer, GST_TYPE_TRACER)

typedef struct {
  double interval_s;
  gboolean waits, listen;
  char *dir;
} Settings;

static GstTracer *the_tracer;
static Settings first_settings;
static gboolean hooks_work;
static int may_resume; /* atomic: this is the child of a fork, and can be traced afresh */

/* Not a GstStructure: a path such as 2024 or /a b would need a type or quotes there, which GST_TRACERS
 * mangles. */
static Settings parse_params (const char *params) {
  Settings settings = { .interval_s = 1, .waits = TRUE, .listen = TRUE };
  g_auto (GStrv) pairs = g_strsplit (params ? params : "", ",", -1);
  for (char **pair = pairs; *pair; pair++) {
    g_auto (GStrv) parts = g_strsplit (*pair, "=", 2);
    const char *key = parts[0] ? g_strstrip (parts[0]) : "";
    g_autofree char *unquoted = parts[0] && parts[1] ? g_shell_unquote (g_strstrip (parts[1]), NULL) : NULL;
    const char *value = unquoted ? unquoted : "";
    double seconds = g_ascii_strtod (value, NULL);
    gboolean is_switch = g_str_equal (value, "true") || g_str_equal (value, "false");
    if (g_str_equal (key, "dir") && *value && !settings.dir)
      settings.dir = g_strdup (value);
    else if (g_str_equal (key, "interval") && seconds >= MIN_INTERVAL_S && seconds <= MAX_INTERVAL_S)
      settings.interval_s = seconds;
    else if (g_str_equal (key, "waits") && is_switch)
      settings.waits = g_str_equal (value, "true");
    else if (g_str_equal (key, "listen") && is_switch)
      settings.listen = g_str_equal (value, "true");
    else if (*key && !g_str_equal (key, "name"))
      g_printerr ("gst-top: ignoring \"%s\": the tracer takes dir=DIR, interval=SECONDS, "
                  "waits=false and listen=false\n",
                  *pair);
  }
  return settings;
}

static void record_in (const char *dir, double interval_s) {
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;
  int fd = gtop_recording_create (dir, &path, &error);
  if (fd < 0)
    g_printerr ("gst-top: %s\n", error->message);
  else
    gtop_collector_add_local (fd, path, (guint64) (interval_s * GTOP_SECOND));
}

static void start_collector (void) {
  gtop_collector_start ((guint64) (first_settings.interval_s * GTOP_SECOND),
                        first_settings.listen ? gtop_server_new (hooks_work) : NULL);
  GtopSubscriber *launcher = gtop_call_launcher (hooks_work);
  if (launcher)
    gtop_collector_add (launcher);
}

/* The child has none of the other threads, and may have inherited their locks and half of their work. Only
 * where nothing had been traced yet, as in a daemon or a pool of workers, is there none of either. */
static void after_fork_in_child (gboolean was_at_rest) {
  may_resume = gtop_is_forked ()
                   ? may_resume
                   : was_at_rest && gtop_tracer.nodes->len == 0 && gtop_tracer.threads->len == 0;
  gtop_tracer.forked = TRUE;
  pthread_setspecific (gtop_thread_key, NULL);
  gtop_collector_disown (was_at_rest);
}

/* Not at the fork itself: most children only go on to exec, and must stay single-threaded. */
static void resume_after_fork (GObject *tracer, guint64 now, GstElement *element, GstStateChange change) {
  if (G_LIKELY (!g_atomic_int_get (&may_resume)) ||
      !g_atomic_int_compare_and_exchange (&may_resume, TRUE, FALSE))
    return;
  start_collector ();
  if (first_settings.dir)
    record_in (first_settings.dir, first_settings.interval_s);
  GTOP_PUBLISH (gtop_tracer.forked, FALSE);
}

static void flush_on_stop (GObject *tracer, guint64 now, GstElement *element, GstStateChange change,
                           GstStateChangeReturn result) {
  if (change == GST_STATE_CHANGE_PAUSED_TO_READY && GST_IS_PIPELINE (element))
    gtop_collector_flush ();
}

static void flush_on_eos (GObject *tracer, guint64 now, GstElement *poster, GstMessage *message) {
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS && GST_IS_PIPELINE (poster))
    gtop_collector_flush ();
}

static void start (GstTracer *tracer, const Settings *settings) {
  first_settings = *settings;
  first_settings.dir = g_strdup (settings->dir);
  gtop_objects_init ();
  the_tracer = tracer;
  hooks_work = gtop_lifecycle_hooks_register (tracer);
  if (hooks_work) {
    gtop_flow_hooks_register (tracer);
    gst_tracing_register_hook (tracer, "element-change-state-pre", G_CALLBACK (resume_after_fork));
    gst_tracing_register_hook (tracer, "element-change-state-post", G_CALLBACK (flush_on_stop));
    gst_tracing_register_hook (tracer, "element-post-message-pre", G_CALLBACK (flush_on_eos));
  } else { /* the collector still runs, to tell viewers so */
    g_printerr ("gst-top: nothing can be measured: this GStreamer was built without tracer hooks\n");
  }
  gtop_tracer.may_wrap = hooks_work && settings->waits;
  if (gtop_tracer.may_wrap)
    gtop_waits_install ();
  gtop_watch_forks (after_fork_in_child);
  (void) atexit (gtop_collector_finish); /* many programs never call gst_deinit */
  start_collector ();
}

/* The registry's scanner inherits GST_TRACERS, and runs no pipeline. */
static gboolean is_plugin_scanner (void) {
  return g_strcmp0 (g_get_prgname (), "gst-plugin-scanner") == 0 ||
         strstr (program_invocation_short_name, "gst-plugin-scanner");
}

static void gst_top_tracer_constructed (GObject *object) {
  G_OBJECT_CLASS (gst_top_tracer_parent_class)->constructed (object);
  if (is_plugin_scanner ())
    return;
  g_autofree char *params = NULL;
  g_object_get (object, "params", &params, NULL);
  Settings settings = parse_params (params);
  if (!the_tracer)
    start (GST_TRACER (object), &settings);
  if (settings.dir && hooks_work)
    record_in (settings.dir, settings.interval_s);
  g_free (settings.dir);
}

static void gst_top_tracer_finalize (GObject *object) {
  if (GST_TRACER (object) == the_tracer && hooks_work)
    gtop_collector_finish ();
  G_OBJECT_CLASS (gst_top_tracer_parent_class)->finalize (object);
}

static void gst_top_tracer_class_init (GstTopTracerClass *class) {
  G_OBJECT_CLASS (class)->constructed = gst_top_tracer_constructed;
  G_OBJECT_CLASS (class)->finalize = gst_top_tracer_finalize;
}

static void gst_top_tracer_init (GstTopTracer *self) {
}

static gboolean attach (int fd, guint64 interval_ns) {
  char seconds[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *params = g_strconcat (
      "interval=", g_ascii_dtostr (seconds, sizeof seconds, (double) interval_ns / GTOP_SECOND), NULL);
  gst_object_unref (gst_object_ref_sink (g_object_new (gst_top_tracer_get_type (), "params", params, NULL)));
  if (hooks_work)
    gtop_collector_add_local (fd, NULL, interval_ns);
  else
    close (fd);
  return hooks_work;
}

static const char *running_element (void) {
  const GtopNode *node = gtop_thread () ? gtop_thread ()->cell->node : NULL;
  const GtopEntity *description =
      node ? GTOP_ACQUIRE (node->description) : NULL; /* a crash may hold the lock */
  return description ? description->name : NULL;
}

G_MODULE_EXPORT const GtopControl gtop_control = { attach, gtop_collector_finish, running_element,
                                                   gtop_collector_sample };

static gboolean plugin_init (GstPlugin *plugin) {
  return gst_tracer_register (plugin, "top", gst_top_tracer_get_type ());
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, 14, top, "Measures every element, for gst-top", plugin_init,
                   GTOP_VERSION, "MIT/X11", PACKAGE, "Unknown package origin")
