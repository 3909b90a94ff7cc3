/* Inside an element and its threads: hot functions, and what the kernel and the processor counted. */
#pragma once

#include "model/format.h"

/* Borrows from the model. */
typedef struct {
  const char *name; /* NULL for all of the module's code that has no name */
  const char *module;
  const char *missing; /* nullable: why it has none */
  double samples;
  double percent; /* NAN where the element has a caveat */
} GtopFunction;

/* Whether functions were being sampled in any of the time that @figures cover. */
gboolean gtop_was_sampled (const GtopFigures *figures);
/* Returns: (transfer full): of GtopFunction, the hottest first. *@samples is their sum. */
GArray *gtop_element_functions (const GtopElement *element, double *samples);
/* Returns: (nullable): why the element's shares are unknown, however many samples there are. */
const char *gtop_functions_caveat (const GtopElement *element);
GtopText gtop_function_share (const GtopFunction *self);
/* Returns: (transfer full): its name, or else what is known in its place. */
char *gtop_function_label (const GtopFunction *self);

/* One figure of a stage: @count for each @base, times @scale. */
typedef struct {
  const char *json, *title;
  GtopField count, base;
  double scale;
  gboolean is_hardware;
} GtopStageCounter;

/* Ends with an entry whose title is NULL. */
extern const GtopStageCounter gtop_stage_counters[];

/* Returns NAN where it was not measured. */
double gtop_stage_counter_read (const GtopStageCounter *self, const GtopStage *stage);
