/* Lets viewers in. It has no thread and never waits: the collector looks in whenever it wakes. */
#pragma once

#include "tracer/subscriber.h"

typedef struct GtopServer GtopServer;

/* Without @hooks_work, viewers are told so and sent away. */
GtopServer *gtop_server_new (gboolean hooks_work);
void gtop_server_free (GtopServer *self);
/* Appends to @subscribers the viewers that have arrived. */
void gtop_server_admit (GtopServer *self, GPtrArray *subscribers, guint64 now);
/* In the child of a fork: closes its descriptors, and touches nothing else. */
void gtop_server_disown (GtopServer *self);

/* Calls the gst-top that ran this process, if there is one. Returns: (transfer full) (nullable) */
GtopSubscriber *gtop_call_launcher (gboolean hooks_work);
