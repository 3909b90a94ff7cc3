/* What the kernel and the processor count for a thread of this process, apart from time. */
#pragma once

#include "probe/proc.h"
#include "record/counters.h"

#define GTOP_N_USAGE (GTOP_MAJOR_FAULTS - GTOP_VOLUNTARY_SWITCHES + 1)
#define GTOP_N_PAIRS 3

/* Running totals, in the order of the fields from GTOP_VOLUNTARY_SWITCHES. */
typedef struct {
  gboolean is_known;
  guint64 totals[GTOP_N_USAGE];
} GtopUsage;

GtopUsage gtop_usage_own (void);
/* Where it is known, the thread's name comes with it; @name is nullable. */
GtopUsage gtop_usage_of (int tid, char name[GTOP_THREAD_NAME_BYTES]);
/* Puts how far @now has passed *@reported, which catches up. */
void gtop_usage_put (GtopUsage *reported, const GtopUsage *now, GtopCounters *counters);
/* Also TRUE once the thread has exited. */
gboolean gtop_thread_blocks_signal (int tid, int number);

/* A perf event's descriptor. All zeroes is a closed one. */
typedef struct {
  int fd;
  guint64 id;
} GtopEvent;

/* Has thread @tid sent @signal for each @period_ns of its CPU time that ends in user space. Unlike a POSIX
 * timer, this does not wait for the kernel's tick. Returns FALSE where it is refused. */
gboolean gtop_event_open_alarm (GtopEvent *self, int tid, guint64 period_ns, int signal);
void gtop_event_close (GtopEvent *self);

/* Two events whose ratio is wanted. As one group they are always counted over the very same time. */
typedef struct {
  guint32 type; /* as in perf_event_attr, with the next */
  guint64 configs[2];
  GtopField fields[2];
} GtopEventPair;

extern const GtopEventPair gtop_hardware_pairs[GTOP_N_PAIRS];

/* All zeroes is a closed one. */
typedef struct {
  const GtopEventPair *pair;
  GtopEvent events[2];
  guint64 reported[2];
} GtopEventGroup;

/* How many groups, and as many alarms, this process can spare descriptors for: none where asking might get it
 * killed. */
guint gtop_event_groups_allowed (void);
/* Counts in user space only. Returns FALSE where the kernel or the processor refuses either event. */
gboolean gtop_event_group_open (GtopEventGroup *self, const GtopEventPair *pair, int tid);
/* Puts both counts since the last call, or neither. */
void gtop_event_group_put (GtopEventGroup *self, GtopCounters *counters);
void gtop_event_group_close (GtopEventGroup *self);
