/* While the dashboard is up, whatever plugins print to the terminal is kept, and printed when it closes. */
#pragma once

#include "record/base.h"

/* Takes over those of standard output and error that are a terminal. */
void gtop_capture_start (void);
/* Calls @on_line for each whole line that has been kept since the last call, without its colours. */
void gtop_capture_read (void (*on_line) (const char *line, gpointer data), gpointer data);
/* Gives them back, and prints the end of what was kept. Safe in a signal handler, and when not started. */
void gtop_capture_stop (void);
