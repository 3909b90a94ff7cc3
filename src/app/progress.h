/* A bar on standard error for work that turns out to be long. It shows only on a terminal. */
#pragma once

#include "record/base.h"

/* All zeroes is work that has yet to begin. */
typedef struct {
  gint64 due_us;
  gboolean is_shown;
} GtopProgress;

/* Call as often as is convenient; @fraction is from 0 to 1. */
void gtop_progress_show (GtopProgress *self, const char *label, double fraction);
/* Takes the bar away, so that something else can be printed. */
void gtop_progress_clear (GtopProgress *self);
