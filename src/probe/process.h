/* What /proc tells of other processes. Any of them may be gone at any moment, and all text is theirs. */
#pragma once

#include "probe/proc.h"

typedef struct {
  char name[GTOP_THREAD_NAME_BYTES];
  char state; /* as in ps: 'T' is stopped */
  int parent, group, session;
  guint64 cpu_ns;     /* in steps of a clock tick */
  guint64 started_ns; /* since boot: with the id, it tells one process from the next to get that id */
  guint64 rss_bytes;
  guint32 ignored_signals; /* bit 0 is signal 1 */
} GtopStat;

gboolean gtop_stat_parse (GtopStat *self, const char *text);
/* Of a thread, or with @tid 0 of the process. Returns FALSE once it has ended. */
gboolean gtop_process_stat (int pid, int tid, GtopStat *out);
/* The last number on the line of its status that starts with @key, such as "Tgid:"; or else @fallback. */
gint64 gtop_process_status (int pid, const char *key, gint64 fallback);
/* Whether it is this user's, or this user is root. */
gboolean gtop_process_is_ours (int pid);
/* How far its monotonic clock is ahead of this process's: not 0 in a container that was restored. */
gint64 gtop_process_clock_lead_ns (int pid);

/* Returns: (transfer full) (nullable): the value that it started with. */
char *gtop_process_getenv (int pid, const char *name);
/* Returns: (transfer full) (nullable) */
char *gtop_process_command_line (int pid);
/* Returns: (transfer full) (nullable): a path from here to the library that it has loaded. */
char *gtop_process_library (int pid, const char *name);

/* Returns: (transfer full): the ids of its threads, as ints. */
GArray *gtop_process_threads (int pid);
/* Returns: (transfer full): the ids of what descends from @pid, parents first, as ints. Those in @spared,
 * which may be NULL, are left out with all theirs. */
GArray *gtop_process_descendants (int pid, const GArray *spared);
gboolean gtop_ids_contain (const GArray *ids, int id);
