/* The panes above every view: the process, its sinks, the verdict and the latest change. */
#pragma once

#include "ui/canvas.h"
#include "ui/scene.h"

/* Draws as much as fits, the verdict before the sinks; with @is_brief, neither. Returns the rows used. */
int gtop_draw_header (GtopPane pane, const GtopScene *scene, gboolean is_brief);
/* Returns: (transfer full): "Change 1: what it was: before against after". */
char *gtop_change_sentence (const GtopChange *change);
GtopStyle gtop_verdict_style (const GtopVerdict *verdict);
