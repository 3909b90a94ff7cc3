/* What waits in an appsink and what it drops, which it has no properties for before GStreamer 1.28. Call
 * these with no lock held. The readers return FALSE where that cannot be told. */
#pragma once

#include <gst/gst.h>

/* Starts to count its drops, before its first buffer. This wraps methods of its class. */
void gtop_app_sink_watch (GstElement *sink);
gboolean gtop_app_sink_read_level (GstElement *sink, guint64 *buffers);
/* In all its life. */
gboolean gtop_app_sink_read_drops (GstElement *sink, guint64 *buffers);
