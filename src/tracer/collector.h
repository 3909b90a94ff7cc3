/* The tracer's own thread: it samples, and once a tick sends what happened to every outlet. */
#pragma once

#include "tracer/outlet.h"

void gtop_collector_start (guint64 interval_ns);
/* Takes @outlet. From any thread. */
void gtop_collector_add_outlet (GtopOutlet *outlet);
/* Sends the last tick and closes the outlets. Gives up after two seconds, as on a stuck disk. */
void gtop_collector_finish (void);
