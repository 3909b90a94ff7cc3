/* The tracer's shadows of GStreamer's objects: a node per element and a port per pad. Each hangs off its
 * object as qdata, so a reused address can never be taken for the old object. */
#pragma once

#include "probe/proc.h"
#include "record/tick.h"
#include "tracer/traits.h"

/* What a thread is doing for an element. It decides what time off the CPU is called. */
typedef enum {
  GTOP_DOING_WORK,
  GTOP_DOING_LOOP, /* outside every frame: the node's @loop_activity applies */
  GTOP_DOING_PROBE,
  GTOP_DOING_CLOCK,
  GTOP_DOING_BLOCKED,
  GTOP_DOING_POOL,
  GTOP_DOING_STARVED,
  GTOP_DOING_PAUSED,
  GTOP_N_ACTIVITIES
} GtopActivity;

typedef struct GtopGauge GtopGauge;
typedef struct GtopTransit GtopTransit;

/* Reference-counted. Times are on the hooks' clock. */
typedef struct {
  /* Fixed at creation. */
  guint32 id;
  GtopRole role;
  const GtopTraits *traits;
  const char *plugin;          /* interned; nullable */
  GtopActivity input_activity; /* while it is handed something */
  gboolean has_lanes;          /* a multiqueue */
  gboolean has_level;
  GWeakRef element;

  /* Written by hooks, read anywhere, with GTOP_LOAD and GTOP_STORE. */
  GtopActivity loop_activity;
  gboolean live, buffering;
  gboolean has_short_ring;             /* an audio device that a few ms of delay could starve */
  guint64 playing_since, paused_since; /* the later of the two holds */
  guint64 in_step_until;               /* while sampling: its work keeps step with the kernel's tick */
  guint32 latency_ms, flushes;
  gboolean is_lent; /* the collector holds a reference to its element */

  /* Under the tracer's lock. */
  GtopEntity *description;
  gboolean started, dead, doomed; /* doomed: this tick is its last */
  guint64 running_since, ran_ns;  /* @running_since is 0 while it is below PAUSED */
  guint64 qos_total, qos_dropped;
  guint64 reported_ran_ns, reported_drops;
  GtopCounters pending; /* for the next tick */
  GtopGauge *gauge;
} GtopNode;

/* Reference-counted. */
typedef struct {
  guint32 id, lane;
  GtopNode *node; /* owned; NULL for a pad that belongs to no element */
  gboolean is_proxy;
  GWeakRef pad;

  /* With GTOP_LOAD and GTOP_STORE. */
  GtopTransit *transit; /* a sink pad's buffers in flight */
  gboolean has_probes;
  gulong last_probe;  /* the id of the tracer's own, or 0 */
  guint32 thread_id;  /* the last to carry a buffer through it */
  const char *memory; /* interned: the type of memory in the first buffers after its caps */

  /* Under the tracer's lock. */
  GtopEntity *description;
  gboolean dead, doomed;
  gsize caps_stamp;     /* tells whether the described caps are still the pad's */
  GSList *routes;       /* of GtopRoute that pass it */
  guint64 past_buffers; /* on routes that are no longer listed */
  guint64 last_buffer_at;
  GtopCounters pending;
} GtopPort;

/* The tracer's one lock. Hooks take it only when the pipeline's shape changes. Nothing that takes a
 * GStreamer lock, or drops a GStreamer reference, may be called while it is held. */
typedef struct {
  GMutex lock;
  GPtrArray *nodes, *ports, *threads; /* each holds a reference until the collector has seen the last of it */
  guint live_elements, live_threads;
  guint debris;                /* what has gone since the last tick, and is still held: about 1 per KiB */
  gboolean has_missed_threads; /* so a pad that no hook has seen may yet have carried buffers */
  guint64 untracked;           /* past the limits */
  guint64 clock_offset;        /* CLOCK_MONOTONIC minus the hooks' clock */
  guint64 first_thread_at, next_tick_at;
  guint32 changes;        /* counts starts, stops and new descriptions */
  gboolean startup_ended; /* asks the collector for an extra tick */
  gboolean may_wrap;      /* methods of classes; fixed before streaming */
  gboolean forked;        /* this is a child of the traced process: do nothing */
} GtopTracerState;

extern GtopTracerState gtop_tracer;

#define GTOP_LOCKED G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&gtop_tracer.lock)

static inline gboolean gtop_is_forked (void) {
  return GTOP_ACQUIRE (gtop_tracer.forked);
}

static inline guint64 gtop_now (void) {
  return gtop_clock_ns (CLOCK_MONOTONIC) - GTOP_LOAD (gtop_tracer.clock_offset);
}

void gtop_objects_init (void);
guint32 gtop_next_id (void);

/* These make the shadow on first use; the caller keeps the object alive and holds no lock.
 * Returns: (transfer none): gtop_node_of gives NULL past the limit on elements. */
GtopNode *gtop_node_of (GstElement *element);
GtopPort *gtop_port_of (GstPad *pad);

/* For use without the lock, since a pad can be added to its element at any time. @port is nullable.
 * Returns: (transfer none) (nullable): NULL for a ghost pad too. */
static inline GtopNode *gtop_real_node (const GtopPort *port) {
  return port && !port->is_proxy ? GTOP_ACQUIRE (port->node) : NULL;
}

/* How the collector reaches an element. One that stops waits for the loan to end, so that the last reference
 * is never the collector's, and the program's clean-up runs when and where the program expects. */
typedef struct {
  GtopNode *node;
  GstElement *element; /* NULL if it is not running */
} GtopLoan;
GtopLoan gtop_loan_begin (GtopNode *node);
void gtop_loan_end (GtopLoan *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GtopLoan, gtop_loan_end)
/* Notes that its element begins or ceases to be PAUSED or PLAYING. The caller holds none of the tracer's
 * locks. */
void gtop_node_set_running (GtopNode *self, gboolean is_running, guint64 now);

/* Whether so much has gone that a tick is worth its cost, to let go of it. */
gboolean gtop_is_cluttered (void);

/* The timing of buffers is reported only where streams begin, meet and end. */
static inline gboolean gtop_keeps_pace (const GtopNode *node) {
  return node->role != GTOP_ROLE_FILTER && node->role != GTOP_ROLE_QUEUE;
}

/* How long it has been PAUSED or PLAYING since streaming began. Under the tracer's lock. */
guint64 gtop_node_ran_ns (const GtopNode *self, guint64 now);
void gtop_node_unref (gpointer self);
void gtop_port_unref (gpointer self);

/* Returns: (transfer full): a copy of one of the tracer's lists, with a reference to each member. Takes the
 * lock. */
GPtrArray *gtop_copy_list (const GPtrArray *list, GDestroyNotify unref);
