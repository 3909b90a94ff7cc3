#include "app/progress.h"

#include <stdio.h>
#include <unistd.h>

#define QUIET_US 400000 /* quicker work needs no bar */
#define REDRAW_US 100000
#define BAR "########################"
#define BAR_WIDTH ((int) sizeof BAR - 1)
#define LABEL_WIDTH 8

void gtop_progress_show (GtopProgress *self, const char *label, double fraction) {
  gint64 now = g_get_monotonic_time ();
  if (!self->due_us)
    self->due_us = now + QUIET_US;
  if (now < self->due_us)
    return;
  self->due_us = now + REDRAW_US;
  /* This also fails for anything but a terminal. A job in the background leaves the prompt alone. */
  if (tcgetpgrp (STDERR_FILENO) != getpgrp ())
    return;
  fraction = CLAMP (fraction, 0, 1);
  self->is_shown = TRUE;
  (void) fprintf (stderr, "\r%-*s [%-*.*s] %3d%%", LABEL_WIDTH, label, BAR_WIDTH,
                  (int) (fraction * BAR_WIDTH), BAR, (int) (fraction * 100));
}

void gtop_progress_clear (GtopProgress *self) {
  if (self->is_shown)
    (void) fprintf (stderr, "\r%*s\r", LABEL_WIDTH + BAR_WIDTH + (int) sizeof " [] 100%" - 1, "");
  self->is_shown = FALSE;
}
