/* A run as Prometheus series. Each tick is added to totals of their own, which only grow, whatever is reset,
 * restarted or forgotten in the model. */
#pragma once

#include "diagnose/verdict.h"

#define GTOP_PROMETHEUS_MAX_ELEMENTS 500

typedef struct GtopPrometheus GtopPrometheus;

GtopPrometheus *gtop_prometheus_new (void);
void gtop_prometheus_free (GtopPrometheus *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopPrometheus, gtop_prometheus_free)

/* Call after each tick that @model takes. */
void gtop_prometheus_add (GtopPrometheus *self, const GtopModel *model);
/* In the text format, version 0.0.4. Gauges are of @model's window; what was not measured has no series. */
void gtop_prometheus_write (GtopPrometheus *self, const GtopModel *model, GString *out);
