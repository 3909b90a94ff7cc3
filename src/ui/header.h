/* The panes above the table: the process, its sinks, and the verdict. */
#pragma once

#include "ui/canvas.h"
#include "ui/scene.h"

/* Draws as much as fits, the verdict before the sinks. Returns the rows used. */
int gtop_draw_header (GtopPane pane, const GtopScene *scene);
GtopStyle gtop_verdict_style (const GtopVerdict *verdict);
