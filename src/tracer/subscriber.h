/* One taker of ticks: a recording or a viewer. Each has its own interval, and the ticks that are cut for
 * others in between are merged. Times are on CLOCK_MONOTONIC. Belongs to the collector's thread once
 * added. */
#pragma once

#include "probe/descriptor.h"
#include "record/request.h"
#include "tracer/outlet.h"

typedef enum {
  GTOP_SUBSCRIBER_LOCAL,    /* a recording, or the gst-top that this process is */
  GTOP_SUBSCRIBER_LAUNCHER, /* the gst-top that ran this process, which must miss nothing */
  GTOP_SUBSCRIBER_VISITOR,  /* a viewer that came later, and gets nothing of the time before */
} GtopSubscriberKind;

typedef struct {
  GtopSubscriberKind kind;
  GtopOutlet *outlet;
  GtopDescriptor line; /* where a viewer's requests arrive */
  GtopRequest request;
  guint64 due_at, extra_at; /* its next regular tick, and its next extra one or G_MAXUINT64 */
  gboolean is_joining;
  gboolean is_recording;
  gboolean wants_samples; /* only a viewer can name functions, so a recording never does */
  gboolean is_leaving;    /* it has asked for a last tick, which gets the threads' tails */
} GtopSubscriber;

/* Takes @fd. @label is as for an outlet. */
GtopSubscriber *gtop_subscriber_new (GtopSubscriberKind kind, int fd, const char *label,
                                     const GtopRequest *request);
/* Waits until @deadline_us, on GLib's monotonic clock, for what is still to be written. */
void gtop_subscriber_free (GtopSubscriber *self, gint64 deadline_us);
/* Takes in a viewer's requests, without waiting. Returns FALSE once it has left, or cannot be written to. */
gboolean gtop_subscriber_listen (GtopSubscriber *self, guint64 now);
/* Offers it every tick that is cut. @tick, which is borrowed, counts its time from @tick_origin. */
void gtop_subscriber_offer (GtopSubscriber *self, const GtopTick *tick, guint64 tick_origin, guint64 now);
/* In the child of a fork: closes its descriptors, and touches nothing else. */
void gtop_subscriber_disown (GtopSubscriber *self);
