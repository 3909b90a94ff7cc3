/* Copies parts of the flight recorder into a timeline. For the collector, under the tracer's lock. */
#pragma once

#include "tracer/thread.h"

typedef struct {
  GtopTracksWriter *writer;
  GHashTable *nodes; /* by id */
  guint64 moment, from, to;
  guint max_slices; /* of a thread; beyond it only notable slices are kept */
} GtopExcerpt;

/* Returns: (transfer full): the tracer's nodes by id. */
GHashTable *gtop_index_nodes (void);
/* Returns NULL for one that has been let go. */
const char *gtop_node_name (GHashTable *nodes, guint32 id);

/* Adds @slice, whose start is on the hooks' clock, if it lies in the excerpt. */
void gtop_excerpt_add (const GtopExcerpt *self, GtopSlice slice);
void gtop_excerpt_add_thread (const GtopExcerpt *self, const GtopThread *thread);
/* @elements, the ids of the queues that are wanted, may be NULL for all. */
void gtop_excerpt_add_levels (const GtopExcerpt *self, GHashTable *elements);

/* Keeps a reading of a queue for the above. Needs no lock. */
void gtop_note_level (const GtopNode *queue, guint64 buffers);
