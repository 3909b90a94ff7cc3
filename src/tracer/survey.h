/* Builds each tick from everything that the tracer knows. Belongs to the collector's thread. */
#pragma once

#include "tracer/objects.h"

typedef struct GtopSurvey GtopSurvey;

GtopSurvey *gtop_survey_new (void);
void gtop_survey_free (GtopSurvey *self);
/* Takes the readings that are averaged over a tick. Returns how long to leave it until the next, in ns. */
guint64 gtop_survey_sample (GtopSurvey *self);
/* Returns: (transfer full): what happened since the last one. @flags are GtopTickFlags. */
GtopTick *gtop_survey_tick (GtopSurvey *self, guint flags);
