#include "tracer/survey.h"

#include "probe/gpu.h"
#include "probe/machine.h"
#include "tracer/episodes.h"
#include "tracer/gauges.h"
#include "tracer/harvest.h"
#include "tracer/inspect.h"
#include "tracer/spans.h"
#include "tracer/workers.h"

#include <unistd.h>

#define SAMPLE_INTERVAL_NS (100 * GTOP_MS)
/* Calm is while under a share of the rounds find anything in a queue. */
#define CALM_INTERVAL_NS (250 * GTOP_MS)
#define CALM_SHARE 0.25
#define WATCHFUL_INTERVAL_NS (50 * GTOP_MS) /* while a sink pad has probes, and for the first figures */
#define QUOTA_INTERVAL_NS (5 * GTOP_SECOND) /* it takes a dozen files to read */
#define YOUTH_NS (3 * GTOP_SECOND)
#define PROBE_INTERVAL_NS (10 * GTOP_MS) /* while a probe has lately been caught running */
#define SAMPLE_BUDGET_NS (50 * GTOP_US)  /* of CPU; a dearer round is followed by a longer rest */

struct GtopSurvey {
  GHashTable *published; /* id to the GtopEntity that readers have */
  guint64 origin, last_tick_at, last_sample_at, probe_seen_at;
  guint64 reported_cpu, reported_idle;
  guint64 quota_due_at;
  guint millicores;
  int n_allowed; /* cores, when @millicores was read */
  GtopThermal *thermal;
  GtopGpus *gpus;
  GRand *jitter;
  GPtrArray *gauged, *probed; /* the nodes and ports to sample, so that no round goes through them all */
  guint32 listed_changes;
  double stirring; /* the share of the latest rounds that found something to measure */
};

static guint64 read_cores (GtopSurvey *self, guint64 now) {
  cpu_set_t allowed;
  guint64 idle = 0;
  if (sched_getaffinity (getpid (), sizeof allowed, &allowed) != 0)
    return 0;
  if (now >= self->quota_due_at || CPU_COUNT (&allowed) != self->n_allowed) {
    self->millicores = gtop_machine_millicores ("", &allowed);
    self->n_allowed = CPU_COUNT (&allowed);
    self->quota_due_at = now + QUOTA_INTERVAL_NS;
  }
  gtop_machine_idle_ns ("", &allowed, &idle);
  return idle;
}

static guint32 next_id (gpointer unused) {
  return gtop_next_id ();
}

GtopSurvey *gtop_survey_new (void) {
  GtopSurvey *self = g_new0 (GtopSurvey, 1);
  self->published = g_hash_table_new_full (NULL, NULL, NULL, gtop_entity_unref);
  self->origin = self->last_tick_at = self->last_sample_at = gtop_now ();
  self->reported_cpu = gtop_clock_ns (CLOCK_PROCESS_CPUTIME_ID);
  self->reported_idle = read_cores (self, self->origin);
  self->thermal = gtop_thermal_new ("");
  self->gpus = gtop_gpus_new (0, next_id, NULL);
  self->gauged = g_ptr_array_new_with_free_func (gtop_node_unref);
  self->probed = g_ptr_array_new_with_free_func (gtop_port_unref);
  self->jitter = g_rand_new_with_seed (1);
  return self;
}

void gtop_survey_free (GtopSurvey *self) {
  g_hash_table_unref (self->published);
  g_clear_pointer (&self->thermal, gtop_thermal_free);
  gtop_gpus_free (self->gpus);
  g_rand_free (self->jitter);
  g_ptr_array_unref (self->gauged);
  g_ptr_array_unref (self->probed);
  g_free (self);
}

/* Returns: (transfer full) */
static GPtrArray *list_running (void) {
  GPtrArray *nodes = g_ptr_array_new_with_free_func (gtop_node_unref);
  GTOP_LOCKED;
  GTOP_EACH (GtopNode, node, gtop_tracer.nodes)
    if (node->running_since)
      g_ptr_array_add (nodes, g_atomic_rc_box_acquire (node));
  return nodes;
}

static void update_lists (GtopSurvey *self) {
  guint32 changes = GTOP_ACQUIRE (gtop_tracer.changes);
  if (changes == self->listed_changes)
    return;
  self->listed_changes = changes;
  g_ptr_array_set_size (self->gauged, 0);
  g_ptr_array_set_size (self->probed, 0);
  GTOP_LOCKED;
  GTOP_EACH (GtopNode, node, gtop_tracer.nodes)
    if (node->running_since && node->has_level)
      g_ptr_array_add (self->gauged, g_atomic_rc_box_acquire (node));
  GTOP_EACH (GtopPort, port, gtop_tracer.ports)
    if (!port->dead && !port->is_proxy && port->description &&
        (port->description->flags & (GTOP_PROBED | GTOP_OUTPUT)) == GTOP_PROBED)
      g_ptr_array_add (self->probed, g_atomic_rc_box_acquire (port));
}

