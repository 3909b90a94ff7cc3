#include "tracer/harvest.h"

#include "tracer/episodes.h"
#include "tracer/route.h"

#include <string.h>

#define SNAPSHOT_TRIES 4
#define NAMED_WITHIN_NS (2 * GTOP_SECOND)
#define STALE_SLICE_NS (100 * GTOP_US)

/* One cell's time in this tick. */
typedef struct {
  GtopCell *cell;
  GtopSpent spent[GTOP_N_ACTIVITIES];
  guint64 runnable[GTOP_N_ACTIVITIES];
} Portion;

GtopSpent gtop_open_slice (const GtopThread *thread, guint64 start, guint64 now) {
  guint64 billed = GTOP_LOAD (thread->cpu_mark) + gtop_minus (start, GTOP_LOAD (thread->cpu_mark_at));
  guint64 length = gtop_minus (now, start), clock = gtop_proc_thread_cpu_ns (thread->tid);
  guint64 cpu = MIN (length, gtop_minus (clock, billed));
  return (GtopSpent){ cpu, length - cpu };
}

/* A stalled element fires no hook, so the slice that is still open counts too. */
static void add_open_slice (const GtopThread *thread, Portion *portions, guint64 start, guint64 now) {
  const GtopCell *cell = GTOP_LOAD (thread->cell);
  GtopActivity doing = GTOP_LOAD (thread->activity);
  GtopSpent slice = gtop_open_slice (thread, start, now);
  for (guint i = 0; i < thread->cells->len; i++)
    if (portions[i].cell == cell)
      gtop_bill (portions[i].spent, cell->node, doing, start, slice);
}

/* Totals and the open slice must be of one moment. On a busy thread they never are, but its slices are
 * tiny. */
static guint64 snapshot (const GtopThread *thread, Portion *portions) {
  guint64 now = 0;
  for (guint tries = 0; tries < SNAPSHOT_TRIES; tries++) {
    guint64 start = GTOP_ACQUIRE (thread->slice_start);
    for (guint i = 0; i < thread->cells->len; i++) {
      const GtopCell *cell = portions[i].cell;
      for (guint doing = 0; doing < GTOP_N_ACTIVITIES; doing++)
        portions[i].spent[doing] =
            (GtopSpent){ GTOP_ACQUIRE (cell->spent[doing].cpu), GTOP_ACQUIRE (cell->spent[doing].off) };
    }
    if (thread->ended_at)
      return thread->ended_at;
    now = gtop_now ();
    if (gtop_minus (now, start) < STALE_SLICE_NS)
      break;
    add_open_slice (thread, portions, start, now);
    if (GTOP_ACQUIRE (thread->slice_start) == start)
      break;
  }
  return now;
}

/* The kernel counts runnable time per thread. It falls where CPU was wanted, as far as that place was off the
 * CPU at all; the rest is the delay in waking up, which follows the waits. */
static void spread_runnable (Portion *portions, guint n, guint64 runnable) {
  for (guint round = 0; round < 4 && runnable > 0; round++) {
    gboolean by_cpu = round < 3;
    double total = 0;
    for (guint i = 0; i < n * GTOP_N_ACTIVITIES; i++) {
      const GtopSpent *spent = &portions[i / GTOP_N_ACTIVITIES].spent[i % GTOP_N_ACTIVITIES];
      total += (double) (spent->off == 0 ? 0 : by_cpu ? spent->cpu : spent->off);
    }
    double each = total > 0 ? (double) runnable / total : 0;
    for (guint i = 0; i < n * GTOP_N_ACTIVITIES; i++) {
      GtopSpent *spent = &portions[i / GTOP_N_ACTIVITIES].spent[i % GTOP_N_ACTIVITIES];
      guint64 moved = MIN (spent->off, (guint64) (each * (double) (by_cpu ? spent->cpu : spent->off)));
      spent->off -= moved;
      portions[i / GTOP_N_ACTIVITIES].runnable[i % GTOP_N_ACTIVITIES] += moved;
      runnable = gtop_minus (runnable, moved);
    }
  }
}

