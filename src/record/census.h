/* Holds a recording to the limits that a tracer keeps by itself, since a file may come from anywhere. What
 * follows it can rely on them for its memory. Belongs to one thread. */
#pragma once

#include "record/tick.h"

typedef struct GtopCensus GtopCensus;

GtopCensus *gtop_census_new (void);
void gtop_census_free (GtopCensus *self);

/* Call with each tick, before its entities are shared. Takes out those past the limits, counting them in
 * GTOP_UNTRACKED, and the samples of what was never described; cuts long names; and says of each entity that
 * a checkpoint lacks that it has gone. */
void gtop_census_check (GtopCensus *self, GtopTick *tick);
