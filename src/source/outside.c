#include "source/outside.h"

#include "probe/gpu.h"
#include "probe/process.h"

#include <sched.h>

#define FIRST_ID (GTOP_PROCESS_ID + 1)

/* A thread is three entities, with ids in a row. */
enum {
  ELEMENT,
  THREAD,
  SHARE,
  IDS_PER_THREAD
};

typedef struct {
  guint32 id;
  guint64 started_ns, cpu_ns, runnable_ns;
} Thread;

struct GtopOutside {
  int pid;
  guint32 next_id;
  guint64 time_ns, cpu_ns;
  GHashTable *threads; /* tid to Thread */
  GtopGpus *gpus;
};

static GHashTable *threads_new (void) {
  return g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

/* One that is new has run only since the last tick, so all its time counts. */
static Thread *take_thread (GtopOutside *self, int tid, guint64 started_ns) {
  const Thread *known = g_hash_table_lookup (self->threads, GINT_TO_POINTER (tid));
  Thread *thread = g_new (Thread, 1);
  if (known && known->started_ns == started_ns) {
    *thread = *known;
  } else {
    *thread = (Thread){ .id = self->next_id, .started_ns = started_ns };
    self->next_id += IDS_PER_THREAD;
  }
  return thread;
}

static void add_entity (GtopTick *tick, GtopEntity draft) {
  g_ptr_array_add (tick->entities, gtop_entity_new (&draft));
}

static void measure_thread (const GtopOutside *self, GtopTick *tick, Thread *thread, int tid, GtopStat *stat,
                            GHashTable *names) {
  /* Threads inherit their maker's name, and long names are cut. */
  gboolean is_first = g_hash_table_add (names, g_strdup (stat->name));
  g_autofree char *name = is_first ? g_strdup (stat->name) : g_strdup_printf ("%s[%d]", stat->name, tid);
  guint32 id = thread->id;
  add_entity (
      tick,
      (GtopEntity){ .id = id + ELEMENT, .kind = GTOP_KIND_ELEMENT, .flags = GTOP_CPU_ONLY, .name = name });
  add_entity (tick, (GtopEntity){ .id = id + THREAD,
                                  .kind = GTOP_KIND_THREAD,
                                  .parent = id + ELEMENT,
                                  .system_id = (guint32) tid,
                                  .name = stat->name });
  add_entity (tick,
              (GtopEntity){
                  .id = id + SHARE, .kind = GTOP_KIND_SHARE, .parent = id + ELEMENT, .thread = id + THREAD });

  guint64 cpu, runnable;
  gboolean is_exact = gtop_proc_schedstat (self->pid, tid, &cpu, &runnable);
  gtop_counters_put (gtop_tick_counters (tick, id + ELEMENT), GTOP_SPAN, tick->duration_ns);
  gtop_counters_put (gtop_tick_counters (tick, id + THREAD), GTOP_SPAN, tick->duration_ns);
  GtopCounters *share = gtop_tick_counters (tick, id + SHARE);
  gtop_counters_put (share, GTOP_CPU, gtop_advance (&thread->cpu_ns, is_exact ? cpu : stat->cpu_ns));
  if (is_exact)
    gtop_counters_put (share, GTOP_RUNNABLE, gtop_advance (&thread->runnable_ns, runnable));
}

static void measure_process (GtopOutside *self, GtopTick *tick, GtopStat *stat, guint untracked) {
  cpu_set_t allowed;
  guint cores =
      sched_getaffinity (self->pid, sizeof allowed, &allowed) == 0 ? (guint) CPU_COUNT (&allowed) : 0;
  add_entity (tick, (GtopEntity){ .id = GTOP_PROCESS_ID,
                                  .kind = GTOP_KIND_PROCESS,
                                  .millicores = cores * 1000,
                                  .name = stat->name });
  clockid_t clock;
  guint64 cpu = clock_getcpuclockid (self->pid, &clock) == 0 ? gtop_clock_ns (clock) : stat->cpu_ns;
  GtopCounters *counters = gtop_tick_counters (tick, GTOP_PROCESS_ID);
  gtop_counters_put (counters, GTOP_SPAN, tick->duration_ns);
  gtop_counters_put (counters, GTOP_CPU, gtop_advance (&self->cpu_ns, cpu));
  gtop_counters_put (counters, GTOP_RSS_BYTES, stat->rss_bytes);
  gtop_counters_put (counters, GTOP_UNTRACKED, untracked);
}

static GtopTick *measure (GtopOutside *self, guint64 time_ns) {
  GtopTick *tick = gtop_tick_new ();
  tick->time_ns = time_ns;
  tick->flags = GTOP_TICK_CHECKPOINT;
  tick->duration_ns = gtop_advance (&self->time_ns, time_ns);
  g_autoptr (GArray) tids = gtop_process_threads (self->pid);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GHashTable *threads = threads_new ();
  GtopStat stat;
  if (gtop_process_stat (self->pid, 0, &stat))
    measure_process (self, tick, &stat, (guint) gtop_minus (tids->len, GTOP_MAX_THREADS));
  for (guint i = 0; i < MIN (tids->len, GTOP_MAX_THREADS); i++) {
    int tid = g_array_index (tids, int, i);
    if (!gtop_process_stat (self->pid, tid, &stat))
      continue;
    Thread *thread = take_thread (self, tid, stat.started_ns);
    g_hash_table_insert (threads, GINT_TO_POINTER (tid), thread);
    measure_thread (self, tick, thread, tid, &stat, names);
  }
  g_hash_table_unref (self->threads);
  self->threads = threads;
  gtop_gpus_harvest (self->gpus, time_ns, tick, tick->entities);
  return tick;
}

GtopTick *gtop_outside_tick (GtopOutside *self, guint64 time_ns) {
  if (self->next_id > FIRST_ID)
    return measure (self, time_ns);
  g_autoptr (GtopTick) past = measure (self, time_ns);
  GtopTick *tick = gtop_tick_new ();
  tick->time_ns = time_ns;
  tick->flags = GTOP_TICK_CHECKPOINT | GTOP_TICK_EXTRA;
  GTOP_EACH (GtopEntity, entity, past->entities)
    g_ptr_array_add (tick->entities, gtop_entity_ref (entity));
  return tick;
}

static guint32 next_id (gpointer self) {
  return ((GtopOutside *) self)->next_id++;
}

GtopOutside *gtop_outside_new (int pid) {
  GtopOutside *self = g_new (GtopOutside, 1);
  *self = (GtopOutside){ .pid = pid, .next_id = FIRST_ID, .threads = threads_new () };
  self->gpus = gtop_gpus_new (pid, next_id, self);
  return self;
}

void gtop_outside_free (GtopOutside *self) {
  gtop_gpus_free (self->gpus);
  g_hash_table_unref (self->threads);
  g_free (self);
}
