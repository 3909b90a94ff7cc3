/* The latest values of a few metrics, a point per tick, for sparklines. */
#pragma once

#include "model/metrics.h"

#define GTOP_HISTORY_POINTS 64

typedef struct GtopHistory GtopHistory;

GtopHistory *gtop_history_new (void);
void gtop_history_free (GtopHistory *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopHistory, gtop_history_free)

/* Adds the model's last tick, and forgets the elements that the model has let go. */
void gtop_history_add (GtopHistory *self, const GtopModel *model);
gboolean gtop_history_keeps (const GtopMetric *metric);
/* Returns NAN before the element's first point, and for a metric that is not kept. */
double gtop_history_get (const GtopHistory *self, guint32 element_id, const GtopMetric *metric,
                         guint ticks_ago);
