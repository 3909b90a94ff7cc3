/* Signals, and the ways a process can end that must still give the terminal back. */
#pragma once

#include "record/base.h"

/* After a crash, gives the terminal back, says which element was running, and dies of the same signal. */
void gtop_catch_crashes (void);
/* Lets the calling thread report a crash even when its stack has overflowed. */
void gtop_prepare_thread_for_crash (void);
/* Whether the signal is, as it may be by the wish of whoever started gst-top. */
gboolean gtop_is_ignored (int number);
