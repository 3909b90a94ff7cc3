/* Where a stream's frames start between two of the kernel's ticks. Reads no clock. */
#pragma once

#include "record/base.h"

#define GTOP_PHASES 32U

static inline guint gtop_phase_of (guint64 now, guint64 tick_ns) {
  return (guint) (now % tick_ns * GTOP_PHASES / tick_ns);
}

/* All zeroes is a new one. */
typedef struct {
  guint8 seen[GTOP_PHASES]; /* frames that came at each phase, in this round */
  guint8 n_seen;
  guint8 is_scattered; /* the last round's came at all phases alike */
  guint32 used;        /* a bit for each phase that a frame has lately been moved to */
  guint32 n_moved;
} GtopPhases;

/* Counts a frame that starts at @now. Returns whether frames keep step with a tick of @tick_ns, which is
 * assumed until there have been enough to tell. */
gboolean gtop_phases_note (GtopPhases *self, guint64 now, guint64 tick_ns);
/* The shortest delay that moves that frame on to a phase whose turn it is: at most @tick_ns and one phase. */
guint64 gtop_phases_delay (GtopPhases *self, guint64 now, guint64 tick_ns);
