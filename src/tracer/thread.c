#include "tracer/thread.h"

#include "tracer/route.h"
#include "tracer/stagger.h"
#include "tracer/workers.h"

#include <sys/prctl.h>

#define FIRST_FRAMES 32
#define SLEEP_NS (5 * GTOP_MS)
#define VISITED_CELLS 12
#define WATCHFUL_SHIFT 2 /* to 5 µs: making a thread takes longer */

static void thread_exiting (gpointer self) {
  pthread_setspecific (gtop_thread_key, self);
  gtop_thread_end (gtop_now ());
}

static void untracked_thread_exiting (gpointer unused) {
  if (gtop_is_forked ())
    return;
  GTOP_LOCKED;
  gtop_tracer.untracked--;
}

pthread_key_t gtop_thread_key;
static GPrivate past_limit = G_PRIVATE_INIT (untracked_thread_exiting);

/* On loading, since spans and crashes ask for it whether or not the tracer has started. */
__attribute__ ((constructor)) static void make_key (void) {
  if (pthread_key_create (&gtop_thread_key, thread_exiting) != 0)
    g_error ("gst-top: no thread-specific key is left"); /* as GLib does for its own */
}

static void cell_finalize (gpointer data) {
  GtopCell *self = data;
  gtop_tally_clear (&self->proctime);
  gtop_tally_clear (&self->latency);
  g_clear_pointer (&self->node, gtop_node_unref);
}

void gtop_cell_unref (gpointer self) {
  g_atomic_rc_box_release_full (self, cell_finalize);
}

static void thread_finalize (gpointer data) {
  GtopThread *self = data;
  g_ptr_array_unref (self->cells);
  g_ptr_array_unref (self->routes);
  cell_finalize (&self->nowhere);
}

void gtop_thread_unref (gpointer self) {
  g_atomic_rc_box_release_full (self, thread_finalize);
}

GtopThread *gtop_thread_begin (guint64 now) {
  if (gtop_thread () || g_private_get (&past_limit) || gtop_is_forked ())
    return gtop_thread ();
  GTOP_LOCKED;
  if (gtop_tracer.live_threads >= GTOP_MAX_THREADS) {
    gtop_tracer.untracked++;
    GTOP_STORE (gtop_tracer.has_missed_threads, TRUE);
    g_private_set (&past_limit, &past_limit);
    return NULL;
  }
  GtopThread *self = g_atomic_rc_box_new0 (GtopThread);
  self->id = gtop_next_id ();
  self->tid = gtop_proc_own_tid ();
  self->top = self->frames = g_new0 (GtopFrame, FIRST_FRAMES);
  self->frames_end = self->frames + FIRST_FRAMES;
  *self->top = (GtopFrame){ .cell = &self->nowhere, .kind = GTOP_FRAME_LOOP, .activity = GTOP_DOING_LOOP };
  gtop_thread_resume (self);
  self->cell_of = g_hash_table_new_full (NULL, NULL, NULL, gtop_cell_unref);
  self->cells = g_ptr_array_new ();
  self->routes = g_ptr_array_new ();
  gtop_routes_init (self);
  self->started_at = self->slice_start = self->cpu_mark_at = now;
  self->cpu_mark = gtop_clock_ns (CLOCK_THREAD_CPUTIME_ID);
  gtop_proc_thread_runnable_ns (self->tid, &self->reported_runnable);
  self->reported_usage = gtop_usage_own ();
  self->flight.runnable = self->reported_runnable;
  self->flight.runnable_at = now;
  prctl (PR_GET_NAME, self->name);
  gtop_tracer.live_threads++;
  g_ptr_array_add (gtop_tracer.threads, g_atomic_rc_box_acquire (self));
  pthread_setspecific (gtop_thread_key, self);
  return self;
}

void gtop_thread_end (guint64 now) {
  GtopThread *self = gtop_thread ();
  if (!self)
    return;
  pthread_setspecific (gtop_thread_key, NULL);
  gtop_thread_close_slice (self, now);
  guint64 runnable = 0;
  gboolean has_runnable = gtop_proc_thread_runnable_ns (self->tid, &runnable);
  gtop_workers_release (self->tid);
  GTOP_LOCKED;
  GTOP_STORE (self->ended_at, now);
  self->final_runnable = runnable;
  self->has_final_runnable = has_runnable;
  self->final_usage = gtop_usage_own ();
  prctl (PR_GET_NAME, self->name);
  gtop_tracer.live_threads--;
  gtop_tracer.debris += sizeof *self / 1024;
  gtop_routes_clear (self);
  g_hash_table_unref (self->cell_of);
  g_free (self->frames);
  gtop_thread_unref (self);
}

