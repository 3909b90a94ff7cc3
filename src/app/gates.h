/* --fail-if: judges a run's gates at its end, and says which failed. */
#pragma once

#include "diagnose/gate.h"

#define GTOP_EXIT_GATE 3

/* Of one run. All zeroes to begin with. */
typedef struct {
  GtopVigil vigil;
  guint64 skipped_ns; /* the run up to here came as totals, in which no stall shows */
} GtopWatch;

/* Call after each tick that @model takes. @gates is of GtopGate. */
void gtop_gates_watch (const GPtrArray *gates, GtopWatch *watch, const GtopModel *model);
/* Complains of each gate that fails, and returns whether all passed. @path, the input's, and @comparison may
 * be NULL. */
gboolean gtop_gates_pass (const GPtrArray *gates, const GtopWatch *watch, const GtopModel *model,
                          const char *path, const GtopComparison *comparison);
