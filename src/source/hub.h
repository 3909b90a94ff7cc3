/* The viewer's end of its connections to tracers in other processes. It feeds their ticks on as one tick an
 * interval, whether they are many, late, or none at all. Belongs to the input's thread. */
#pragma once

#include "record/request.h"
#include "source/feed.h"
#include "source/merger.h"

typedef struct {
  GtopRequest request; /* what each tracer is to be asked for; its origin is when the hub was made */
  GtopMerger *merger;
  GPtrArray *lines;   /* the open connections */
  gboolean was_heard; /* a tracer has agreed to send ticks */
  GtopAnswer refusal; /* the latest, or 0 */
  char *refusal_text;
  int wants_samples; /* atomic: any thread may set it */

  /* Private. Times are since the origin. */
  GtopFeed *feed;
  guint64 due_ns, reported_at;
  gboolean has_news, is_silent;
} GtopHub;

GtopHub *gtop_hub_new (GtopFeed *feed, guint64 interval_ns);
void gtop_hub_free (GtopHub *self);
/* The time since the origin. */
guint64 gtop_hub_now (const GtopHub *self);

/* Takes @fd, on which the tracer of process @pid is about to answer. */
void gtop_hub_add (GtopHub *self, int fd, int pid);
/* Connects to the tracer of process @pid. Returns FALSE if it has none that can be reached. */
gboolean gtop_hub_call (GtopHub *self, int pid);
/* Takes @tick, which was measured on this side, as from a tracer. */
void gtop_hub_add_tick (GtopHub *self, GtopMember *member, GtopTick *tick);
/* Takes in what arrives, waiting for it 20 ms at most. Returns whether it is time to call gtop_hub_send. */
gboolean gtop_hub_wait (GtopHub *self);
void gtop_hub_send (GtopHub *self);
/* Has every tracer send what it has measured so far, and waits for that half a second at most. */
void gtop_hub_flush (GtopHub *self);
/* Sends the last tick and the end, and hangs up. Takes @error. */
void gtop_hub_end (GtopHub *self, GError *error);
