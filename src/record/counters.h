/* What was measured of one entity over some time. Counters merge, so a tick, a window and a whole run are
 * all the same type. */
#pragma once

#include "record/histogram.h"

/* The numbers are stored in recordings: append only. Times are ns. Fields add up unless noted. */
typedef enum {
  /* A share: one element's part of one thread. The first seven add up to the thread's wall time. */
  GTOP_CPU, /* also of the process */
  GTOP_WAIT,
  GTOP_RUNNABLE,
  GTOP_CLOCK,
  GTOP_BLOCKED,
  GTOP_STARVED,
  GTOP_PAUSED,
  GTOP_POOL, /* the part of BLOCKED spent waiting for a buffer pool */
  GTOP_APP,  /* the part of CPU, WAIT and RUNNABLE spent in pad probes; also of the pad that has them */
  /* A pad. */
  GTOP_BUFFERS,
  GTOP_BYTES,
  GTOP_MEDIA, /* the buffers' durations */
  GTOP_GAPS,  /* the times between buffers: with few of them, a truer base for a rate than the tick */
  GTOP_GAP,   /* the longest time between two buffers; merges as a maximum */
  GTOP_IDLE,  /* since the last buffer; the latest value stands */
  /* An element. */
  GTOP_SPAN, /* how long it was running; also of a thread and of the process */
  GTOP_DROPPED,
  GTOP_WORKER_CPU,
  GTOP_WORKER_RUNNABLE,
  GTOP_WORKER_PEAK, /* CPU plus runnable of its busiest worker thread */
  GTOP_PACKETS_LOST,
  GTOP_PACKETS_LATE,
  /* A queue, or a multiqueue's source pad: each level times the ms that it stood for. */
  GTOP_LEVEL_MS,
  GTOP_LEVEL_BUFFERS,
  GTOP_LEVEL_BYTES,
  GTOP_LEVEL_TIME_US,
  GTOP_LEVEL_PERMILLE,
  /* The process. */
  GTOP_RSS_BYTES,  /* the latest value stands */
  GTOP_CORES_IDLE, /* idle time of the cores that it may use */
  GTOP_HOT,        /* time for which the CPU was slowed down for heat */
  GTOP_UNTRACKED,  /* elements and threads past the limits; the latest value stands */
  /* An element whose threads are unknown: the timed buffers that were inside it together with another. */
  GTOP_HELD_BUFFERS,
  GTOP_HELD_TIME,
  /* The process: readings of the whole machine's load, and the sums of their means and of their maxima. */
  GTOP_LOAD_READINGS,
  GTOP_LOAD_PERMILLE,
  GTOP_LOAD_PEAK_PERMILLE,
  GTOP_FORGOTTEN, /* the process, in totals: elements so long gone that they are left out */
  /* A function or a site. The process: 0, to say that sampling was on. An element, in recordings of
   * 0.1.0: those of its samples that were taken at the kernel's tick. */
  GTOP_SAMPLES,
  /* A thread. */
  GTOP_VOLUNTARY_SWITCHES,
  GTOP_FORCED_SWITCHES,
  GTOP_MINOR_FAULTS,
  GTOP_MAJOR_FAULTS,
  /* A thread, in pairs. A pair may have been counted for only part of the time, so only its ratio holds. */
  GTOP_CYCLES,
  GTOP_INSTRUCTIONS,
  GTOP_BRANCHES,
  GTOP_BRANCH_MISSES,
  GTOP_CACHE_REFERENCES,
  GTOP_CACHE_MISSES,
  GTOP_LATE_FRAMES, /* the process: all that were found, of which episodes keep some */
  GTOP_IN_STEP,     /* an element: those of its samples that were taken in step with its work */
  /* An appsink, over the time in which the application always had another buffer waiting. */
  GTOP_BEHIND_MS, /* added at each taking, and 0 while the next is not overdue */
  GTOP_BEHIND_GIVEN,
  GTOP_BEHIND_TAKEN,
  GTOP_N_FIELDS
} GtopField;

#define GTOP_N_STATES (GTOP_PAUSED + 1)

/* Enough for a share, a pad or an element. */
#define GTOP_FEW_FIELDS 9

/* All zeroes means that nothing was measured. An entity has few of the fields, and at thousands of elements
 * fetching memory is most of the work, so only the known values are kept, in the order of their fields. */
typedef struct {
  guint64 known; /* a bit per field */
  guint64 *many; /* nullable: takes the place of @few once that is too small */
  guint64 few[GTOP_FEW_FIELDS];
  GtopHistogram proctime, latency; /* of an element */
} GtopCounters;

static inline gboolean gtop_counters_has (const GtopCounters *self, GtopField field) {
  return (self->known >> field & 1) != 0;
}

static inline const guint64 *gtop_counters_values (const GtopCounters *self) {
  return self->many ? self->many : self->few;
}

/* Returns 0 where @field was not measured. */
guint64 gtop_count (const GtopCounters *self, GtopField field);
/* Returns NAN where @field was not measured. */
double gtop_counters_get (const GtopCounters *self, GtopField field);
/* Marks @field as measured and merges @value into it by the field's rule. */
void gtop_counters_put (GtopCounters *self, GtopField field, guint64 value);
/* Gives @field another value, if it was measured. */
void gtop_counters_replace (GtopCounters *self, GtopField field, guint64 value);
/* @later covers time after, or beside, that of @self. */
void gtop_counters_merge (GtopCounters *self, const GtopCounters *later);
/* The same for all but the histograms. */
void gtop_counters_merge_values (GtopCounters *self, const GtopCounters *later);
void gtop_counters_clear (GtopCounters *self);
