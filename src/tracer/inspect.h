/* Reads what hooks do not see: names, links, caps, states and settings. */
#pragma once

#include "tracer/objects.h"

typedef enum {
  GTOP_INSPECT_FIRST, /* about to start */
  GTOP_INSPECT_TICK,
  GTOP_INSPECT_FINAL, /* about to stop */
} GtopInspection;

/* Brings the descriptions of @node and its ports up to date. Getters take the element's locks, so call it
 * with none held, and never from a hook that a pad runs. */
void gtop_inspect (GtopNode *node, GstElement *element, GtopInspection when);

/* Returns: (transfer full): a snapshot of @element's pads. */
GPtrArray *gtop_list_pads (GstElement *element);
