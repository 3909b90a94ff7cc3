#include "tracer/profiler.h"

#include "tracer/pulse.h"
#include "tracer/sites.h"
#include "tracer/stagger.h"
#include "tracer/workers.h"

#define EAGER_POLLS 5 /* a thread is born with every signal blocked, so a new one is tried again at once */
/* A fine pulse is set anew at each context switch, which takes up to 10 µs in a virtual machine. */
#define MAX_FINE_SWITCHES_PER_S 500
#define REVIEW_NS (500 * GTOP_MS)
/* A poll is due after so many hits, since a program that has taken the signal gets them until then. */
#define POLL_HITS 10
#define BUSY_POLL_NS (40 * GTOP_MS) /* also while threads come */
#define CALM_POLL_NS (400 * GTOP_MS)

/* A thread that is sampled, or would be. */
typedef struct {
  int tid;
  GtopThread *thread; /* owned; NULL for a worker that never pushes */
  guint32 owner_id;   /* the element that it is a worker of, or 0 */
  GtopPulse *pulse;
  const char *obstacle; /* why there is no pulse */
  guint polls, last_poll;
  gboolean wants_fine;
  guint64 switches, reviewed_at;
  GHashTable *hits; /* since the last tick: element id, or 0, to their number */
  guint64 cpu_seen_ns;
  gint64 owed_ns; /* CPU time that no sample stands for */
  gboolean has_tried_groups;
  GtopEventGroup groups[GTOP_N_PAIRS];
} Target;

struct GtopProfiler {
  GHashTable *targets; /* by thread id */
  GtopSites *sites;
  int signal;
  guint polls, groups_allowed;
  guint64 polled_at, patience_ns;
  GHashTable *stepping; /* the ids of the elements that have kept step with the tick since the last poll */
  gboolean is_paced;    /* by a clock or timer, which the kernel's tick can keep step with */
  gboolean has_short_ring;
  GtopTick *in_step; /* each element's samples since the last tick that were taken in step with its frames */
};

#define EACH_TARGET(target, self)                                                                            \
  GHashTableIter iter;                                                                                       \
  Target *target; /* NOLINT(bugprone-macro-parentheses) */                                                   \
  for (g_hash_table_iter_init (&iter, (self)->targets);                                                      \
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &(target));)

static void target_free (gpointer data) {
  Target *target = data;
  g_clear_pointer (&target->pulse, gtop_pulse_stop);
  g_clear_pointer (&target->thread, gtop_thread_unref);
  for (guint i = 0; i < GTOP_N_PAIRS; i++)
    gtop_event_group_close (&target->groups[i]);
  g_hash_table_unref (target->hits);
  g_free (target);
}

GtopProfiler *gtop_profiler_new (void) {
  GtopProfiler *self = g_new (GtopProfiler, 1);
  *self = (GtopProfiler){ .targets = g_hash_table_new_full (NULL, NULL, NULL, target_free),
                          .stepping = g_hash_table_new (NULL, NULL),
                          .sites = gtop_sites_new (),
                          .polled_at = gtop_now (),
                          .in_step = gtop_tick_new (),
                          .groups_allowed = gtop_event_groups_allowed () };
  return self;
}

void gtop_profiler_free (GtopProfiler *self) {
  GTOP_STORE (gtop_stagger_mode, GTOP_STAGGER_OFF);
  g_hash_table_unref (self->targets);
  g_hash_table_unref (self->stepping);
  gtop_pulse_release_signal ();
  gtop_tick_free (self->in_step);
  gtop_sites_free (self->sites);
  g_free (self);
}

static guint32 element_of (const Target *target, const GtopCell *wanted) {
  if (!target->thread)
    return target->owner_id;
  GTOP_LOCKED;
  GTOP_EACH (GtopCell, cell, target->thread->cells)
    if (cell == wanted)
      return cell->node->id;
  return target->owner_id;
}

static guint hits_in (const Target *target, guint32 element_id) {
  return GPOINTER_TO_UINT (g_hash_table_lookup (target->hits, GUINT_TO_POINTER (element_id)));
}

static void add_hit (Target *target, guint32 element_id) {
  g_hash_table_insert (target->hits, GUINT_TO_POINTER (element_id),
                       GUINT_TO_POINTER (hits_in (target, element_id) + 1));
}

static gboolean is_fine (const Target *target) {
  return target->pulse && gtop_pulse_is_fine (target->pulse);
}

/* Returns the number of hits. */
static guint drain (GtopProfiler *self, Target *target) {
  guint n = 0;
  for (GtopHit hit; target->pulse && gtop_pulse_next (target->pulse, &hit); n++) {
    guint32 element_id = element_of (target, hit.cell);
    add_hit (target, element_id);
    if (!is_fine (target) && g_hash_table_contains (self->stepping, GUINT_TO_POINTER (element_id)))
      gtop_counters_put (gtop_tick_counters (self->in_step, element_id), GTOP_IN_STEP, 1);
    if (element_id)
      gtop_sites_add (self->sites, element_id, hit.address);
  }
  return n;
}

