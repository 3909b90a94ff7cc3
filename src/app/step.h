/* One change to the pipeline: what to ask of it, what to call that, and how to take it back. */
#pragma once

#include "source/tuning.h"
#include "ui/dashboard.h"

typedef struct GtopStep GtopStep;
struct GtopStep {
  GtopEdit edit, reverse;
  char *text; /* "set bitrate=500 on x264enc0" */
  char *sink; /* nullable: where its effect is to be measured */
  double predicted_rate;
  GtopChange *change; /* borrowed; NULL until it has been made */
  gboolean is_undo;
  GtopStep *undone; /* borrowed: by an undo that has been made */
  gboolean is_lost; /* it is not in the pipeline's text, and there has been a restart since */
};

/* For SET_PROPERTY and APPLY; @description is the pipeline's present text. Returns NULL if the command's
 * figures are too old to tell where in that text the change belongs. */
GtopStep *gtop_step_new (const GtopCommand *command, const char *description);
GtopStep *gtop_step_new_undo (const GtopStep *step);
void gtop_step_free (gpointer self);