GtopCell *gtop_thread_cell (GtopThread *self, GtopNode *node) {
  if (!node)
    return &self->nowhere;
  GtopCell *cell = g_hash_table_lookup (self->cell_of, node);
  if (cell)
    return cell;
  cell = g_atomic_rc_box_new0 (GtopCell);
  cell->id = gtop_next_id ();
  cell->element = node->id;
  cell->node = g_atomic_rc_box_acquire (node);
  g_hash_table_insert (self->cell_of, node, cell);
  GTOP_LOCKED;
  g_ptr_array_add (self->cells, g_atomic_rc_box_acquire (cell));
  return cell;
}

GtopCell *gtop_thread_visit (GtopThread *self, GtopNode *node) {
  return g_hash_table_size (self->cell_of) <= self->used_slots + VISITED_CELLS
             ? gtop_thread_cell (self, node)
             : g_hash_table_lookup (self->cell_of, node);
}

/* Returns: (transfer full) (nullable) */
static GtopNode *find_node (guint32 id) {
  GTOP_LOCKED;
  GTOP_EACH (GtopNode, node, gtop_tracer.nodes)
    if (node->id == id)
      return g_atomic_rc_box_acquire (node);
  return NULL;
}

/* A visit that takes long earns its element a cell after all. */
static void bill_visited (GtopThread *self) {
  GtopFrame *top = self->top;
  GtopNode *node = (top->kind == GTOP_FRAME_EVENT || top->kind == GTOP_FRAME_QUERY) && top->visited
                       ? find_node (top->visited)
                       : NULL;
  if (!node)
    return;
  top->cell = gtop_thread_cell (self, node);
  top->visited = 0;
  gtop_thread_resume (self);
  gtop_node_unref (node);
}

static void task_finalized (gpointer data) {
  if (gtop_is_forked ())
    return;
  GtopThread *self = data;
  GTOP_LOCKED;
  self->task = NULL;
  self->has_lost_task = TRUE;
  gtop_thread_unref (self);
}

/* A task whose pad has lost its element ends with no message, and its thread goes back to the pool. */
void gtop_thread_set_task (GtopThread *self, GstTask *task) {
  self->has_task = TRUE;
  if (task)
    g_object_set_qdata_full (G_OBJECT (task), g_quark_from_static_string ("gst-top-thread"),
                             g_atomic_rc_box_acquire (self), task_finalized);
  GTOP_LOCKED;
  self->task = task;
}

void gtop_thread_set_owner (GtopThread *self, GtopCell *cell) {
  gboolean is_first = self->frames->cell == &self->nowhere;
  self->frames->cell = cell;
  gtop_thread_resume (self);
  /* A thread that several elements take turns to push from keeps its first owner's name, and takes no
   * lock. */
  if (!is_first || !cell->node)
    return;
  gtop_workers_exclude (self->tid);
  GTOP_LOCKED;
  GTOP_STORE (self->owner_id, cell->node->id);
  if (!gtop_tracer.first_thread_at)
    GTOP_STORE (gtop_tracer.first_thread_at, self->slice_start);
}

GtopActivity gtop_resolve_activity (const GtopNode *node, GtopActivity activity) {
  return activity == GTOP_DOING_LOOP && node ? GTOP_LOAD (node->loop_activity) : activity;
}

/* How much of the time from @start to @end a sink or live source spent not playing. */
static guint64 paused_during (const GtopNode *node, guint64 start, guint64 end) {
  if (!node || (node->role != GTOP_ROLE_SINK && !GTOP_LOAD (node->live)))
    return 0;
  guint64 playing_since = GTOP_LOAD (node->playing_since), paused_since = GTOP_LOAD (node->paused_since);
  guint64 paused_until = playing_since > paused_since ? MIN (playing_since, end) : end;
  return gtop_minus (paused_until, MAX (paused_since, start));
}

guint64 gtop_bill (GtopSpent *totals, const GtopNode *node, GtopActivity doing, guint64 start,
                   GtopSpent slice) {
  guint64 paused = MIN (slice.off, paused_during (node, start, start + slice.cpu + slice.off));
  GtopActivity resolved = gtop_resolve_activity (node, doing);
  GTOP_ADD (totals[doing].cpu, slice.cpu);
  GTOP_ADD (totals[doing].off, slice.off - paused);
  GTOP_ADD (totals[GTOP_DOING_PAUSED].off, paused);
  return slice.cpu + (resolved == GTOP_DOING_WORK || resolved == GTOP_DOING_PROBE ? slice.off - paused : 0);
}