static void arm (const GtopProfiler *self, Target *target) {
  guint n_fine = 0;
  EACH_TARGET (other, self)
  n_fine += is_fine (other);
  gboolean is_deaf = self->signal && gtop_thread_blocks_signal (target->tid, self->signal);
  target->pulse = self->signal && !is_deaf
                      ? gtop_pulse_start (target->tid, target->thread,
                                          target->wants_fine && n_fine < self->groups_allowed)
                      : NULL;
  if (target->pulse)
    target->cpu_seen_ns = gtop_proc_thread_cpu_ns (target->tid);
  target->obstacle = !self->signal ? "the program handles or blocks every signal that sampling could use"
                     : is_deaf     ? "a thread blocks the signal that sampling uses"
                                   : "the process may have no more timers";
}

static void open_groups (const GtopProfiler *self, Target *target) {
  guint open = 0;
  EACH_TARGET (other, self)
  for (guint i = 0; i < GTOP_N_PAIRS; i++)
    open += other->groups[i].pair != NULL;
  for (guint i = 0; i < GTOP_N_PAIRS && open < self->groups_allowed; i++)
    open += gtop_event_group_open (&target->groups[i], &gtop_hardware_pairs[i], target->tid);
  target->has_tried_groups = TRUE;
}

static void note_pacing (GtopProfiler *self, const GtopThread *thread) {
  GTOP_LOCKED;
  GTOP_EACH (GtopCell, cell, thread->cells) {
    gboolean keeps_step = GTOP_LOAD (cell->node->in_step_until) > self->polled_at;
    if (keeps_step)
      g_hash_table_add (self->stepping, GUINT_TO_POINTER (cell->node->id));
    self->is_paced |= keeps_step || GTOP_LOAD (cell->node->live) || gtop_paced_ns (cell) > 0;
    self->has_short_ring |= GTOP_LOAD (cell->node->has_short_ring);
  }
}

static GtopStaggerMode stagger_mode (const GtopProfiler *self) {
  EACH_TARGET (target, self)
  if (target->pulse && !is_fine (target))
    return self->has_short_ring ? GTOP_STAGGER_BARRED : GTOP_STAGGER_ON;
  return GTOP_STAGGER_OFF;
}

/* Returns whether it has come to want the other kind of pulse. */
static gboolean review (const GtopProfiler *self, Target *target) {
  guint64 now = gtop_now ();
  if (!self->is_paced || !self->groups_allowed ||
      (target->reviewed_at && now < target->reviewed_at + REVIEW_NS))
    return FALSE;
  GtopUsage usage = gtop_usage_of (target->tid, NULL);
  guint64 switches = gtop_advance (&target->switches, usage.totals[0] + usage.totals[1]);
  gboolean wanted_fine = target->wants_fine;
  target->wants_fine =
      !target->reviewed_at || switches * GTOP_SECOND / (now - target->reviewed_at) < MAX_FINE_SWITCHES_PER_S;
  target->reviewed_at = now;
  return target->wants_fine != wanted_fine;
}

/* A pool's thread serves one task after another, and is a new target each time. */
static Target *follow (GtopProfiler *self, int tid, GtopThread *thread) {
  Target *target = g_hash_table_lookup (self->targets, GINT_TO_POINTER (tid));
  if (target && target->last_poll == self->polls)
    return target;
  if (!target || target->thread != thread) {
    target = g_new (Target, 1);
    *target = (Target){ .tid = tid,
                        .thread = thread ? g_atomic_rc_box_acquire (thread) : NULL,
                        .hits = g_hash_table_new (NULL, NULL),
                        .cpu_seen_ns = gtop_proc_thread_cpu_ns (tid) };
    g_hash_table_insert (self->targets, GINT_TO_POINTER (tid), target);
  }
  target->last_poll = self->polls;
  target->owner_id = 0;
  if (review (self, target) && target->pulse) {
    g_clear_pointer (&target->pulse, gtop_pulse_stop);
    target->polls = 0;
  }
  if (!target->pulse && target->polls++ < EAGER_POLLS) {
    arm (self, target);
    self->patience_ns = BUSY_POLL_NS;
  }
  return target;
}

static gboolean is_stale (gpointer tid, gpointer target, gpointer self) {
  return ((Target *) target)->last_poll != ((GtopProfiler *) self)->polls;
}

