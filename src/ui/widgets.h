/* Small pictures, each filling the first row of its pane. Shape carries their meaning; colour only helps. */
#pragma once

#include "ui/canvas.h"
#include "ui/scene.h"

/* An element's busy share: solid for cpu, shaded for wait, light for runnable. */
void gtop_draw_busy_bar (GtopPane pane, const GtopElement *element);
void gtop_draw_gauge (GtopPane pane, double percent);
/* The newest point is on the right. Shares are drawn against 100%, the rest against their own peak. */
void gtop_draw_sparkline (GtopPane pane, const GtopHistory *history, const GtopElement *element,
                          const GtopMetric *metric);
