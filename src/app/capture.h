/* While the dashboard is up, whatever plugins print to the terminal is kept, and printed when it closes. */
#pragma once

#include "record/base.h"

/* Takes over those of standard output and error that are a terminal. */
void gtop_capture_start (void);
/* Gives them back, and prints the end of what was kept. Safe in a signal handler, and when not started. */
void gtop_capture_stop (void);
