/* The syntax of Prometheus's text format, and what each row of the metric table becomes in it. */
#pragma once

#include "model/metrics.h"

/* Appends name="value" to @labels. Any text is safe, and a long one is cut; NULL is as "". */
void gtop_label_append (GString *labels, const char *name, const char *value);

/* A metric's name, type and help. Its heading is written with its first sample, so all its samples must be
 * written together. */
typedef struct {
  const char *name, *type, *help; /* the name is without gst_top_ */
  gboolean has_begun;
} GtopFamily;

/* Writes nothing for NAN. @suffix follows the name; @labels and @more_labels may be "". */
void gtop_family_write (GtopFamily *self, GString *out, const char *suffix, const char *labels,
                        const char *more_labels, double value);

typedef enum {
  GTOP_SERVED_NOT,       /* it is no number, or a histogram has it */
  GTOP_SERVED_AS_GAUGE,  /* over the window */
  GTOP_SERVED_AS_SUM,    /* a counter of a count */
  GTOP_SERVED_OVER_TIME, /* a counter of a rate or a share, times the seconds that it held for */
} GtopServed;

typedef struct {
  const GtopMetric *metric;
  GtopServed how;
  double scale; /* to seconds and ratios */
  char *name, *help;
  char *label; /* "", unless it shares its name with its neighbours */
} GtopExposed;

/* Returns: (transfer full): a GtopExposed for each metric that is served, in the table's order. */
GPtrArray *gtop_exposed_metrics (void);
