/* Which elements of a graph work on a device, copy to or from it, or wait for it. */
#pragma once

#include "diagnose/graph.h"
#include "model/links.h"

#define GTOP_DEVICE_IN_USE_PCT 2

typedef struct {
  const GtopGraph *graph;
  double load_pct; /* NAN where not measured */
} GtopDeviceUse;

/* An element such as gldownload begins a copy that ends in whichever element maps the frame. */
gboolean gtop_takes_part_in_copy (const GtopElement *element);
gboolean gtop_shows_device_work (const GtopDeviceUse *self, const GtopElement *element);
/* The CPU time in which @element was sampled inside a GPU's driver, or reading the clock and yielding for it;
 * 0 where that is little, or was not sampled. */
double gtop_time_in_driver (const GtopElement *element);
/* Whether @share is of a download far too slow for its bytes, which thus waits for earlier work. */
gboolean gtop_is_slow_download (const GtopDeviceUse *self, const GtopShare *share);
/* A device works after the element that asked for it has returned. @share may be NULL.
 * Returns: (transfer container): the elements whose work its time may be; none where it is surely its own. */
GPtrArray *gtop_device_suspects (const GtopGraph *graph, const GtopShare *share);
/* The frames a second that a sink takes at @input and does not drop. */
double gtop_shown_rate (const GtopPad *input);
/* The figures are the process's, and another of its graphs may be the one that uses the device. */
gboolean gtop_graph_uses_device (const GtopDeviceUse *self);
/* By how much @graph could speed up before its GPU was full, if @free_of_cost, which may be NULL, took no
 * time; INFINITY where that is not known. */
double gtop_graph_device_gain (const GtopGraph *graph, const GtopElement *free_of_cost);
/* How long @stage's elements waited for GL's one thread, which no queue can split. */
double gtop_stage_gl_wait (const GtopStage *stage);
