/* The one table of per-element figures. Columns, sorting, help and every export come from it. */
#pragma once

#include "model/format.h"

typedef enum {
  GTOP_UNIT_TEXT,
  GTOP_UNIT_COUNT,
  GTOP_UNIT_NUMBER,
  GTOP_UNIT_NS,
  GTOP_UNIT_PERCENT,
  GTOP_UNIT_RATE,
  GTOP_UNIT_BYTES,
} GtopUnit;

typedef struct GtopMetric GtopMetric;
struct GtopMetric {
  const char *key;   /* for --sort */
  const char *title; /* of its column */
  const char *json;  /* "member", "object.member", or NULL */
  GtopUnit unit;
  double (*read) (const GtopElement *element, int argument); /* NAN where not measured; NULL for names */
  int argument;
  const char *help;
};

/* Ends with an entry whose key is NULL. */
extern const GtopMetric gtop_metrics[];

/* Returns: (nullable): the metric with @key, or with that JSON name. */
const GtopMetric *gtop_metric_find (const char *key);
double gtop_metric_read (const GtopMetric *self, const GtopElement *element);
/* The same by key, which must exist. */
double gtop_read (const GtopElement *element, const char *key);
/* Returns: (transfer full) */
char *gtop_metric_format (const GtopMetric *self, const GtopElement *element);
/* The same for any metric but the name, with nothing to free. */
GtopText gtop_metric_text (const GtopMetric *self, const GtopElement *element);
/* Returns: (transfer container): the figures' rows, largest first or by name, with the unmeasured last. */
GPtrArray *gtop_metric_sort (const GtopMetric *self, const GtopFigures *figures, gboolean inverted);
