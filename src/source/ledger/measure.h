/* Enters what an event measured, at the ledger's time. A NULL pad or thread is passed over. */
#pragma once

#include "source/ledger/roster.h"

#define GTOP_NO_TIME G_MAXUINT64

static inline void gtop_enter_sighting (GtopLedger *ledger, GtopPort *port, GtopWitness witness) {
  if (!port)
    return;
  port->seen[witness]++;
  port->first_at = MIN (port->first_at, ledger->now);
  port->last_at = ledger->now;
}

/* @duration may be GTOP_NO_TIME. */
void gtop_enter_buffer (GtopLedger *ledger, GtopPort *port, guint64 bytes, guint64 duration);
/* A buffer left by @output, @ns after the element's latest input. */
void gtop_enter_proctime (GtopLedger *ledger, GtopPort *output, guint64 ns);
/* A buffer left by @output at @departure, on any one clock, @ns after that same buffer came in. */
void gtop_enter_stay (GtopLedger *ledger, GtopPort *output, guint64 departure, guint64 ns);
/* A buffer reached @to, @ns after it left the source at @from. */
void gtop_enter_transit (GtopLedger *ledger, GtopPort *from, GtopPort *to, guint64 ns);
/* A queue pushed a buffer. A limit of 0 is none. */
void gtop_enter_level (GtopLedger *ledger, GtopPort *output, const guint64 levels[GTOP_N_LEVELS],
                       const guint64 limits[GTOP_N_LEVELS]);
/* What has passed since the last such report. The first only starts the clock: its period is unknown. */
void gtop_enter_frame_count (GtopLedger *ledger, GtopPort *port, double frames);
void gtop_enter_bit_count (GtopLedger *ledger, GtopPort *port, double bits);
/* The load of each of the machine's cores, in percent. */
void gtop_enter_core_loads (GtopLedger *ledger, const float *loads, guint n_cores);
/* The CPU time that a thread or the process has used in all, or its load since the last reading. */
void gtop_enter_cpu_time (GtopLedger *ledger, GtopRunner *runner, guint64 total);
void gtop_enter_cpu_load (GtopLedger *ledger, GtopRunner *runner, double percent);
