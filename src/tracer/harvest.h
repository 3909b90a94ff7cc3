/* Turns the threads' running totals into one tick's counters. For the collector. */
#pragma once

#include "tracer/thread.h"

/* Adds the time, histograms and buffer counts of every thread to @tick, and a description of each thread and
 * share to @described. Lets go of whatever has ended. Call with no lock held. */
void gtop_harvest_threads (GtopTick *tick, GPtrArray *described);
/* How a running thread has spent the slice that began at @start. */
GtopSpent gtop_open_slice (const GtopThread *thread, guint64 start, guint64 now);
/* The state that time off the CPU counts as. @node may be NULL. */
GtopField gtop_state_of (const GtopNode *node, GtopActivity doing);
