/* What the kernel knows about this process's threads. Any thread may call these. */
#pragma once

#include "record/base.h"

#include <time.h>

#define GTOP_THREAD_NAME_BYTES 16

/* Reads a small kernel file into @text, ending it with a NUL. Returns FALSE if it is absent or empty. */
gboolean gtop_proc_read (const char *path, char *text, gsize size);
/* The same for a thread's @file; @pid 0 is this process. */
gboolean gtop_proc_read_task (int pid, int tid, const char *file, char *text, gsize size);

/* Returns 0 where @clock cannot be read, as that of a thread that has exited. */
static inline guint64 gtop_clock_ns (clockid_t clock) {
  struct timespec now;
  return clock_gettime (clock, &now) == 0 ? (guint64) now.tv_sec * GTOP_SECOND + (guint64) now.tv_nsec : 0;
}

/* The time between two of the kernel's ticks. */
guint64 gtop_proc_tick_ns (void);
int gtop_proc_own_tid (void);
clockid_t gtop_proc_thread_clock (int tid);
/* Returns 0 once the thread has exited. */
guint64 gtop_proc_thread_cpu_ns (int tid);
/* Time spent ready to run with no core. Returns FALSE where the kernel does not keep it. */
gboolean gtop_proc_thread_runnable_ns (int tid, guint64 *out);
/* The same and the CPU time, for a thread of any process; @pid 0 is this one. */
gboolean gtop_proc_schedstat (int pid, int tid, guint64 *cpu_ns, guint64 *runnable_ns);
gboolean gtop_proc_thread_name (int tid, char name[GTOP_THREAD_NAME_BYTES]);
/* Much cheaper than listing them. Returns 0 where /proc is not mounted. */
guint gtop_proc_thread_count (void);
/* Returns: (transfer full): an array of int. */
GArray *gtop_proc_list_threads (void);
/* Returns: (transfer full): those names in @folder that are numbers, as an array of int. */
GArray *gtop_proc_list_ids (const char *folder);
gboolean gtop_proc_rss_bytes (guint64 *out);
