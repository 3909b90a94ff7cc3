/* Makes a change in the pipeline as it was typed, leaving the rest as it is. Each returns NULL where gst-top
 * did not launch the pipeline, or the place is not in the text. Returns: (transfer full) */
#pragma once

#include "model/figures.h"

/* @settings is NAME=VALUE, or several with spaces between; they replace any that the element has. */
char *gtop_launch_with_settings (const GtopElement *element, const char *settings);
/* Puts @queue, an element with its properties, on the link that leaves @output. */
char *gtop_launch_with_queue (const GtopPad *output, const char *queue);
