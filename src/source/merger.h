/* Makes one stream of ticks out of those of several processes, which count time from the same origin. Each
 * entity gets an id of its own, time that they share counts once, and together they are one process.
 * Belongs to one thread; reads no clock. */
#pragma once

#include "record/tick.h"

typedef struct GtopMerger GtopMerger;
typedef struct GtopMember GtopMember;

GtopMerger *gtop_merger_new (void);
void gtop_merger_free (GtopMerger *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopMerger, gtop_merger_free)

/* @pid is as the viewer knows it. The pipelines of every process but the first are named NAME@PID.
 * Returns: (transfer none): valid until it leaves. */
GtopMember *gtop_merger_join (GtopMerger *self, int pid);
/* Takes @tick. */
void gtop_merger_add (GtopMerger *self, GtopMember *member, GtopTick *tick);
/* What it had is gone from the tick after the next, unless that is the last. */
void gtop_merger_leave (GtopMerger *self, GtopMember *member);
/* Says why there is no pipeline to show; NULL takes that back. */
void gtop_merger_set_missing (GtopMerger *self, const char *text);
/* Whether any process has described an element. */
gboolean gtop_merger_has_elements (const GtopMerger *self);

/* Returns: (transfer full): all that was added since the last call. With nothing, it ends at @time_ns. */
GtopTick *gtop_merger_take (GtopMerger *self, guint64 time_ns, GtopTickFlags flags);
