/* A few metrics of each element over the whole run, for sparklines and charts. The latest ticks have a point
 * each; older points are merged, the more the older they are, so the memory for an element is fixed. */
#pragma once

#include "model/metrics.h"

#define GTOP_HISTORY_POINTS 64 /* the latest ones, which are never merged */

typedef struct GtopHistory GtopHistory;

GtopHistory *gtop_history_new (void);
GtopHistory *gtop_history_copy (const GtopHistory *self);
void gtop_history_free (GtopHistory *self);

/* Adds the model's last tick, and forgets the elements that the model has let go. A new element with the path
 * of one that was just let go, as after a restart, carries on its history. */
void gtop_history_add (GtopHistory *self, const GtopModel *model);
void gtop_history_clear (GtopHistory *self);
gboolean gtop_history_keeps (const GtopMetric *metric);
/* These return NAN where the element has no point, and for a metric that is not kept. */
double gtop_history_get (const GtopHistory *self, guint32 element_id, const GtopMetric *metric,
                         guint ticks_ago);
double gtop_history_mean (const GtopHistory *self, guint32 element_id, const GtopMetric *metric,
                          guint64 from_ns, guint64 to_ns);

typedef enum {
  GTOP_TRACK_LOAD, /* percent */
  GTOP_TRACK_MEMORY,
} GtopTrack;

/* The same for a device or an engine. The load of GTOP_PROCESS_ID is that of its busiest device. */
double gtop_history_device_get (const GtopHistory *self, guint32 id, GtopTrack track, guint ticks_ago);
double gtop_history_device_mean (const GtopHistory *self, guint32 id, GtopTrack track, guint64 from_ns,
                                 guint64 to_ns);
/* When the latest @n_points began: with 0 the end of the history, and with too many its start. */
guint64 gtop_history_time (const GtopHistory *self, guint n_points);
