/* The tracer "empty": push hooks that do nothing. What it costs is what GStreamer charges any tracer. */
#include <gst/gst.h>

typedef GstTracer EmptyTracer;
typedef GstTracerClass EmptyTracerClass;
GType empty_tracer_get_type (void);
G_DEFINE_TYPE (EmptyTracer, empty_tracer, GST_TYPE_TRACER)

static void on_push_pre (GObject *tracer, guint64 now, GstPad *pad, gpointer buffer_or_list) {
}

static void on_push_post (GObject *tracer, guint64 now, GstPad *pad, GstFlowReturn result) {
}

static void empty_tracer_class_init (EmptyTracerClass *class) {
}

static void empty_tracer_init (EmptyTracer *self) {
  gst_tracing_register_hook (self, "pad-push-pre", G_CALLBACK (on_push_pre));
  gst_tracing_register_hook (self, "pad-push-post", G_CALLBACK (on_push_post));
  gst_tracing_register_hook (self, "pad-push-list-pre", G_CALLBACK (on_push_pre));
  gst_tracing_register_hook (self, "pad-push-list-post", G_CALLBACK (on_push_post));
}

static gboolean plugin_init (GstPlugin *plugin) {
  return gst_tracer_register (plugin, "empty", empty_tracer_get_type ());
}

#define PACKAGE "gst-top"
GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, 14, topempty, "Empty push hooks", plugin_init, "1", "MIT/X11", PACKAGE,
                   "Unknown package origin")
