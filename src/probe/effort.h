/* What the kernel and the processor count for a thread of this process, apart from time. */
#pragma once

#include "record/counters.h"

#define GTOP_N_USAGE (GTOP_MAJOR_FAULTS - GTOP_VOLUNTARY_SWITCHES + 1)
#define GTOP_N_PAIRS 3

/* Running totals, in the order of the fields from GTOP_VOLUNTARY_SWITCHES. */
typedef struct {
  gboolean is_known;
  guint64 totals[GTOP_N_USAGE];
} GtopUsage;

GtopUsage gtop_usage_own (void);
GtopUsage gtop_usage_of (int tid);
/* Puts how far @now has passed *@reported, which catches up. */
void gtop_usage_put (GtopUsage *reported, const GtopUsage *now, GtopCounters *counters);
/* Also TRUE once the thread has exited. */
gboolean gtop_thread_blocks_signal (int tid, int number);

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
  int fds[2];
  guint64 ids[2], reported[2];
} GtopEventGroup;

/* How many groups this process can spare descriptors for: none where asking might get it killed. */
guint gtop_event_groups_allowed (void);
/* Counts in user space only. Returns FALSE where the kernel or the processor refuses either event. */
gboolean gtop_event_group_open (GtopEventGroup *self, const GtopEventPair *pair, int tid);
/* Puts both counts since the last call, or neither. */
void gtop_event_group_put (GtopEventGroup *self, GtopCounters *counters);
void gtop_event_group_close (GtopEventGroup *self);