/* Whose a thread is that appears in the open slice. An element that has just been linked gets its caps with
 * no hook, from decodebin or ahead of its first buffer, and so opens in the slice of the one before it. */
static GtopNode *likely_maker (const GtopThread *self) {
  const GtopFrame *top = self->top;
  GtopNode *node = (top->held                      ? top->held->callee
                    : top->watched && top->plugged ? top->plugged
                                                   : self->cell)
                       ->node;
  return top->kind == GTOP_FRAME_WAIT || (node && node->role == GTOP_ROLE_QUEUE) ? NULL : node;
}

static void note_usage (GtopThread *self, guint64 now) {
  guint64 due_at = gtop_minus (GTOP_LOAD (gtop_tracer.next_tick_at), GTOP_USAGE_LEAD_NS);
  if (now < due_at || self->usage_at >= due_at)
    return;
  GtopUsage usage = gtop_usage_own ();
  for (guint i = 0; i < GTOP_N_USAGE; i++)
    GTOP_STORE (self->usage[i], usage.totals[i]);
  GTOP_PUBLISH (self->usage_at, now);
}

void gtop_thread_close_long_slice (GtopThread *self, guint64 now) {
  guint64 start = self->slice_start, length = gtop_minus (now, start);
  /* The lower bar for a wait is for threads that are kept busy. After a sleep, waking the next thread alone
   * passes it. */
  if (self->has_slept && length < GTOP_LONG_SLICE_NS && self->watched_frames == 0) {
    self->has_slept = FALSE;
    gtop_thread_close_short_slice (self, start + length);
    return;
  }
  if (length >= GTOP_NOTABLE_NS)
    bill_visited (self);
  GtopCell *cell = self->cell;
  /* Every slice since the last reading was short, and was billed as CPU. */
  guint64 clock = gtop_clock_ns (CLOCK_THREAD_CPUTIME_ID);
  guint64 cpu = MIN (length, gtop_minus (clock, self->cpu_mark + (start - self->cpu_mark_at)));
  cell->work += gtop_bill (cell->spent, cell->node, self->activity, start, (GtopSpent){ cpu, length - cpu });
  if (self->activity == GTOP_DOING_PROBE && length >= GTOP_LONG_SLICE_NS)
    GTOP_STORE (cell->probe_port, self->probe_port);
  gtop_flight_mark_long (&self->flight, self->tid, gtop_thread_open_mark (self), length, length - cpu,
                         &cell->usual_off);
  if (G_UNLIKELY (GTOP_LOAD (gtop_stagger_mode)))
    gtop_stagger_note_slice (self, start, (GtopSpent){ cpu, length - cpu });
  GTOP_STORE (self->cpu_mark, clock);
  GTOP_STORE (self->cpu_mark_at, start + length);
  GTOP_PUBLISH (self->slice_start, start + length);
  self->has_slept = length - cpu >= SLEEP_NS;
  note_usage (self, now);

  if (self->watched_frames > 0)
    gtop_workers_claim (&self->census, likely_maker (self), length);
}

void gtop_thread_grow_stack (GtopThread *self) {
  gsize depth = self->top - self->frames, size = 2 * (gsize) (self->frames_end - self->frames);
  self->frames = g_renew (GtopFrame, self->frames, size);
  self->frames_end = self->frames + size;
  self->top = self->frames + depth;
}

void gtop_thread_watch (GtopThread *self) {
  if (self->top->watched)
    return;
  self->top->watched = TRUE;
  self->top->plugged = NULL;
  self->limit_shift = WATCHFUL_SHIFT;
  if (self->watched_frames++ == 0)
    gtop_workers_claim (&self->census, NULL, 0);
}

void gtop_thread_unwatch (GtopThread *self) {
  self->top->watched = FALSE;
  if (--self->watched_frames == 0)
    self->limit_shift = 0;
}

gboolean gtop_thread_unwind (GtopThread *self, gconstpointer pad, GtopFrameKind kind) {
  GtopFrame *match = self->top;
  while (match > self->frames && (match->pad != pad || match->kind != kind))
    match--;
  if (match == self->frames)
    return FALSE;
  while (self->top > match)
    gtop_thread_pop (self);
  return TRUE;
}