static void sample_probes (GtopSurvey *self, guint64 elapsed) {
  GTOP_EACH (GtopPort, port, self->probed) {
    g_autoptr (GstPad) pad = g_weak_ref_get (&port->pad);
    if (!pad || !gtop_pad_is_in_probe (pad))
      continue;
    self->probe_seen_at = self->last_sample_at;
    GTOP_LOCKED;
    gtop_counters_put (&port->pending, GTOP_APP, elapsed);
  }
}

static guint64 wanted_interval (const GtopSurvey *self, guint64 now) {
  if (self->probe_seen_at && now < self->probe_seen_at + GTOP_SECOND)
    return PROBE_INTERVAL_NS;
  if (self->probed->len > 0 || now < self->origin + YOUTH_NS)
    return WATCHFUL_INTERVAL_NS;
  return self->stirring < CALM_SHARE ? CALM_INTERVAL_NS : SAMPLE_INTERVAL_NS;
}

guint64 gtop_survey_sample (GtopSurvey *self) {
  guint64 now = gtop_now (), elapsed_ms = (now - self->last_sample_at) / GTOP_MS;
  gtop_episodes_judge ();
  guint64 cpu_before = gtop_clock_ns (CLOCK_THREAD_CPUTIME_ID);
  self->last_sample_at += elapsed_ms * GTOP_MS;
  update_lists (self);
  gboolean stirs = gtop_gpus_sample (self->gpus);
  GTOP_EACH (GtopNode, node, self->gauged) {
    g_auto (GtopLoan) loan = gtop_loan_begin (node);
    if (loan.element)
      stirs |= gtop_gauges_sample (node, loan.element, elapsed_ms);
  }
  sample_probes (self, elapsed_ms * GTOP_MS);
  self->stirring += (stirs - self->stirring) / 8;

  guint64 interval = wanted_interval (self, now);
  guint64 affordable = (gtop_clock_ns (CLOCK_THREAD_CPUTIME_ID) - cpu_before) * interval / SAMPLE_BUDGET_NS;
  /* An even beat could stay in step with the frame rate, and always catch the same moment of a frame. */
  return (guint64) ((double) MAX (interval, affordable) * g_rand_double_range (self->jitter, 0.5, 1.5));
}

static void publish (GtopSurvey *self, GtopTick *tick, GtopEntity *entity, gboolean gone) {
  gpointer key = GUINT_TO_POINTER (entity->id);
  const GtopEntity *known = g_hash_table_lookup (self->published, key);
  if (gone) {
    GtopEntity last = *entity;
    last.flags |= GTOP_GONE;
    g_ptr_array_add (tick->entities, gtop_entity_new (&last));
    g_hash_table_remove (self->published, key);
  } else if (!known || (known != entity && !gtop_entity_equal (known, entity))) {
    g_ptr_array_add (tick->entities, gtop_entity_ref (entity));
    g_hash_table_insert (self->published, key, gtop_entity_ref (entity));
  }
}

static void move_pending (GtopTick *tick, guint32 id, GtopCounters *pending) {
  if (pending->known)
    gtop_counters_merge (gtop_tick_counters (tick, id), pending);
  gtop_counters_clear (pending);
}

static void collect_nodes (GtopSurvey *self, GtopTick *tick, guint64 now) {
  guint kept = 0;
  GTOP_EACH (GtopNode, node, gtop_tracer.nodes) {
    if (node->started) {
      guint64 span = gtop_advance (&node->reported_ran_ns, gtop_node_ran_ns (node, now));
      if (span > 0)
        gtop_counters_put (&node->pending, GTOP_SPAN, span);
      move_pending (tick, node->id, &node->pending);
      publish (self, tick, node->description, node->doomed);
    }
    if (node->doomed)
      gtop_node_unref (node);
    else
      gtop_tracer.nodes->pdata[kept++] = node;
  }
  g_ptr_array_set_size (gtop_tracer.nodes, (int) kept);
}

static void collect_ports (GtopSurvey *self, GtopTick *tick, guint64 now) {
  guint kept = 0;
  GTOP_EACH (GtopPort, port, gtop_tracer.ports) {
    if (port->description && port->node && port->node->started) {
      if (port->node->running_since && !port->is_proxy) {
        gtop_counters_put (&port->pending, GTOP_BUFFERS, 0);
        gtop_counters_put (&port->pending, GTOP_BYTES, 0);
        guint64 idle = gtop_minus (now, MAX (port->last_buffer_at, port->node->running_since));
        if (gtop_keeps_pace (port->node))
          gtop_counters_put (&port->pending, GTOP_IDLE, idle);
      }
      move_pending (tick, port->id, &port->pending);
      publish (self, tick, port->description, port->doomed);
    }
    if (port->doomed)
      gtop_port_unref (port);
    else
      gtop_tracer.ports->pdata[kept++] = port;
  }
  g_ptr_array_set_size (gtop_tracer.ports, (int) kept);
}

