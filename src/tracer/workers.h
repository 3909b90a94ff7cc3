/* Finds out whose the threads are that never push a buffer: x264's, libav's, a plugin's helpers. The kernel
 * does not say who made a thread, so one that appears while an element is being set up is taken as its. */
#pragma once

#include "tracer/objects.h"

/* Gives @node the threads that have appeared since *@census, which was @window_ns ago, and brings *@census up
 * to date. With a NULL @node it does only the latter. */
void gtop_workers_claim (guint32 *census, GtopNode *node, guint64 window_ns);
/* The calling thread says that it works for @node. */
void gtop_workers_adopt (GtopNode *node);
/* Thread @tid streams, or is the tracer's, and so is nobody's worker until it is released. */
void gtop_workers_exclude (int tid);
void gtop_workers_release (int tid);
/* Adds the workers' time since the last call to their elements' counters. For the collector, with no lock
 * held, once the streaming threads are in @tick and @described. */
void gtop_workers_harvest (GtopTick *tick, const GPtrArray *described);

typedef struct {
  int tid;
  guint32 owner_id; /* of a worker that serves several elements: the one that it does most for */
} GtopWorker;

/* Returns: (transfer full): a GtopWorker for each thread that is known to work for an element. */
GArray *gtop_workers_list (void);
