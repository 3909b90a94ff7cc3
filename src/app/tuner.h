/* Carries out the dashboard's changes to a launched pipeline, and keeps track of them for undoing. */
#pragma once

#include "app/subject.h"
#include "source/tuning.h"
#include "ui/dashboard.h"

typedef struct GtopTuner GtopTuner;

/* All is borrowed. @on_change is called when there is something new to draw. */
GtopTuner *gtop_tuner_new (GtopTuning *tuning, GtopSubject *live, GtopDashboard *dashboard,
                           GSourceFunc on_change, gpointer data);
void gtop_tuner_free (GtopTuner *self);
void gtop_tuner_carry_out (GtopTuner *self, const GtopCommand *command);
/* Call after each tick that the model takes, before anything else looks at it: a restart resets it. */
void gtop_tuner_ticked (GtopTuner *self);
/* Fills in the scene's changes and the properties of @subject, which may be NULL, asking for those if need
 * be. */
void gtop_tuner_describe (GtopTuner *self, GtopScene *scene, const GtopElement *subject);
/* Returns: (transfer full) (nullable): the changes that stand, and the pipeline with them, ready to paste. */
char *gtop_tuner_summary (GtopTuner *self);
