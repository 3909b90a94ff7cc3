#include "tracer/workers.h"

#include "tracer/clients.h"

#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define GUESSED_TIDS 32
#define GL_THREAD_NAME "gstglcontext"

typedef struct {
  int tid;
  guint32 census;    /* the one that first listed it */
  GtopNode *owner;   /* owned */
  guint64 window_ns; /* of the owner's claim: of two claims, the narrower is the likelier */
  guint32 client_id; /* the element that it did most for in the last tick, if not 0 */
  gboolean excluded, is_gl;
  guint64 reported_cpu, reported_runnable;
} Worker;

/* A lock of its own, since listing threads is slow and pushes must not wait for it. */
static GMutex lock;
static GHashTable *workers; /* tid to Worker, for every thread of the process */
static guint32 latest_census;
static guint listed_count;
static int newest_tid;

#define WORKERS_LOCKED G_GNUC_UNUSED g_autoptr (GMutexLocker) workers_locker = g_mutex_locker_new (&lock)

static void set_owner (Worker *worker, GtopNode *owner, guint64 window_ns) {
  g_clear_pointer (&worker->owner, gtop_node_unref);
  worker->owner = owner ? g_atomic_rc_box_acquire (owner) : NULL;
  worker->window_ns = window_ns;
  worker->client_id = 0;
}

static void worker_free (gpointer worker) {
  set_owner (worker, NULL, 0);
  g_free (worker);
}

static Worker *worker_of (int tid) {
  if (!workers)
    workers = g_hash_table_new_full (NULL, NULL, NULL, worker_free);
  Worker *worker = g_hash_table_lookup (workers, GINT_TO_POINTER (tid));
  if (!worker) {
    worker = g_new (Worker, 1);
    *worker = (Worker){ .tid = tid, .census = latest_census + 1, .window_ns = G_MAXUINT64 };
    g_hash_table_insert (workers, GINT_TO_POINTER (tid), worker);
    newest_tid = tid;
  }
  return worker;
}

static gboolean is_unlisted (gpointer tid, gpointer worker, gpointer listed) {
  return !g_hash_table_contains (listed, tid);
}

static void take_census (void) {
  g_autoptr (GArray) tids = gtop_proc_list_threads ();
  g_autoptr (GHashTable) listed = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < tids->len; i++)
    g_hash_table_add (listed, GINT_TO_POINTER (worker_of (g_array_index (tids, int, i))->tid));
  if (workers)
    g_hash_table_foreach_remove (workers, is_unlisted, listed);
  GTOP_STORE (listed_count, tids->len);
  GTOP_STORE (latest_census, latest_census + 1);
}

/* Listing is slow with many threads. Ids are handed out in order, so the @count that there now are can
 * usually be found by trying the next few. */
static gboolean guess_census (guint count) {
  for (int tid = newest_tid + 1;
       workers && tid <= newest_tid + GUESSED_TIDS && g_hash_table_size (workers) < count; tid++)
    if (syscall (SYS_tgkill, getpid (), tid, 0) == 0)
      worker_of (tid);
  if (!workers || g_hash_table_size (workers) != count || count < listed_count)
    return FALSE;
  GTOP_STORE (listed_count, count);
  GTOP_STORE (latest_census, latest_census + 1);
  return TRUE;
}

/* A thread starts with its maker's name. Returns FALSE if @name is that of a thread that could have made
 * it. */
static gboolean is_named_by_itself (const char *name) {
  if (g_str_has_prefix (name, "pool")) /* GLib's */
    return TRUE;
  GHashTableIter iter;
  const Worker *other;
  char other_name[GTOP_THREAD_NAME_BYTES];
  for (g_hash_table_iter_init (&iter, workers); g_hash_table_iter_next (&iter, NULL, (gpointer *) &other);)
    if ((other->excluded || other->tid == getpid ()) && gtop_proc_thread_name (other->tid, other_name) &&
        strcmp (name, other_name) == 0)
      return FALSE;
  return TRUE;
}