/* What dies after this stays for one more tick, so that its last counts are harvested. */
static void mark_doomed (void) {
  GTOP_LOCKED;
  gtop_tracer.debris = 0;
  GTOP_EACH (GtopNode, node, gtop_tracer.nodes)
    node->doomed = node->dead;
  GTOP_EACH (GtopPort, port, gtop_tracer.ports)
    port->doomed = port->dead;
}

static void collect_process (GtopSurvey *self, GtopTick *tick, guint64 elapsed) {
  GtopCounters *counters = gtop_tick_counters (tick, GTOP_PROCESS_ID);
  GtopEntity draft = { .id = GTOP_PROCESS_ID,
                       .kind = GTOP_KIND_PROCESS,
                       .system_id = (guint32) getpid (),
                       .name = (char *) g_get_prgname () };
  guint64 rss, idle = read_cores (self, self->last_tick_at + elapsed);
  draft.millicores = self->millicores;
  gtop_counters_put (counters, GTOP_SPAN, elapsed);
  gtop_counters_put (counters, GTOP_CPU,
                     gtop_advance (&self->reported_cpu, gtop_clock_ns (CLOCK_PROCESS_CPUTIME_ID)));
  if (idle)
    gtop_counters_put (counters, GTOP_CORES_IDLE, gtop_advance (&self->reported_idle, idle));
  if (gtop_proc_rss_bytes (&rss))
    gtop_counters_put (counters, GTOP_RSS_BYTES, rss);
  if (self->thermal)
    gtop_counters_put (counters, GTOP_HOT, gtop_thermal_is_throttled (self->thermal) ? elapsed : 0);
  g_autoptr (GtopEntity) process = gtop_entity_new (&draft);
  publish (self, tick, process, FALSE);
}

static void inspect_running (gboolean at_rest) {
  g_autoptr (GPtrArray) nodes = list_running ();
  GTOP_EACH (GtopNode, node, nodes) {
    g_auto (GtopLoan) loan = gtop_loan_begin (node);
    if (loan.element)
      gtop_inspect (node, loan.element, at_rest ? GTOP_INSPECT_FINAL : GTOP_INSPECT_TICK);
  }
}

static void add_unchanged (GtopSurvey *self, GtopTick *tick) {
  for (guint i = tick->entities->len; i-- > 0;)
    if (!(((GtopEntity *) tick->entities->pdata[i])->flags & GTOP_GONE))
      g_ptr_array_remove_index_fast (tick->entities, i);
  GHashTableIter iter;
  gpointer entity;
  for (g_hash_table_iter_init (&iter, self->published); g_hash_table_iter_next (&iter, NULL, &entity);)
    g_ptr_array_add (tick->entities, gtop_entity_ref (entity));
}

GtopTick *gtop_survey_tick (GtopSurvey *self, guint flags) {
  GtopTick *tick = gtop_tick_new ();
  tick->flags = flags;
  g_autoptr (GPtrArray) described = g_ptr_array_new_with_free_func (gtop_entity_unref);
  gtop_survey_sample (self);
  inspect_running ((flags & GTOP_TICK_LAST) != 0);
  mark_doomed ();
  guint64 now = gtop_now ();
  gtop_harvest_threads (tick, described);
  gtop_spans_harvest (tick, described);
  gtop_episodes_harvest (tick, flags, now);
  gtop_workers_harvest (tick, described);
  collect_process (self, tick, now - self->last_tick_at);
  {
    GTOP_LOCKED;
    collect_nodes (self, tick, now);
    collect_ports (self, tick, now);
    gtop_counters_put (gtop_tick_counters (tick, GTOP_PROCESS_ID), GTOP_UNTRACKED, gtop_tracer.untracked);
    /* Figures cover the time since streaming began, not the loading of plugins before it. */
    if (gtop_tracer.first_thread_at)
      tick->duration_ns = gtop_minus (now, MAX (self->last_tick_at, gtop_tracer.first_thread_at));
  }
  gtop_gpus_harvest (self->gpus, now, tick, described);
  GTOP_EACH (GtopEntity, entity, described)
    publish (self, tick, entity, (entity->flags & GTOP_GONE) != 0);
  if (flags & GTOP_TICK_CHECKPOINT)
    add_unchanged (self, tick);
  gtop_tick_sort_entities (tick);
  tick->time_ns = now - self->origin;
  self->last_tick_at = now;
  return tick;
}
