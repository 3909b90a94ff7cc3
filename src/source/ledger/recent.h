/* A trace's latest timings and queue levels, one by one, for a timeline. */
#pragma once

#include "record/tick.h"

#define GTOP_RECENT_EVENTS 16384U

typedef struct {
  const GtopEntity *element; /* borrowed, and named only when the tail is made */
  guint64 end, value;
  GtopSliceKind kind;
} GtopRecentEvent;

typedef struct {
  guint64 count;
  GtopRecentEvent events[GTOP_RECENT_EVENTS];
} GtopRecent;

/* @self may be NULL. */
static inline void gtop_recent_add (GtopRecent *self, GtopRecentEvent event) {
  if (self)
    self->events[self->count++ % GTOP_RECENT_EVENTS] = event;
}

/* Adds them to @tick, which ends at @end on the trace's clock. */
void gtop_recent_tell (const GtopRecent *self, GtopTick *tick, guint64 end);
