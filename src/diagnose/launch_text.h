/* Makes a change in the pipeline as it was typed, leaving the rest as it is. */
#pragma once

#include "model/figures.h"

typedef struct GtopLaunchText GtopLaunchText;

/* Finds the elements of @figures in @text or, if that is NULL, in the text that the process was launched
 * with. Borrows both. */
GtopLaunchText *gtop_launch_text_new (const GtopFigures *figures, const char *text);
void gtop_launch_text_free (GtopLaunchText *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopLaunchText, gtop_launch_text_free)

/* These two return the changed text, or NULL where the place is not in it. Returns: (transfer full) */

/* @settings is NAME=VALUE, or several with spaces between; they replace any that the element has. */
char *gtop_launch_with_settings (const GtopLaunchText *self, const GtopElement *element,
                                 const char *settings);
/* Puts @queue, an element with its properties, on the link that leaves @output. */
char *gtop_launch_with_queue (const GtopLaunchText *self, const GtopPad *output, const char *queue);
