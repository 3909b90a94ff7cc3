/* Writes reports of a run, and keeps what their plots need. Main thread only. */
#pragma once

#include "app/options.h"
#include "app/progress.h"

typedef struct GtopReporter GtopReporter;

/* @options is borrowed. With @has_dashboard, a report may be asked for at any time. */
GtopReporter *gtop_reporter_new (const GtopOptions *options, gboolean has_dashboard);
void gtop_reporter_free (GtopReporter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopReporter, gtop_reporter_free)

/* Call with each tick before the model takes it. */
void gtop_reporter_add (GtopReporter *self, const GtopTick *tick);
/* Reads what was skipped of a long recording, which takes seconds; @progress may be NULL.
 * Returns: (nullable): NULL where no format with plots can be asked for. */
const GtopTimeline *gtop_reporter_timeline (GtopReporter *self, GtopProgress *progress);
/* Writes a new file in the current folder, in the format that was asked for or else as HTML.
 * Returns: (transfer full) (nullable): its name. */
char *gtop_reporter_save (GtopReporter *self, GtopReport report, GError **error);