void gtop_profiler_poll (GtopProfiler *self) {
  int signal = gtop_pulse_claim_signal ();
  guint64 now = gtop_now (), hits = 0;
  gtop_sites_refresh (self->sites);
  g_autoptr (GPtrArray) threads = gtop_copy_list (gtop_tracer.threads, gtop_thread_unref);
  g_hash_table_remove_all (self->stepping);
  GTOP_EACH (GtopThread, thread, threads)
    note_pacing (self, thread);
  EACH_TARGET (target, self) {
    hits += drain (self, target);
    if (signal != self->signal) {
      g_clear_pointer (&target->pulse, gtop_pulse_stop);
      target->polls = 0;
    }
  }
  self->signal = signal;
  self->polls++;
  guint64 patience_ns =
      MIN (hits ? (now - self->polled_at) * POLL_HITS / hits : CALM_POLL_NS, 2 * self->patience_ns);
  self->patience_ns = threads->len > 0 ? CLAMP (patience_ns, BUSY_POLL_NS, CALM_POLL_NS) : BUSY_POLL_NS;
  self->polled_at = now;
  GTOP_EACH (GtopThread, thread, threads) {
    target = GTOP_LOAD (thread->ended_at) ? NULL : follow (self, thread->tid, thread);
    if (target && !target->has_tried_groups && GTOP_LOAD (thread->owner_id))
      open_groups (self, target);
  }
  g_autoptr (GArray) workers = gtop_workers_list ();
  for (guint i = 0; i < workers->len; i++) {
    const GtopWorker *worker = &g_array_index (workers, GtopWorker, i);
    follow (self, worker->tid, NULL)->owner_id = worker->owner_id;
  }
  g_hash_table_foreach_remove (self->targets, is_stale, self);
  GTOP_STORE (gtop_stagger_mode, stagger_mode (self));
}

guint64 gtop_profiler_patience_ns (const GtopProfiler *self) {
  return self->patience_ns;
}

/* The element on a thread whose CPU time in @tick is least accounted for by samples. */
static guint32 most_owed (const Target *target, const GtopTick *tick, gint64 period, gint64 cpu_ns) {
  if (!target->thread)
    return target->owner_id;
  guint32 element_id = 0;
  gint64 most = G_MININT64;
  GTOP_LOCKED;
  GTOP_EACH (GtopCell, cell, target->thread->cells) {
    const GtopCounters *share = gtop_tick_find (tick, cell->id);
    gint64 spent = share ? (gint64) gtop_count (share, GTOP_CPU) : 0,
           owed = spent - period * hits_in (target, cell->node->id);
    cpu_ns -= spent;
    if (spent > 0 && owed > most) {
      most = owed;
      element_id = cell->node->id;
    }
  }
  /* The rest was spent outside every element. */
  return cpu_ns - period * hits_in (target, target->owner_id) > most ? target->owner_id : element_id;
}

/* The thread's clock tells how many samples are missing: all where it has no pulse, and with a fine one those
 * that fell in the kernel. */
static void make_up_for_missed (GtopProfiler *self, Target *target, const GtopTick *tick, gint64 cpu_ns) {
  gint64 period = (gint64) gtop_pulse_period_ns (is_fine (target));
  g_autoptr (GList) counts = g_hash_table_get_values (target->hits);
  target->owed_ns += cpu_ns;
  for (const GList *l = counts; l; l = l->next)
    target->owed_ns -= period * GPOINTER_TO_UINT (l->data);
  target->owed_ns = MAX (target->owed_ns, -period);
  for (; target->owed_ns >= 2 * period; target->owed_ns -= period) { /* one may just be under way */
    guint32 element_id = most_owed (target, tick, period, cpu_ns);
    add_hit (target, element_id);
    gtop_sites_add_missed (self->sites, element_id, target->pulse ? NULL : target->obstacle);
  }
}

static void settle (GtopProfiler *self, Target *target, const GtopTick *tick) {
  guint64 cpu_ns = gtop_advance (&target->cpu_seen_ns, gtop_proc_thread_cpu_ns (target->tid));
  gboolean had_pulse = target->pulse != NULL;
  /* It may have blocked the signal since, or the program may have closed the descriptor. */
  if (g_hash_table_size (target->hits) == 0 && cpu_ns > (had_pulse ? 4 * gtop_pulse_period_ns (FALSE) : 0)) {
    g_clear_pointer (&target->pulse, gtop_pulse_stop);
    arm (self, target);
  }
  if (!target->pulse || (had_pulse && is_fine (target)))
    make_up_for_missed (self, target, tick, (gint64) cpu_ns);
  g_hash_table_remove_all (target->hits);
}

GtopTick *gtop_profiler_extend (GtopProfiler *self, const GtopTick *tick) {
  EACH_TARGET (target, self)
  settle (self, target, tick);
  GtopTick *extended = gtop_tick_new ();
  g_autoptr (GtopTick) sites = gtop_sites_take (self->sites);
  gtop_tick_merge (extended, tick);
  gtop_tick_merge (extended, sites);
  gtop_tick_merge (extended, self->in_step);
  gtop_tick_free (self->in_step);
  self->in_step = gtop_tick_new ();
  extended->time_ns = tick->time_ns;
  extended->flags = tick->flags;
  gtop_counters_put (gtop_tick_counters (extended, GTOP_PROCESS_ID), GTOP_SAMPLES, 0);
  for (g_hash_table_iter_init (&iter, self->targets);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &target);)
    for (guint i = 0; i < GTOP_N_PAIRS; i++)
      if (target->groups[i].pair)
        gtop_event_group_put (&target->groups[i], gtop_tick_counters (extended, target->thread->id));
  return extended;
}
