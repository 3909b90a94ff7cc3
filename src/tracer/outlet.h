/* Writes ticks to one file or socket on a thread of its own, so that a slow reader holds up nothing. Belongs
 * to one thread. */
#pragma once

#include "record/tick.h"
#include "tracer/guest.h"

typedef struct GtopOutlet GtopOutlet;

/* Takes @fd. @label is a recording's path, for the warning that a failed write prints; NULL for a viewer. */
GtopOutlet *gtop_outlet_new (int fd, const char *label);
/* Never blocks: while a write is under way, ticks merge. @tick is borrowed. */
void gtop_outlet_send (GtopOutlet *self, const GtopTick *tick);
/* The same, but @tick waits to be merged with the next that is sent. */
void gtop_outlet_hold (GtopOutlet *self, const GtopTick *tick);
/* Returns once all that was sent is written, or at @deadline_us on GLib's monotonic clock. */
void gtop_outlet_wait (GtopOutlet *self, gint64 deadline_us);
/* It has just begun, or had to discard a tick, and can go on only from a checkpoint. */
gboolean gtop_outlet_needs_checkpoint (GtopOutlet *self);
gboolean gtop_outlet_has_failed (GtopOutlet *self);
/* Frees it once all is written, waiting for that until @deadline_us on GLib's monotonic clock. */
void gtop_outlet_close (GtopOutlet *self, gint64 deadline_us);
/* In the child of a fork: closes its descriptor, and touches nothing else. */
void gtop_outlet_disown (GtopOutlet *self);
