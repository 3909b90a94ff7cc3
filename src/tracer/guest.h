/* What the tracer's threads owe the program that they live in. */
#pragma once

#include "record/base.h"

/* Starts a thread that takes none of the process's signals: a closed pipe or a file limit is then just an
 * error. */
GThread *gtop_quiet_thread_new (const char *name, GThreadFunc function, gpointer data);

/* A child inherits the locks that other threads hold at a fork, GLib's too, and could never take them. So the
 * tracer's threads do their work between these two, and wait outside them. */
void gtop_work_begin (void);
void gtop_work_end (void);

/* Makes every fork wait for that work, for a tenth of a second at most. @in_child is told whether it did
 * end. */
void gtop_watch_forks (void (*in_child) (gboolean was_at_rest));
