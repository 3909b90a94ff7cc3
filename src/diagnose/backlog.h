/* An application that takes buffers from an appsink more slowly than they come. Unless the sink is full, that
 * keeps no streaming thread waiting, so no load shows it. */
#pragma once

#include "diagnose/load.h"

/* Returns: (transfer full): the verdict on such an application, or else @flow, which it takes. A limit that
 * @flow has found on the way to another sink stands. */
GtopVerdict *gtop_judge_backlog (const GtopLoads *loads, GtopVerdict *flow);
