/* How fast an application takes buffers out of an appsink while it has more waiting, which is as fast as it
 * can. Time counts from one taking to the next, so that a pause before a batch is not taken for slowness. */
#pragma once

#include "record/counters.h"

typedef struct {
  guint64 given, dropped; /* so far; @given may be a little too low, never too high */
  guint64 level;
  guint32 flushes;    /* so far */
  guint64 elapsed_ms; /* since the reading before */
} GtopUptakeReading;

/* All zeroes to start with. */
typedef struct {
  guint64 given, dropped;         /* at the last reading */
  guint32 flushes;                /* the same */
  guint64 losing_ms;              /* for how much longer the last drop counts */
  guint64 given_then, taken_then; /* at the last reading that found more taken */
  guint64 since_ms, last_wait_ms; /* since then; from the one before to then */
  gboolean was_behind;            /* then */
} GtopUptake;

/* Adds to @counters' GTOP_BEHIND_ fields. */
void gtop_uptake_note (GtopUptake *self, const GtopUptakeReading *reading, GtopCounters *counters);
