/* Preloaded, this makes a GStreamer that loads tracers and never calls their hooks. */
#include <gst/gst.h>

void gst_tracing_register_hook (GstTracer *tracer, const char *detail, GCallback function) {
}
