/* Charts with axes and units. Each has a title in its first row and its horizontal axis in the last. */
#pragma once

#include "ui/canvas.h"
#include "ui/scene.h"

/* The history of the metric with @key, with the changes to the pipeline marked by their numbers. It has a
 * column for each of the latest ticks or, where the figures are the whole run's, all of the run. */
void gtop_draw_chart (GtopPane pane, const GtopScene *scene, const GtopElement *element, const char *key,
                      const char *title);
/* The same for a device or an engine; @latest follows the title. */
void gtop_draw_device_chart (GtopPane pane, const GtopScene *scene, guint32 id, GtopTrack track,
                             const char *title, double latest);
/* Durations on a logarithmic axis, against their share of the samples. */
void gtop_draw_histogram (GtopPane pane, const GtopHistogram *histogram, const char *title);
