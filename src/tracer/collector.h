/* The tracer's own thread: it samples, lets viewers in, and cuts a tick whenever a subscriber is due one. */
#pragma once

#include "tracer/server.h"

/* Ticks are cut at least every @interval_ns. Takes @server, which may be NULL. */
void gtop_collector_start (guint64 interval_ns, GtopServer *server);
/* Takes @subscriber. From any thread. */
void gtop_collector_add (GtopSubscriber *subscriber);
/* Adds a subscriber in this process, which counts time from the tracer's start. Takes @fd. */
void gtop_collector_add_local (int fd, const char *label, guint64 interval_ns);
/* Starts or stops sampling functions for the gst-top that this process is. From any thread. */
void gtop_collector_sample (gboolean is_wanted);
/* A pipeline has ended, and the process may be about to, without its exit handlers. If a gst-top ran this
 * process, sends it what there is; that takes a millisecond or so, and is given up after a tenth of a
 * second. */
void gtop_collector_flush (void);
/* Sends the last tick and closes the outlets. Gives up after two seconds, as on a stuck disk. */
void gtop_collector_finish (void);
/* In the child of a fork, which has no collector. If that @was_at_rest, its descriptors are closed. */
void gtop_collector_disown (gboolean was_at_rest);
