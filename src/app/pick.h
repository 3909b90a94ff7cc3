/* Plain `gst-top`: the processes that have the tracer, to read or to choose from. */
#pragma once

#include "app/options.h"
#include "ui/theme.h"

/* On standard output; where there are none, standard error says how to get one. */
void gtop_print_traced (void);
/* Takes the terminal until one is chosen. Returns its id, or 0 if the user leaves or with @error. */
int gtop_pick_traced (const GtopOptions *options, GtopTheme theme, GError **error);
