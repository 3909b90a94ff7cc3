/* Tells whether events come on a timer that keeps step with the kernel's tick. Reads no clock. */
#pragma once

#include "tracer/phase.h"

/* All zeroes is a new one. */
typedef struct {
  guint64 last_at, last_gap;
  guint64 period; /* the latest gap that came twice running */
  struct {
    guint64 first_at;
    guint8 seen[GTOP_PHASES];
    guint16 n_seen, n_regular, squares; /* @squares: the sum of those of @seen */
  } round;
  /* The last finding. */
  guint64 holds_until;
  guint32 crowded;  /* a bit for each phase that the events came at */
  guint32 n_strays; /* the latest events, which came at none of them */
} GtopRhythm;

/* Counts an event, which is no earlier than the last. */
void gtop_rhythm_note (GtopRhythm *self, guint64 time, guint64 tick_ns);

/* Unlike gtop_phases_note, it takes evidence: 7 to 128 events. */
static inline gboolean gtop_rhythm_keeps_step (const GtopRhythm *self, guint64 now) {
  return now < self->holds_until;
}
