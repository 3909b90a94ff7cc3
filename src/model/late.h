/* The late frames, as reports and the dashboard give them. */
#pragma once

#include "model/figures.h"

typedef struct {
  const GtopEpisode *episode;
  guint64 time_ns;
  const GtopElement *culprit; /* nullable */
  const char *sink, *element; /* labels; @element is NULL where no one element is to blame */
  const char *cause;          /* "cpu", "wait" or "runnable"; NULL without @element */
} GtopLateFrame;

/* How many were found in the figures' time, kept or not; NAN where the input cannot tell. */
double gtop_figures_late_count (const GtopFigures *figures);
/* Returns: (transfer full): of GtopLateFrame, oldest first: those of the figures' time, or @all that are
 * kept. */
GArray *gtop_figures_late_frames (const GtopFigures *figures, gboolean all);
/* Returns: (transfer full): what happened and why, in a sentence. */
char *gtop_late_frame_describe (const GtopLateFrame *self);