void gtop_workers_claim (guint32 *census, GtopNode *node, guint64 window_ns) {
  guint count = gtop_proc_thread_count ();
  gboolean changed = count != GTOP_LOAD (listed_count);
  if (!changed && *census == GTOP_LOAD (latest_census))
    return;
  WORKERS_LOCKED;
  if (changed && !guess_census (count))
    take_census ();
  guint32 previous = *census;
  *census = latest_census;
  if (!node || !workers)
    return;

  char own_name[GTOP_THREAD_NAME_BYTES] = "", name[GTOP_THREAD_NAME_BYTES];
  prctl (PR_GET_NAME, own_name);
  GHashTableIter iter;
  Worker *worker;
  for (g_hash_table_iter_init (&iter, workers); g_hash_table_iter_next (&iter, NULL, (gpointer *) &worker);) {
    if (worker->census <= previous || worker->excluded || !gtop_proc_thread_name (worker->tid, name))
      continue;
    gboolean inherited = strcmp (name, own_name) == 0;
    guint64 rank = inherited ? window_ns : window_ns + G_MAXINT64; /* any inherited name beats any window */
    if (rank >= worker->window_ns || !(inherited || is_named_by_itself (name)))
      continue;
    set_owner (worker, node, rank);
    worker->is_gl = strcmp (name, GL_THREAD_NAME) == 0;
    /* Figures begin with streaming, and setting up a GL context before it takes many frames' worth of CPU. */
    if (!GTOP_LOAD (gtop_tracer.first_thread_at)) {
      worker->reported_cpu = gtop_proc_thread_cpu_ns (worker->tid);
      gtop_proc_thread_runnable_ns (worker->tid, &worker->reported_runnable);
    }
  }
}

void gtop_workers_adopt (GtopNode *node) {
  WORKERS_LOCKED;
  set_owner (worker_of (gtop_proc_own_tid ()), node, 0);
}

void gtop_workers_exclude (int tid) {
  WORKERS_LOCKED;
  Worker *worker = worker_of (tid);
  worker->excluded = TRUE;
  set_owner (worker, NULL, 0);
}

void gtop_workers_release (int tid) {
  WORKERS_LOCKED;
  worker_of (tid)->excluded = FALSE;
}

GArray *gtop_workers_list (void) {
  GArray *list = g_array_new (FALSE, FALSE, sizeof (GtopWorker));
  WORKERS_LOCKED;
  g_autoptr (GList) all = workers ? g_hash_table_get_values (workers) : NULL;
  for (const GList *l = all; l; l = l->next) {
    const Worker *worker = l->data;
    if (worker->owner)
      g_array_append_vals (
          list, &(GtopWorker){ worker->tid, worker->client_id ? worker->client_id : worker->owner->id }, 1);
  }
  return list;
}

static void crew_free (gpointer crew) {
  gtop_node_unref (((GtopCrew *) crew)->maker);
  g_free (crew);
}

static void add_to_crew (GHashTable *crews, Worker *worker) {
  GtopCrew *crew = g_hash_table_lookup (crews, worker->owner);
  if (!crew) {
    crew = g_new (GtopCrew, 1);
    *crew = (GtopCrew){ .maker = g_atomic_rc_box_acquire (worker->owner) };
    g_hash_table_insert (crews, crew->maker, crew);
  }
  guint64 cpu = gtop_advance (&worker->reported_cpu, gtop_proc_thread_cpu_ns (worker->tid)), total = 0;
  crew->has_runnable |= cpu > 0 && gtop_proc_thread_runnable_ns (worker->tid, &total);
  guint64 runnable = gtop_advance (&worker->reported_runnable, total);
  crew->cpu += cpu;
  crew->runnable += runnable;
  crew->peak = MAX (crew->peak, cpu + runnable);
  crew->has_gl_thread |= worker->is_gl;
}

static void measure_crews (GHashTable *crews) {
  WORKERS_LOCKED;
  take_census (); /* a thread that replaced another leaves the count unchanged */
  g_autoptr (GList) all = workers ? g_hash_table_get_values (workers) : NULL;
  for (const GList *l = all; l; l = l->next) {
    Worker *worker = l->data;
    if (worker->owner && GTOP_LOAD (worker->owner->dead))
      set_owner (worker, NULL, G_MAXUINT64);
    if (worker->owner && GTOP_LOAD (worker->owner->started))
      add_to_crew (crews, worker);
  }
}

static void note_client (gpointer tid, gpointer data, gpointer crews) {
  Worker *worker = data;
  const GtopCrew *crew = g_hash_table_lookup (crews, worker->owner);
  worker->client_id = crew ? crew->main_client : 0;
}

void gtop_workers_harvest (GtopTick *tick, const GPtrArray *described) {
  g_autoptr (GHashTable) crews = g_hash_table_new_full (NULL, NULL, NULL, crew_free);
  measure_crews (crews);
  if (g_hash_table_size (crews) == 0)
    return;
  gtop_crews_bill (crews, tick, described);
  WORKERS_LOCKED;
  g_hash_table_foreach (workers, note_client, crews);
}