GtopField gtop_state_of (const GtopNode *node, GtopActivity doing) {
  static const GtopField state_of[GTOP_N_ACTIVITIES] = {
    [GTOP_DOING_WORK] = GTOP_WAIT,       [GTOP_DOING_LOOP] = GTOP_WAIT,
    [GTOP_DOING_PROBE] = GTOP_WAIT,      [GTOP_DOING_CLOCK] = GTOP_CLOCK,
    [GTOP_DOING_BLOCKED] = GTOP_BLOCKED, [GTOP_DOING_POOL] = GTOP_BLOCKED,
    [GTOP_DOING_STARVED] = GTOP_STARVED, [GTOP_DOING_PAUSED] = GTOP_PAUSED,
  };
  return state_of[gtop_resolve_activity (node, doing)];
}

static void put_portion (GtopCounters *share, const Portion *portion, GtopTick *tick, gboolean has_runnable) {
  for (guint doing = 0; doing < GTOP_N_ACTIVITIES; doing++) {
    gtop_counters_put (share, GTOP_CPU, portion->spent[doing].cpu);
    gtop_counters_put (share, gtop_state_of (portion->cell->node, doing), portion->spent[doing].off);
    if (has_runnable)
      gtop_counters_put (share, GTOP_RUNNABLE, portion->runnable[doing]);
  }
  if (portion->spent[GTOP_DOING_POOL].off)
    gtop_counters_put (share, GTOP_POOL, portion->spent[GTOP_DOING_POOL].off);
  guint64 probing = portion->spent[GTOP_DOING_PROBE].cpu + portion->spent[GTOP_DOING_PROBE].off +
                    portion->runnable[GTOP_DOING_PROBE];
  guint32 probe_port = GTOP_LOAD (portion->cell->probe_port);
  if (probing)
    gtop_counters_put (share, GTOP_APP, probing);
  if (probing && probe_port)
    gtop_counters_put (gtop_tick_counters (tick, probe_port), GTOP_APP, probing);
}

static void harvest_cell (const GtopThread *thread, const Portion *portion, GtopTick *tick,
                          GPtrArray *described, gboolean has_runnable) {
  GtopCell *cell = portion->cell;
  GTOP_STORE (cell->retired, thread->ended_at || cell->node->dead);
  if (!cell->node->started)
    return;
  GtopCounters *element = gtop_tick_counters (tick, cell->node->id);
  gtop_tally_drain (&cell->proctime, &element->proctime);
  gtop_tally_drain (&cell->latency, &element->latency);
  guint64 total = 0;
  for (guint doing = 0; doing < GTOP_N_ACTIVITIES; doing++)
    total += portion->spent[doing].cpu + portion->spent[doing].off + portion->runnable[doing];
  if (total == 0 && !(cell->retired && cell->announced))
    return;
  cell->announced = TRUE;
  put_portion (gtop_tick_counters (tick, cell->id), portion, tick, has_runnable);
  g_ptr_array_add (described, gtop_entity_new (&(GtopEntity){ .id = cell->id,
                                                              .kind = GTOP_KIND_SHARE,
                                                              .flags = cell->retired ? GTOP_GONE : 0,
                                                              .parent = cell->node->id,
                                                              .thread = thread->id }));
}

/* A task can pause for reasons that no hook sees. It then sleeps outside every frame, as if it were
 * waiting. */
static void note_paused_task (const GtopThread *thread, Portion *portions, guint64 now) {
  gboolean is_paused =
      thread->has_lost_task || (thread->task && GTOP_LOAD (thread->task->state) == GST_TASK_PAUSED);
  if (thread->ended_at || !is_paused || GTOP_LOAD (thread->activity) != GTOP_DOING_LOOP)
    return;
  for (guint i = 0; i < thread->cells->len; i++) {
    GtopSpent *spent = portions[i].spent;
    guint64 asleep = MIN (spent[GTOP_DOING_LOOP].off, gtop_minus (now, GTOP_LOAD (thread->slice_start)));
    spent[GTOP_DOING_LOOP].off -= asleep;
    spent[GTOP_DOING_PAUSED].off += asleep;
  }
}

