#include "tracer/excerpt.h"

#include "tracer/harvest.h"
#include "tracer/spans.h"

typedef struct {
  guint64 at;
  guint32 element, buffers;
} Reading;

/* The collector's. */
static Reading readings[GTOP_TAIL_SLICES];
static gsize n_readings;

void gtop_note_level (const GtopNode *queue, guint64 buffers) {
  GTOP_RING_PUT (readings, n_readings, (&(Reading){ gtop_now (), queue->id, (guint32) buffers }));
}

GHashTable *gtop_index_nodes (void) {
  GHashTable *nodes = g_hash_table_new (NULL, NULL);
  GTOP_EACH (GtopNode, node, gtop_tracer.nodes)
    g_hash_table_insert (nodes, GUINT_TO_POINTER (node->id), node);
  return nodes;
}

const char *gtop_node_name (GHashTable *nodes, guint32 id) {
  const GtopNode *node = g_hash_table_lookup (nodes, GUINT_TO_POINTER (id));
  return node && node->description ? node->description->name : NULL;
}

void gtop_excerpt_add (const GtopExcerpt *self, GtopSlice slice) {
  guint64 start = (guint64) slice.start, end = start + (slice.kind == GTOP_SLICE_LEVEL ? 0 : slice.length);
  if (end < self->from || start > self->to || !slice.name)
    return;
  if (slice.kind == GTOP_SLICE_OWN) {
    start = MAX (start, self->from);
    slice.length = MIN (end, self->to) - start;
  }
  slice.start = (gint64) (start - self->moment);
  gtop_tracks_add (self->writer, &slice);
}

static guint8 percent_at (guint32 packed, guint shift) {
  return (guint8) ((packed >> shift & GTOP_SHARE_STEPS) * 100 / GTOP_SHARE_STEPS);
}

static void add_mark (const GtopExcerpt *self, GtopMark mark, guint64 end) {
  const GtopNode *node = g_hash_table_lookup (self->nodes, GUINT_TO_POINTER (mark.element));
  const char *name = gtop_node_name (self->nodes, mark.element);
  gtop_excerpt_add (self,
                    (GtopSlice){ .start = (gint64) mark.start,
                                 .length = gtop_minus (end, mark.start),
                                 .name = name || !mark.element ? name : "(gone)",
                                 .state = gtop_state_of (node, gtop_mark_activity (mark)),
                                 .off_pct = percent_at (mark.packed, GTOP_MARK_OFF_SHIFT),
                                 .runnable_pct = percent_at (mark.packed, GTOP_MARK_RUNNABLE_SHIFT),
                                 .depth = (mark.packed >> GTOP_MARK_STACK_SHIFT) / sizeof (GtopFrame) });
}

/* A thread that is stuck has not marked the slice that it is stuck in. Its depth is not published. */
static void add_open_slice (const GtopExcerpt *self, const GtopThread *thread, guint64 start) {
  guint64 now = gtop_now (), length = gtop_minus (now, start);
  const GtopCell *cell = GTOP_LOAD (thread->cell);
  if (length < GTOP_NOTABLE_NS || !g_ptr_array_find (thread->cells, cell, NULL))
    return;
  guint32 off = (guint32) (gtop_open_slice (thread, start, now).off * GTOP_SHARE_STEPS / length);
  add_mark (self,
            (GtopMark){ start, cell->element, GTOP_LOAD (thread->activity) | off << GTOP_MARK_OFF_SHIFT },
            now);
}

void gtop_excerpt_add_thread (const GtopExcerpt *self, const GtopThread *thread) {
  const GtopFlight *flight = &thread->flight;
  guint64 open_since = GTOP_ACQUIRE (thread->slice_start);
  g_autoptr (GArray) all = GTOP_RING_COPY (flight->marks, flight->n_marks, thread->ended_at != 0);
  g_autoptr (GArray) notables = GTOP_RING_COPY (flight->notables, flight->n_notables, FALSE);
  const GtopMark *marks = (const GtopMark *) all->data;
  guint first = 0, end = all->len;
  while (end > 0 && (marks[end - 1].start > self->to || marks[end - 1].start > open_since))
    end--;
  while (first + 1 < end && marks[first + 1].start <= self->from)
    first++;
  first = MAX (first, gtop_minus (end, self->max_slices));

  /* A task's thread has its name only once the kernel has been asked, at a tick. */
  char name[GTOP_THREAD_NAME_BYTES];
  gboolean is_named = !thread->ended_at && gtop_proc_thread_name (thread->tid, name);
  gtop_tracks_open (self->writer, is_named ? name : thread->name, (guint32) thread->tid);
  for (guint i = 0; self->from && i < notables->len; i++) {
    const GtopNotable *slice = &g_array_index (notables, GtopNotable, i);
    if (slice->mark.start < (first < end ? marks[first].start : open_since))
      add_mark (self, slice->mark, slice->mark.start + slice->length);
  }
  for (guint i = first; i < end; i++)
    add_mark (self, marks[i], i + 1 < all->len ? marks[i + 1].start : open_since);
  if (!thread->ended_at && GTOP_ACQUIRE (thread->slice_start) == open_since)
    add_open_slice (self, thread, open_since);
  GtopExcerpt alongside = *self;
  alongside.from = self->from ? self->from : thread->started_at;
  gtop_spans_excerpt (&alongside, thread->tid);
}

void gtop_excerpt_add_levels (const GtopExcerpt *self, GHashTable *elements) {
  g_autoptr (GArray) all = GTOP_RING_COPY (readings, n_readings, TRUE);
  gtop_tracks_open (self->writer, "queue levels", 0);
  for (guint i = 0, n = 0; i < all->len && n < self->max_slices; i++) {
    const Reading *reading = &g_array_index (all, Reading, i);
    if (reading->at < self->from ||
        (elements && !g_hash_table_contains (elements, GUINT_TO_POINTER (reading->element))))
      continue;
    n++;
    gtop_excerpt_add (self, (GtopSlice){ (gint64) reading->at, reading->buffers,
                                         gtop_node_name (self->nodes, reading->element),
                                         .kind = GTOP_SLICE_LEVEL });
  }
}
