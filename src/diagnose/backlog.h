/* An application that takes buffers from an appsink more slowly than they come. Unless the sink is full, that
 * keeps no streaming thread waiting, so no load shows it. */
#pragma once

#include "diagnose/load.h"

/* Whether the stream has ended at a sink's @input, and the application is still taking what is left. */
gboolean gtop_is_being_drained (const GtopPad *input);
/* Returns: (transfer full): the verdict on such an application, or else @flow, which it takes. A limit that
 * @flow has found on the way to another sink stands. */
GtopVerdict *gtop_judge_backlog (const GtopLoads *loads, GtopVerdict *flow);
