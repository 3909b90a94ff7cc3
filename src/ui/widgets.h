/* Small pictures, each filling the first row of its pane. Shape carries their meaning; colour only helps. */
#pragma once

#include "ui/canvas.h"
#include "ui/scene.h"

/* An element's busy share: solid for cpu, shaded for wait, light for runnable, dark for an unknown cause. */
void gtop_draw_busy_bar (GtopPane pane, const GtopElement *element);
void gtop_draw_gauge (GtopPane pane, double percent);
/* A level, by its metric's @key, of the queue that @output leaves: its own lane's, in a multiqueue. */
double gtop_level_at (const GtopPad *output, const char *key);
/* How a state of a thread is drawn. */
gunichar gtop_state_symbol (GtopField state);
GtopStyle gtop_state_style (GtopField state);
/* The symbols and names of the first @n_states, from @column on. */
void gtop_draw_state_legend (GtopPane pane, int column, GtopField n_states);
/* A bar of @percent in one state. */
void gtop_draw_state_bar (GtopPane pane, GtopField state, double percent);
/* All of a thread's time, state after state; what was not measured stays blank. */
void gtop_draw_stacked_bar (GtopPane pane, const GtopStage *stage);
/* A sparkline of @values, one for each column and the newest first, against their peak or @least_top. */
void gtop_draw_points (GtopPane pane, const double *values, double least_top);
/* The newest point is on the right. Shares are drawn against 100%, the rest against their own peak. */
void gtop_draw_sparkline (GtopPane pane, const GtopHistory *history, const GtopElement *element,
                          const GtopMetric *metric);
/* A key of the bottom row, with its label. Returns the column after it, which is @column if it does not fit
 * before @end. */
int gtop_draw_key (GtopPane pane, int column, int end, int key, const char *label);
int gtop_key_width (int key, const char *label);
