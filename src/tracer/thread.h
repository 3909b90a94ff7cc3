/* Accounts for all of a streaming thread's time. Hooks cut it into slices, and each slice is billed to the
 * element that was running. Only the thread itself writes; the collector reads with GTOP_LOAD. */
#pragma once

#include "probe/effort.h"
#include "tracer/flight.h"
#include "tracer/rhythm.h"
#include "tracer/transit.h"

#include <pthread.h>

/* A slice shorter than this is taken as all CPU, since reading the CPU clock is a system call. Where a wait
 * is expected the bar is lower, as a hand-over between threads can be that quick. */
#define GTOP_LONG_SLICE_NS 20000
#define GTOP_LONG_WAIT_NS 6000
/* A thread that runs this soon before a tick notes its own usage: reading that from /proc costs thirty times
 * as much. */
#define GTOP_USAGE_LEAD_NS (100 * GTOP_MS)

typedef struct {
  guint64 cpu, off; /* ns on and off the CPU */
} GtopSpent;

/* One element on one thread. Reference-counted: the thread and the collector hold one each. */
typedef struct {
  guint64 work;    /* running total of what counts towards proctime; the thread's alone */
  guint32 element; /* its node's id, or 0 */
  gboolean passes; /* it pushed the last buffer that was followed from within the call that brought it */
  gconstpointer last_route; /* out of it; only to prefetch, as it may be gone */
  GtopSpent spent[GTOP_N_ACTIVITIES];
  GtopTally proctime, latency;
  guint64 work_at_output; /* @work when its loop last pushed */
  guint64 usual_off;      /* for the flight recorder */
  guint64 stay_jumped_at; /* when a buffer last left after a much longer stay than the one before */
  guint32 probe_port;     /* the port whose probes last took long */
  GtopNode *node;         /* owned; NULL for time that is nobody's */
  guint32 id;
  gboolean retired;   /* the collector has seen the last of it */
  gboolean announced; /* the collector's, with the next */
  GtopSpent reported[GTOP_N_ACTIVITIES];
  struct {
    guint64 paced_ns, idle_ns, last_at, deadline;
    GtopPhases phases;
    guint64 frame, off_before;  /* the latest frame: what tells it apart, and the thread's @off by then */
    guint64 start, length, cpu; /* its longest slice */
    GtopRhythm starts, wakes;   /* of such slices; of their work, if their waiting came first */
  } stagger;                    /* the thread's alone */
} GtopCell;

typedef enum {
  GTOP_FRAME_LOOP, /* the bottom of the stack */
  GTOP_FRAME_BUFFER,
  GTOP_FRAME_PULL,
  GTOP_FRAME_EVENT,
  GTOP_FRAME_QUERY,
  GTOP_FRAME_WAIT,
} GtopFrameKind;

typedef struct GtopRoute GtopRoute;

/* How far the latency of a frame's buffer is being followed. */
typedef enum {
  GTOP_UNTRACED,
  GTOP_TRACED,
  GTOP_TRACED_TO_SINK,
  GTOP_TRACED_IN_FRAME, /* not in the element's table: it should leave before the call returns */
  GTOP_TRACED_THROUGH,  /* and it has */
} GtopTraced;

/* A call into an element that has not returned yet. */
typedef struct {
  gconstpointer pad; /* with @kind, pairs a post hook with its pre hook */
  GtopCell *cell;
  guint8 kind;     /* GtopFrameKind */
  guint8 activity; /* GtopActivity */
  guint8 traced;   /* GtopTraced; unless it is untraced, @passage is set */
  guint8 watched;  /* it may start worker threads */
  guint32 samples; /* how many proctime samples it yields */
  guint32 visited; /* of an event or query: the element that it is in, if that has no cell on this thread */
  guint64 work_at_entry;
  GtopRoute *held;   /* set while source-pad probes run, before the receiver has the buffer */
  GtopCell *plugged; /* of a watched frame: the element that was last started inside it */
  GtopPassage passage;
} GtopFrame;

