#include "probe/effort.h"

#include "probe/process.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define STATUS_BYTES 8192
#define STAT_WORDS_BEFORE_FAULTS 7 /* after the name */
#define DESCRIPTOR_SHARE 8         /* the part of the process's limit that events may take */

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

GtopUsage gtop_usage_of (int tid, char name[GTOP_THREAD_NAME_BYTES]) {
  GtopUsage usage = { 0 };
  char text[STATUS_BYTES];
  if (!gtop_proc_read_task (0, tid, "status", text, sizeof text) ||
      !find_number (text, "\nvoluntary_ctxt_switches:", 10, &usage.totals[0]) ||
      !find_number (text, "\nnonvoluntary_ctxt_switches:", 10, &usage.totals[1]) ||
      !gtop_proc_read_task (0, tid, "stat", text, sizeof text))
    return usage;
  char *at = strrchr (text, ')'), *opening = strchr (text, '(');
  if (name && opening && at > opening)
    g_strlcpy (name, opening + 1, MIN (at - opening, GTOP_THREAD_NAME_BYTES));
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
  return (guint) MIN (limit.rlim_cur, FD_SETSIZE) / DESCRIPTOR_SHARE / 3;
}

/* The program may have closed the descriptor and used its number again. */
static gboolean is_intact (const GtopEvent *self) {
  guint64 id = 0;
  return self->id && ioctl (self->fd, PERF_EVENT_IOC_ID, &id) == 0 && id == self->id;
}

/* Opens it for user space only. Without a @leader it is one itself, and has yet to be enabled. */
static gboolean open_event (GtopEvent *self, struct perf_event_attr *event, int tid,
                            const GtopEvent *leader) {
  event->size = sizeof *event;
  event->disabled = !leader;
  event->exclude_kernel = event->exclude_hv = 1;
  *self = (GtopEvent){ .fd = (int) syscall (SYS_perf_event_open, event, tid, -1, leader ? leader->fd : -1,
                                            PERF_FLAG_FD_CLOEXEC) };
  if (self->fd >= 0 && ioctl (self->fd, PERF_EVENT_IOC_ID, &self->id) != 0)
    close (self->fd);
  return self->id != 0;
}

void gtop_event_close (GtopEvent *self) {
  if (is_intact (self)) {
    ioctl (self->fd, PERF_EVENT_IOC_DISABLE, 0); /* the child of a fork may have it open too */
    close (self->fd);
  }
  *self = (GtopEvent){ 0 };
}

gboolean gtop_event_open_alarm (GtopEvent *self, int tid, guint64 period_ns, int signal) {
  struct perf_event_attr event = { .type = PERF_TYPE_SOFTWARE,
                                   .config = PERF_COUNT_SW_TASK_CLOCK,
                                   .sample_period = period_ns };
  if (open_event (self, &event, tid, NULL) &&
      fcntl (self->fd, F_SETOWN_EX, &(struct f_owner_ex){ F_OWNER_TID, tid }) == 0 &&
      fcntl (self->fd, F_SETSIG, signal) == 0 && fcntl (self->fd, F_SETFL, O_ASYNC) == 0 &&
      ioctl (self->fd, PERF_EVENT_IOC_ENABLE, 0) == 0)
    return TRUE;
  gtop_event_close (self);
  return FALSE;
}

gboolean gtop_event_group_open (GtopEventGroup *self, const GtopEventPair *pair, int tid) {
  *self = (GtopEventGroup){ .pair = pair };
  for (guint i = 0; i < 2; i++) {
    struct perf_event_attr event = { .type = pair->type,
                                     .config = pair->configs[i],
                                     .read_format = PERF_FORMAT_GROUP };
    if (!open_event (&self->events[i], &event, tid, i > 0 ? self->events : NULL)) {
      gtop_event_group_close (self);
      return FALSE;
    }
  }
  ioctl (self->events[0].fd, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
  return TRUE;
}

void gtop_event_group_put (GtopEventGroup *self, GtopCounters *counters) {
  guint64 reading[3]; /* how many there are, and each */
  if (!is_intact (self->events) || read (self->events[0].fd, reading, sizeof reading) != sizeof reading)
    return;
  for (guint i = 0; i < 2; i++)
    gtop_counters_put (counters, self->pair->fields[i], gtop_advance (&self->reported[i], reading[i + 1]));
}

void gtop_event_group_close (GtopEventGroup *self) {
  for (guint i = 0; i < 2; i++)
    gtop_event_close (&self->events[i]);
  *self = (GtopEventGroup){ 0 };
}
