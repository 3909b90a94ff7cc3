/* One run: takes an input's ticks into the model, shows or prints them, and stops when told to. */
#pragma once

#include "app/options.h"
#include "app/output.h"
#include "source/source.h"
#include "ui/theme.h"

typedef struct {
  gboolean is_stuck; /* the input's threads would not end, and the process must not wait for them */
  int exit_status;   /* of a program that was run, or of a gate that failed */
} GtopOutcome;

/* Takes @source. With a @theme there is a dashboard. By the time it returns, the terminal has been given
 * back. */
gboolean gtop_run (GtopSource *source, const GtopOptions *options, const GtopTheme *theme, GtopOutput *output,
                   GtopOutcome *outcome, GError **error);
