/* One run: takes an input's ticks into the model, shows or prints them, and stops when told to. */
#pragma once

#include "app/options.h"
#include "app/output.h"
#include "source/source.h"
#include "ui/theme.h"

/* Takes @source. With a @theme there is a dashboard. By the time it returns, the terminal has been given
 * back.
 * *@is_stuck is set if the input's threads would not end, and the process must not wait for them. */
gboolean gtop_run (GtopSource *source, const GtopOptions *options, const GtopTheme *theme, GtopOutput *output,
                   gboolean *is_stuck, GError **error);