typedef struct {
  GstPad *pad;
  GtopRoute *route;
} GtopRouteSlot;

/* A buffer list that has been added up. It holds until its push on @pad returns. */
typedef struct {
  gconstpointer list, pad;
  guint length;
  gsize ends, bytes; /* of its first and last buffers; of all */
} GtopListSize;

/* See warmth.h. */
typedef struct {
  guint n_lines, wakes;
  gconstpointer lines[80];
} GtopWarmth;

/* Reference-counted: the thread and the collector hold one each. */
typedef struct {
  GtopFrame *top;
  guint64 slice_start; /* the open slice; published, with the next two */
  GtopCell *cell;
  guint activity;
  guint32 limit_shift; /* lowers the bar for a long slice while any frame is watched */
  GtopRouteSlot *slots;
  gsize slot_mask;
  GtopFrame *frames, *frames_end;
  guint64 cpu_mark, cpu_mark_at; /* the last reading of the CPU clock, and when */
  GtopListSize list_size;
  gboolean has_slept; /* in its last long slice */
  guint64 usage_at;   /* published, after the next */
  guint64 usage[GTOP_N_USAGE];
  GtopWarmth warmth;

  guint used_slots, watched_frames;
  guint kept_cells;    /* by the last tidying */
  guint32 census;      /* the last count of the process's threads that this one saw */
  guint32 probe_port;  /* whose probes are running */
  gboolean has_task;   /* its owner announced it; otherwise the owner is whoever pushes */
  GHashTable *cell_of; /* GtopNode to GtopCell */
  GtopCell nowhere;
  guint32 id;
  int tid;
  struct {
    guint64 off;                          /* in all, while sampling */
    guint64 in_step_until, shifted_until; /* what its latest frames were */
  } stagger;

  /* Under the tracer's lock. */
  GPtrArray *cells, *routes; /* the collector's references */
  guint32 owner_id;
  const GstTask *task; /* nullable */
  gboolean has_lost_task;
  guint64 started_at, ended_at, final_runnable;
  gboolean has_final_runnable;
  GtopUsage final_usage;
  char name[GTOP_THREAD_NAME_BYTES];

  /* The collector's. */
  guint64 reported_span, reported_runnable;
  GtopUsage reported_usage;

  GtopFlight flight;
} GtopThread;

/* Not _Thread_local: a plugin's variables are three more cache misses away from a thread that has slept. Not
 * a GPrivate, which adds a call to every hook. */
extern pthread_key_t gtop_thread_key;

/* The calling one. Returns NULL if it is not being followed. */
static inline GtopThread *gtop_thread (void) {
  return pthread_getspecific (gtop_thread_key);
}

/* Starts following the calling thread, if need be. Returns NULL past the limit on threads. */
GtopThread *gtop_thread_begin (guint64 now);
void gtop_thread_end (guint64 now);
void gtop_thread_unref (gpointer self);
void gtop_cell_unref (gpointer self);

/* Returns: (transfer none): never NULL. */
GtopCell *gtop_thread_cell (GtopThread *self, GtopNode *node);
/* The same for an element that is only asked or told something, which any thread may do to any element.
 * Returns NULL once there are a few such cells, or they would number threads times elements. */
GtopCell *gtop_thread_visit (GtopThread *self, GtopNode *node);
/* Its owner has announced it. @task may be NULL. */
void gtop_thread_set_task (GtopThread *self, GstTask *task);
/* Time outside every frame, the open slice included, is now @cell's. */
void gtop_thread_set_owner (GtopThread *self, GtopCell *cell);
/* What time off the CPU is called in @node's @activity. */
GtopActivity gtop_resolve_activity (const GtopNode *node, GtopActivity activity);
/* Adds a slice that began at @start to @totals, which has an entry per activity. Returns the part that is
 * work. */
