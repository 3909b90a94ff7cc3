/* The sections that a program times itself, added up over its threads. */
#pragma once

#include "model/figures.h"

typedef struct GtopSpan GtopSpan;
struct GtopSpan {
  const char *name;
  const GtopSpan *outer; /* nullable */
  guint depth;
  GtopHistogram durations;
};

/* For the figures' builder; an outer span comes before those inside it. Returns NULL past the limit. */
GtopSpan *gtop_figures_add_span (GtopFigures *figures, const GtopEntity *entity,
                                 const GtopHistogram *durations);
/* Those of @element or, for NULL, those outside every element. Each is followed by those inside it.
 * Returns: (transfer none) (nullable): of GtopSpan. */
const GPtrArray *gtop_figures_spans (const GtopFigures *figures, const GtopElement *element);
/* Returns: (transfer full): a heading and a line for each span, in columns. */
GStrv gtop_spans_table (const GPtrArray *spans);
