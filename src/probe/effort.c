#include "probe/effort.h"

#include "probe/process.h"

#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define STATUS_BYTES 8192
#define STAT_WORDS_BEFORE_FAULTS 7 /* after the name */
#define DESCRIPTOR_SHARE 8         /* the part of the process's limit that counters may take */

const GtopEventPair gtop_hardware_pairs[GTOP_N_PAIRS] = {
  { PERF_TYPE_HARDWARE,
    { PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS },
    { GTOP_CYCLES, GTOP_INSTRUCTIONS } },
  { PERF_TYPE_HARDWARE,
    { PERF_COUNT_HW_BRANCH_INSTRUCTIONS, PERF_COUNT_HW_BRANCH_MISSES },
    { GTOP_BRANCHES, GTOP_BRANCH_MISSES } },
  { PERF_TYPE_HARDWARE,
    { PERF_COUNT_HW_CACHE_REFERENCES, PERF_COUNT_HW_CACHE_MISSES },
    { GTOP_CACHE_REFERENCES, GTOP_CACHE_MISSES } },
};

GtopUsage gtop_usage_own (void) {
  struct rusage usage = { 0 };
  gboolean is_known = getrusage (RUSAGE_THREAD, &usage) == 0;
  return (GtopUsage){ is_known, { usage.ru_nvcsw, usage.ru_nivcsw, usage.ru_minflt, usage.ru_majflt } };
}

static gboolean find_number (const char *status, const char *key, guint base, guint64 *out) {
  const char *line = strstr (status, key);
  if (line)
    *out = g_ascii_strtoull (line + strlen (key), NULL, base);
  return line != NULL;
}

GtopUsage gtop_usage_of (int tid) {
  GtopUsage usage = { 0 };
  char text[STATUS_BYTES];
  if (!gtop_proc_read_task (0, tid, "status", text, sizeof text) ||
      !find_number (text, "\nvoluntary_ctxt_switches:", 10, &usage.totals[0]) ||
      !find_number (text, "\nnonvoluntary_ctxt_switches:", 10, &usage.totals[1]) ||
      !gtop_proc_read_task (0, tid, "stat", text, sizeof text))
    return usage;
  char *at = strrchr (text, ')');
  for (guint i = 0; at && i <= STAT_WORDS_BEFORE_FAULTS; i++)
    at = strchr (at + 1, ' ');
  if (!at)
    return usage;
  usage.totals[2] = g_ascii_strtoull (at, &at, 10);
  g_ascii_strtoull (at, &at, 10); /* its children's */
  usage.totals[3] = g_ascii_strtoull (at, NULL, 10);
  usage.is_known = TRUE;
  return usage;
}

void gtop_usage_put (GtopUsage *reported, const GtopUsage *now, GtopCounters *counters) {
  for (guint i = 0; i < GTOP_N_USAGE && reported->is_known && now->is_known; i++)
    gtop_counters_put (counters, GTOP_VOLUNTARY_SWITCHES + i,
                       gtop_advance (&reported->totals[i], now->totals[i]));
}

gboolean gtop_thread_blocks_signal (int tid, int number) {
  char text[STATUS_BYTES];
  guint64 mask = 0;
  return !gtop_proc_read_task (0, tid, "status", text, sizeof text) ||
         (find_number (text, "\nSigBlk:", 16, &mask) && number <= 64 && (mask >> (number - 1) & 1));
}

guint gtop_event_groups_allowed (void) {
  struct rlimit limit;
  /* A filter may answer with SIGSYS, as systemd's does. */
  if (gtop_process_status (getpid (), "Seccomp:", 0) != 0 || getrlimit (RLIMIT_NOFILE, &limit) != 0)
    return 0;
  return (guint) MIN (limit.rlim_cur, FD_SETSIZE) / DESCRIPTOR_SHARE / 2;
}

/* The program may have closed the descriptor and used its number again. */
static gboolean is_intact (const GtopEventGroup *self, guint member) {
  guint64 id = 0;
  return self->pair && ioctl (self->fds[member], PERF_EVENT_IOC_ID, &id) == 0 && id == self->ids[member];
}

gboolean gtop_event_group_open (GtopEventGroup *self, const GtopEventPair *pair, int tid) {
  *self = (GtopEventGroup){ .pair = pair, .fds = { -1, -1 } };
  for (guint i = 0; i < 2; i++) {
    struct perf_event_attr event = { .type = pair->type,
                                     .size = sizeof event,
                                     .config = pair->configs[i],
                                     .read_format = PERF_FORMAT_GROUP,
                                     .disabled = i == 0,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1 };
    int fd = (int) syscall (SYS_perf_event_open, &event, tid, -1, self->fds[0], PERF_FLAG_FD_CLOEXEC);
    if (fd < 0 || ioctl (fd, PERF_EVENT_IOC_ID, &self->ids[i]) != 0) {
      if (fd >= 0)
        close (fd);
      gtop_event_group_close (self);
      return FALSE;
    }
    self->fds[i] = fd;
  }
  ioctl (self->fds[0], PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
  return TRUE;
}

void gtop_event_group_put (GtopEventGroup *self, GtopCounters *counters) {
  guint64 reading[3]; /* how many there are, and each */
  if (!is_intact (self, 0) || read (self->fds[0], reading, sizeof reading) != sizeof reading)
    return;
  for (guint i = 0; i < 2; i++)
    gtop_counters_put (counters, self->pair->fields[i], gtop_advance (&self->reported[i], reading[i + 1]));
}

void gtop_event_group_close (GtopEventGroup *self) {
  for (guint i = 0; i < 2; i++)
    if (is_intact (self, i))
      close (self->fds[i]);
  *self = (GtopEventGroup){ 0 };
}
