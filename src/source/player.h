/* Plays a pipeline as gst-launch-1.0 does: preroll, buffering, latency, a lost clock, end of stream. */
#pragma once

#include "source/feed.h"

#include <gst/gst.h>

/* Returns when @pipeline has ended, failed or been asked to stop, and leaves it in the state that it is in.
 * @on_message sees each message of its bus. */
gboolean gtop_play (GstElement *pipeline, GtopFeed *feed, void (*on_message) (GstMessage *, gpointer),
                    gpointer data, GError **error);
/* From any thread: pauses it, or lets it play again. */
void gtop_play_hold (GstElement *pipeline, gboolean held);
/* From any thread. With @drains, end-of-stream is sent and waited for. */
void gtop_play_stop (GstElement *pipeline, gboolean drains);
