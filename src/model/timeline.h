/* What a report plots: five metrics of each element, evenly over the whole run. As the run grows,
 * neighbouring columns merge and keep their extremes, so memory is fixed and no spike is lost. It works on
 * raw samples, with no figures built, so that a day of them takes seconds. Belongs to one thread. */
#pragma once

#include "model/metrics.h"

#define GTOP_TIMELINE_COLUMNS 256
#define GTOP_TIMELINE_ELEMENTS 1000

typedef enum {
  GTOP_PLOT_PROCTIME,
  GTOP_PLOT_RATE,
  GTOP_PLOT_FILL, /* of a device: its memory, in bytes */
  GTOP_PLOT_LATENCY,
  GTOP_PLOT_CPU, /* also of the process; of a device's engine: its load */
  GTOP_N_PLOTS
} GtopPlot;

/* @low and @high are those of single ticks, but the @high of a time is that of a single buffer. */
typedef struct {
  float low, mean, high;
  float weight; /* 0 where nothing was measured */
} GtopPoint;

void gtop_point_merge (GtopPoint *self, const GtopPoint *other);
/* The row of the metric table that a point's @mean is a value of. */
const GtopMetric *gtop_plot_metric (GtopPlot plot);

typedef struct GtopTimeline GtopTimeline;

GtopTimeline *gtop_timeline_new (void);
void gtop_timeline_free (GtopTimeline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopTimeline, gtop_timeline_free)

void gtop_timeline_add (GtopTimeline *self, const GtopTick *tick);
/* For a sample that is not stored in its @tick; the tick is added afterwards. A GtopSampleFunc. */
void gtop_timeline_note (const GtopTick *tick, const GtopSample *sample, gpointer self);

/* How many columns begin before @time_ns. */
guint gtop_timeline_columns (const GtopTimeline *self, guint64 time_ns);
/* When @column begins, which is when the one before it ends. */
guint64 gtop_timeline_edge (const GtopTimeline *self, guint column);
GtopPoint gtop_timeline_point (const GtopTimeline *self, guint32 id, GtopPlot plot, guint column);