static void harvest_time (GtopThread *thread, GtopTick *tick, GPtrArray *described,
                          const guint64 *runnable_total) {
  guint n = thread->cells->len;
  g_autofree Portion *portions = g_new0 (Portion, MAX (n, 1));
  for (guint i = 0; i < n; i++)
    portions[i].cell = thread->cells->pdata[i];
  guint64 now = snapshot (thread, portions);
  for (guint i = 0; i < n; i++)
    for (guint doing = 0; doing < GTOP_N_ACTIVITIES; doing++) {
      GtopSpent *spent = &portions[i].spent[doing], *reported = &portions[i].cell->reported[doing];
      *spent =
          (GtopSpent){ gtop_advance (&reported->cpu, spent->cpu), gtop_advance (&reported->off, spent->off) };
    }
  note_paused_task (thread, portions, now);
  /* A thread with no owner spends most of its time outside GStreamer, so its runnable time is not the
   * elements'. */
  if (runnable_total && thread->owner_id)
    spread_runnable (portions, n, gtop_advance (&thread->reported_runnable, *runnable_total));

  g_ptr_array_add (described, gtop_entity_new (&(GtopEntity){ .id = thread->id,
                                                              .kind = GTOP_KIND_THREAD,
                                                              .flags = thread->ended_at ? GTOP_GONE : 0,
                                                              .parent = thread->owner_id,
                                                              .system_id = (guint32) thread->tid,
                                                              .name = thread->name }));
  gtop_counters_put (gtop_tick_counters (tick, thread->id), GTOP_SPAN,
                     gtop_advance (&thread->reported_span, gtop_minus (now, thread->started_at)));
  for (guint i = n; i-- > 0;) {
    harvest_cell (thread, &portions[i], tick, described, runnable_total != NULL);
    if (portions[i].cell->retired)
      gtop_cell_unref (g_ptr_array_remove_index_fast (thread->cells, i));
  }
}

/* What passed one end of a route in this tick. */
typedef struct {
  guint64 buffers, bytes, media_ns, longest_gap;
} Flow;

static void put_flow (GtopPort *port, const Flow *flow, const GtopRoute *route) {
  if (!port || port->is_proxy || !port->node)
    return;
  gtop_counters_put (&port->pending, GTOP_BUFFERS, flow->buffers);
  gtop_counters_put (&port->pending, GTOP_BYTES, flow->bytes);
  if (flow->buffers == 0)
    return;
  guint64 last_at = GTOP_LOAD (route->last_at), first_at = GTOP_LOAD (route->first_at);
  guint64 since = port->last_buffer_at ? port->last_buffer_at : first_at;
  /* The wait for the first buffer is the first hint of how slow a stream is. */
  guint64 first_wait = !port->last_buffer_at && port->node->running_since
                           ? gtop_minus (first_at, port->node->running_since)
                           : 0;
  port->last_buffer_at = MAX (port->last_buffer_at, last_at);
  if (gtop_keeps_pace (port->node)) {
    guint64 gaps = since ? gtop_minus (last_at, since) : 0;
    gtop_counters_put (&port->pending, GTOP_MEDIA, flow->media_ns);
    gtop_counters_put (&port->pending, GTOP_GAPS, gaps);
    gtop_counters_put (&port->pending, GTOP_GAP, MAX (flow->longest_gap, first_wait));
  }
}

static void unlist_route (GtopPort *port, GtopRoute *route) {
  if (!port)
    return;
  port->past_buffers += gtop_route_count (route, port);
  port->routes = g_slist_remove (port->routes, route);
}

static guint64 part_of (guint64 whole, guint64 part, guint64 parts) {
  return part >= parts ? whole : (guint64) ((double) whole * (double) part / (double) parts);
}

/* The sizes of buffers that a probe drops or holds are not kept apart, so they are taken as the mean. Those
 * that it lets go later bring their bytes with them. */
