/* A condition that fails a run, such as "enc.p99>40ms". docs/automation.md gives the forms. */
#pragma once

#include "diagnose/comparison.h"
#include "diagnose/vigil.h"

typedef struct {
  char *text;               /* as typed */
  const GtopMetric *metric; /* NULL for a stall */
  char *element;            /* a name, a path or a pattern; NULL for the whole pipeline */
  gboolean is_above, or_equal;
  double limit;         /* in the metric's unit, or in percent if @is_relative */
  gboolean is_change;   /* from one run to the other */
  gboolean is_relative; /* only a change can be */
} GtopGate;

/* Errors are GTOP_ERROR_USAGE. Returns: (transfer full) (nullable) */
GtopGate *gtop_gate_parse (const char *text, gboolean has_two_runs, GError **error);
void gtop_gate_free (gpointer self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopGate, gtop_gate_free)

/* What gates are judged on. With two runs, the first two members are of the later one. */
typedef struct {
  const GtopFigures *figures;
  const GtopVigil *vigil;
  const GtopComparison *comparison; /* nullable */
} GtopGateFacts;

/* Returns: (transfer full) (nullable): NULL for a pass; otherwise that it holds, with the measured value, or
 * why it cannot be judged. */
char *gtop_gate_judge (const GtopGate *self, const GtopGateFacts *facts);