guint64 gtop_bill (GtopSpent *totals, const GtopNode *node, GtopActivity doing, guint64 start,
                   GtopSpent slice);

void gtop_thread_close_long_slice (GtopThread *self, guint64 now);
void gtop_thread_grow_stack (GtopThread *self);
/* Looks for new threads at the end of every slice that is long enough to have made one, until the top frame
 * is left. */
void gtop_thread_watch (GtopThread *self);
void gtop_thread_unwatch (GtopThread *self);
/* Drops the frames above the innermost one of @pad and @kind, whose post hooks GStreamer skipped.
 * Returns FALSE if there is no such frame. */
gboolean gtop_thread_unwind (GtopThread *self, gconstpointer pad, GtopFrameKind kind);

static inline GtopMark gtop_thread_open_mark (const GtopThread *self) {
  guint32 offset = (guint32) ((const char *) self->top - (const char *) self->frames);
  return (GtopMark){ self->slice_start, self->cell->element,
                     self->activity | offset << GTOP_MARK_STACK_SHIFT };
}

static GTOP_ALWAYS_INLINE void gtop_thread_close_short_slice (GtopThread *self, guint64 now) {
  guint64 length = now - self->slice_start;
  gtop_flight_mark (&self->flight, gtop_thread_open_mark (self));
  GTOP_ADD (self->cell->spent[self->activity].cpu, length);
  self->cell->work += length;
  GTOP_PUBLISH (self->slice_start, now);
}

static GTOP_ALWAYS_INLINE void gtop_thread_close_slice (GtopThread *self, guint64 now) {
  guint32 limit = self->activity <= GTOP_DOING_WORK ? GTOP_LONG_SLICE_NS : GTOP_LONG_WAIT_NS;
  if (G_UNLIKELY (now - self->slice_start >= limit >> self->limit_shift))
    gtop_thread_close_long_slice (self, now);
  else
    gtop_thread_close_short_slice (self, now);
}

/* Call after changing the top frame's cell or activity. */
static inline void gtop_thread_resume (GtopThread *self) {
  GTOP_STORE (self->cell, self->top->cell);
  GTOP_STORE (self->activity, self->top->activity);
}

/* The open slice must have been closed. */
static inline GtopFrame *gtop_thread_enter (GtopThread *self, gconstpointer pad, GtopFrameKind kind,
                                            GtopCell *cell, GtopActivity activity) {
  if (G_UNLIKELY (self->top + 1 == self->frames_end))
    gtop_thread_grow_stack (self);
  GtopFrame *frame = ++self->top;
  frame->pad = pad;
  frame->cell = cell;
  frame->kind = kind;
  frame->activity = activity;
  frame->traced = frame->watched = FALSE;
  frame->samples = 0;
  frame->work_at_entry = cell->work;
  frame->held = NULL;
  GTOP_STORE (self->cell, cell);
  GTOP_STORE (self->activity, activity);
  return frame;
}

static inline void gtop_thread_pop (GtopThread *self) {
  if (G_UNLIKELY (self->top->watched))
    gtop_thread_unwatch (self);
  self->top--;
  gtop_thread_resume (self);
}

/* Closes the open slice and the frame of @pad and @kind.
 * Returns: (nullable): that frame, valid until the next one is entered. */
static GTOP_ALWAYS_INLINE GtopFrame *gtop_thread_leave (GtopThread *self, gconstpointer pad,
                                                        GtopFrameKind kind, guint64 now) {
  gtop_thread_close_slice (self, now);
  if (G_UNLIKELY (self->top->pad != pad || self->top->kind != kind) && !gtop_thread_unwind (self, pad, kind))
    return NULL;
  GtopFrame *frame = self->top;
  if (frame->samples)
    gtop_tally_add (&frame->cell->proctime, frame->cell->work - frame->work_at_entry, frame->samples);
  gtop_thread_pop (self);
  return frame;
}
