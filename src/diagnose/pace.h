/* While a queue fills, leaks or drains, the stages on its two sides run at different rates, and their busy
 * shares cannot be compared. This finds the factor that brings each link to the rate that will last. */
#pragma once

#include "diagnose/graph.h"

typedef struct GtopPace GtopPace;

GtopPace *gtop_pace_new (const GtopGraph *graph);
void gtop_pace_free (GtopPace *self);
/* Below 1 where @output runs ahead of what the sinks will take; above 1 where a backlog after it is
 * draining. */
double gtop_pace_factor (const GtopPace *self, const GtopPad *output);
