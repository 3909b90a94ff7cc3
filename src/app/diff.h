/* --diff: reads two traces or recordings, and writes what changed. */
#pragma once

#include "app/run.h"

gboolean gtop_diff (const GtopOptions *options, GtopOutcome *outcome, GError **error);
