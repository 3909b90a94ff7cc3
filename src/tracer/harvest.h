/* Turns the threads' running totals into one tick's counters. For the collector. */
#pragma once

#include "tracer/thread.h"

/* Adds the time, histograms and buffer counts of every thread to @tick, and a description of each thread and
 * share to @described. Lets go of whatever has ended. Call with no lock held. */
void gtop_harvest_threads (GtopTick *tick, GPtrArray *described);