static Flow delivered_of (GtopRoute *route, Flow flow, guint64 delivered_total) {
  guint64 sent = flow.buffers, held = gtop_minus (route->reported_buffers - sent, route->reported_delivered);
  flow.buffers = gtop_advance (&route->reported_delivered, delivered_total);
  guint64 kept = flow.buffers < sent ? part_of (flow.bytes, sent - flow.buffers, sent) : 0;
  guint64 freed = flow.buffers > sent ? part_of (route->withheld_bytes, flow.buffers - sent, held) : 0;
  route->withheld_bytes += kept - freed;
  flow.bytes += freed - kept;
  return flow;
}

static void harvest_routes (GtopThread *thread) {
  for (guint i = thread->routes->len; i-- > 0;) {
    GtopRoute *route = thread->routes->pdata[i];
    gboolean retired = gtop_route_is_retired (route);
    /* The count is read once for both ends: the thread goes on meanwhile. */
    guint64 buffers = GTOP_ACQUIRE (route->buffers), bytes = GTOP_LOAD (route->bytes);
    guint64 media_ns = GTOP_LOAD (route->media_ns), delivered = gtop_route_delivered (route, buffers);
    Flow flow = { gtop_advance (&route->reported_buffers, buffers),
                  gtop_advance (&route->reported_bytes, bytes),
                  gtop_advance (&route->reported_media, media_ns),
                  __atomic_exchange_n (&route->longest_gap, 0, __ATOMIC_RELAXED) };
    put_flow (route->near, &flow, route);
    flow = delivered_of (route, flow, delivered);
    put_flow (route->far, &flow, route);
    if (retired) {
      unlist_route (route->near, route);
      unlist_route (route->far, route);
      gtop_route_unref (g_ptr_array_remove_index_fast (thread->routes, i));
    }
  }
}

/* A thread's name is set as it starts, and seldom again. */
static GtopUsage read_usage (const GtopThread *thread, const GtopTick *tick,
                             char name[GTOP_THREAD_NAME_BYTES]) {
  if (thread->reported_span < NAMED_WITHIN_NS || (tick->flags & (GTOP_TICK_CHECKPOINT | GTOP_TICK_LAST)) ||
      gtop_minus (gtop_now (), GTOP_ACQUIRE (thread->usage_at)) > 2 * GTOP_USAGE_LEAD_NS)
    return gtop_usage_of (thread->tid, name);
  GtopUsage usage = { .is_known = TRUE };
  for (guint i = 0; i < GTOP_N_USAGE; i++)
    usage.totals[i] = GTOP_LOAD (thread->usage[i]);
  return usage;
}

void gtop_harvest_threads (GtopTick *tick, GPtrArray *described) {
  g_autoptr (GPtrArray) threads = gtop_copy_list (gtop_tracer.threads, gtop_thread_unref);
  GTOP_EACH (GtopThread, thread, threads) {
    char name[GTOP_THREAD_NAME_BYTES] = "";
    guint64 runnable = 0;
    gboolean has_runnable = gtop_proc_thread_runnable_ns (thread->tid, &runnable);
    if (has_runnable)
      gtop_flight_offer_runnable (&thread->flight, runnable, gtop_now ());
    GtopUsage usage = read_usage (thread, tick, name);
    GTOP_LOCKED;
    if (thread->ended_at) {
      runnable = thread->final_runnable;
      has_runnable = thread->has_final_runnable;
    } else if (*name) {
      memcpy (thread->name, name, sizeof name);
    }
    if (thread->ended_at)
      gtop_episodes_retire (thread);
    harvest_time (thread, tick, described, has_runnable ? &runnable : NULL);
    gtop_usage_put (&thread->reported_usage, thread->ended_at ? &thread->final_usage : &usage,
                    gtop_tick_counters (tick, thread->id));
    harvest_routes (thread);
    if (thread->ended_at && g_ptr_array_remove (gtop_tracer.threads, thread))
      gtop_thread_unref (thread);
  }
}
