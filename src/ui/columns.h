/* Which columns a table has, and how wide, for its elements and the room there is. */
#pragma once

#include "ui/view.h"

/* What some element must have, for a column to be shown without being asked for. */
typedef enum {
  GTOP_NEEDS_NOTHING,
  GTOP_NEEDS_VALUE,
  GTOP_NEEDS_ABOVE_ZERO,
} GtopColumnNeed;

typedef struct {
  const char *key; /* NULL ends a list of them */
  int width;
  int rank; /* the lowest are kept on a narrow screen */
  GtopColumnNeed need;
} GtopColumnSpec;

extern const GtopColumnSpec gtop_element_columns[], gtop_queue_columns[];

typedef struct {
  const GtopMetric *metric; /* NULL for the history */
  int width;
} GtopColumn;

typedef struct {
  GtopColumn at[GTOP_MAX_METRICS + 1];
  int count;
} GtopColumns;

#define GTOP_TREE_INDENT 2

/* What a table is sorted by. Queues are never busy, so for them that stands for their level. */
const GtopMetric *gtop_columns_sort (const GtopSettings *settings, const GtopColumnSpec *specs);
/* The name comes first. The user's choice of columns holds for gtop_element_columns. */
GtopColumns gtop_columns_choose (const GtopListing *listing, const GtopColumnSpec *specs, int total_width);
/* Returns: the metric to the left (-1) or right (1) of the sorted one, shown or not. */
const GtopMetric *gtop_columns_neighbour (const GtopSettings *settings, const GtopColumnSpec *specs,
                                          int direction);
