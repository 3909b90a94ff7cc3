#include "probe/proc.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TASKS "/proc/self/task"

gboolean gtop_proc_read (const char *path, char *text, gsize size) {
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return FALSE;
  ssize_t got = read (fd, text, size - 1);
  close (fd);
  text[MAX (got, 0)] = '\0';
  return got > 0;
}

gboolean gtop_proc_read_task (int pid, int tid, const char *file, char *text, gsize size) {
  char path[64];
  if (pid)
    g_snprintf (path, sizeof path, "/proc/%d/task/%d/%s", pid, tid, file);
  else
    g_snprintf (path, sizeof path, TASKS "/%d/%s", tid, file);
  return gtop_proc_read (path, text, size);
}

guint64 gtop_proc_tick_ns (void) {
  static guint32 known_ns; /* any thread may find it out */
  if (G_UNLIKELY (!GTOP_LOAD (known_ns))) {
    struct timespec tick = { 0 };
    clock_getres (CLOCK_MONOTONIC_COARSE, &tick);
    GTOP_STORE (known_ns, MAX ((guint32) tick.tv_nsec, GTOP_MS));
  }
  return GTOP_LOAD (known_ns);
}

int gtop_proc_own_tid (void) {
  return (int) syscall (SYS_gettid);
}

clockid_t gtop_proc_thread_clock (int tid) {
  /* The kernel's encoding of a thread's clock, as pthread_getcpuclockid makes it from a pthread_t. */
  return (clockid_t) (~(guint) tid << 3 | 6);
}

guint64 gtop_proc_thread_cpu_ns (int tid) {
  return gtop_clock_ns (gtop_proc_thread_clock (tid));
}

gboolean gtop_proc_schedstat (int pid, int tid, guint64 *cpu_ns, guint64 *runnable_ns) {
  char text[96], *at;
  if (!gtop_proc_read_task (pid, tid, "schedstat", text, sizeof text))
    return FALSE;
  *cpu_ns = g_ascii_strtoull (text, &at, 10);
  *runnable_ns = g_ascii_strtoull (at, &at, 10);
  return g_ascii_strtoull (at, NULL, 10) > 0; /* "0 0 0" where accounting is off */
}

gboolean gtop_proc_thread_runnable_ns (int tid, guint64 *out) {
  guint64 cpu;
  return gtop_proc_schedstat (0, tid, &cpu, out);
}

gboolean gtop_proc_thread_name (int tid, char name[GTOP_THREAD_NAME_BYTES]) {
  char text[GTOP_THREAD_NAME_BYTES + 1];
  if (!gtop_proc_read_task (0, tid, "comm", text, sizeof text))
    return FALSE;
  g_strlcpy (name, g_strchomp (text), GTOP_THREAD_NAME_BYTES);
  return TRUE;
}

guint gtop_proc_thread_count (void) {
  struct stat info;
  return stat (TASKS, &info) == 0 ? (guint) gtop_minus (info.st_nlink, 2) : 0;
}

GArray *gtop_proc_list_ids (const char *folder) {
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (int));
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name (dir));) {
    int id = (int) g_ascii_strtoll (name, NULL, 10);
    if (id > 0)
      g_array_append_val (ids, id);
  }
  return ids;
}

GArray *gtop_proc_list_threads (void) {
  return gtop_proc_list_ids (TASKS);
}

gboolean gtop_proc_rss_bytes (guint64 *out) {
  char text[128], *at;
  if (!gtop_proc_read ("/proc/self/statm", text, sizeof text))
    return FALSE;
  g_ascii_strtoull (text, &at, 10);
  *out = g_ascii_strtoull (at, NULL, 10) * (guint64) sysconf (_SC_PAGESIZE);
  return TRUE;
}
