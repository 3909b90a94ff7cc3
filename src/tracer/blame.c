#include "tracer/blame.h"

#define MAX_SWEEPS 64
#define DROP_LOOK_BACK_NS (100 * GTOP_MS)
#define FAR_LOOK_BACK_NS GTOP_SECOND /* a delay can take a while to reach the sink */
#define LEAST_EXTRA_NS (2 * GTOP_MS)

/* The likeliest first. */
typedef enum {
  UPSTREAM_MEANWHILE,
  BESIDE_MEANWHILE, /* another branch of a tee, say */
  ON_PURPOSE,
  SOURCE_WAITED,
  DEVICE_WAITED,
  UPSTREAM_EARLIER,
  N_RANKS
} Rank;

static gboolean has (GHashTable *set, guint32 id) {
  return g_hash_table_contains (set, GUINT_TO_POINTER (id));
}

GHashTable *gtop_elements_around (guint32 sink, gboolean any_way) {
  const GPtrArray *ports = gtop_tracer.ports;
  g_autoptr (GHashTable) element_of = g_hash_table_new (NULL, NULL);
  GHashTable *found = g_hash_table_new (NULL, NULL);
  g_hash_table_add (found, GUINT_TO_POINTER (sink));
  GTOP_EACH (GtopPort, port, ports)
    if (port->node && !port->is_proxy)
      g_hash_table_insert (element_of, GUINT_TO_POINTER (port->id), GUINT_TO_POINTER (port->node->id));
  /* Pads are mostly made in the order of flow or against it, so a few sweeps each way reach everything. */
  for (guint sweep = 0, known = 0; sweep < MAX_SWEEPS && known < g_hash_table_size (found); sweep++) {
    known = g_hash_table_size (found);
    for (guint i = 0; i < ports->len; i++) {
      const GtopPort *port = ports->pdata[sweep % 2 ? i : ports->len - 1 - i];
      const GtopEntity *pad = port->node && !port->is_proxy ? port->description : NULL;
      guint32 far =
          pad ? GPOINTER_TO_UINT (g_hash_table_lookup (element_of, GUINT_TO_POINTER (pad->peer))) : 0;
      if (!far)
        continue;
      gboolean is_output = (pad->flags & GTOP_OUTPUT) != 0;
      guint32 sender = is_output ? port->node->id : far, receiver = is_output ? far : port->node->id;
      if (has (found, receiver))
        g_hash_table_add (found, GUINT_TO_POINTER (sender));
      else if (any_way && has (found, sender))
        g_hash_table_add (found, GUINT_TO_POINTER (receiver));
    }
  }
  return found;
}

static const GtopCell *cell_of (const GtopThread *thread, guint32 element) {
  GTOP_EACH (GtopCell, cell, thread->cells)
    if (cell->element == element)
      return cell;
  return NULL;
}

static guint64 trouble_began (const GtopAlarm *alarm) {
  return gtop_minus (alarm->at, alarm->gap ? alarm->gap : alarm->late + DROP_LOOK_BACK_NS);
}

static guint64 extra_needed (const GtopAlarm *alarm) {
  return MAX (alarm->late / 2, LEAST_EXTRA_NS);
}

static gboolean could_matter (const GtopAlarm *alarm, const GtopNotable *slice) {
  return slice->length >= extra_needed (alarm) && slice->mark.start < alarm->at &&
         slice->mark.start + slice->length + FAR_LOOK_BACK_NS >= trouble_began (alarm);
}

static Rank weigh (const GtopAlarm *alarm, const GtopNotable *slice, const GtopCell *cell,
                   gboolean is_upstream, GtopBlame *blame) {
  guint64 from = trouble_began (alarm), end = slice->mark.start + slice->length,
          needed = extra_needed (alarm);
  GtopActivity doing = gtop_resolve_activity (cell->node, gtop_mark_activity (slice->mark));
  gboolean is_work = doing == GTOP_DOING_WORK || doing == GTOP_DOING_PROBE, is_meanwhile = end > from;
  guint64 asleep = slice->off - slice->runnable;
  blame->usual = gtop_tally_median (&cell->proctime);
  blame->extra = gtop_minus (slice->length - (is_work ? 0 : asleep), blame->usual);
  if (blame->extra >= MAX (needed, blame->usual / 4)) {
    guint64 waited = is_work ? gtop_minus (asleep, MIN (slice->usual_off, blame->usual)) : 0;
    guint64 worked = gtop_minus (blame->extra, waited + slice->runnable);
    blame->state = slice->runnable > MAX (waited, worked) ? GTOP_RUNNABLE
                   : waited > worked                      ? GTOP_WAIT
                                                          : GTOP_CPU;
    if (is_meanwhile)
      return is_upstream ? UPSTREAM_MEANWHILE : BESIDE_MEANWHILE;
    return is_upstream && alarm->gap ? UPSTREAM_EARLIER : N_RANKS;
  }
  blame->usual = alarm->usual_gap;
  blame->extra = gtop_minus (slice->length, blame->usual);
  blame->state = GTOP_WAIT;
  if (is_work || !alarm->gap || !is_upstream || !is_meanwhile || blame->extra < needed)
    return N_RANKS;
  if (cell->node->role == GTOP_ROLE_SOURCE && (doing == GTOP_DOING_CLOCK || doing == GTOP_DOING_STARVED))
    return alarm->is_settled || alarm->usual_gap ? SOURCE_WAITED : N_RANKS;
  /* An asynchronous element's output thread looks starved; but it had its input, if that left so late. */
  if (cell->node->role == GTOP_ROLE_FILTER && doing == GTOP_DOING_STARVED &&
      GTOP_LOAD (cell->stay_jumped_at) >= end && GTOP_LOAD (cell->stay_jumped_at) <= end + GTOP_NOTABLE_NS)
    return DEVICE_WAITED;
  return doing == GTOP_DOING_CLOCK && cell->node->role != GTOP_ROLE_AGGREGATOR ? ON_PURPOSE : N_RANKS;
}

GtopBlame gtop_blame (const GtopAlarm *alarm, GHashTable *upstream, GHashTable *linked) {
  GtopBlame best = { 0 };
  Rank best_rank = N_RANKS;
  GTOP_EACH (GtopThread, thread, gtop_tracer.threads) {
    const GtopFlight *flight = &thread->flight;
    g_autoptr (GArray) slices = GTOP_RING_COPY (flight->notables, flight->n_notables, FALSE);
    for (guint i = 0; i < slices->len; i++) {
      const GtopNotable *slice = &g_array_index (slices, GtopNotable, i);
      const GtopCell *cell = could_matter (alarm, slice) && has (linked, slice->mark.element)
                                 ? cell_of (thread, slice->mark.element)
                                 : NULL;
      GtopBlame blame = { .node = cell ? cell->node : NULL, .thread = thread, .start = slice->mark.start };
      Rank rank = cell ? weigh (alarm, slice, cell, has (upstream, cell->element), &blame) : N_RANKS;
      if (rank < best_rank || (rank == best_rank && rank < N_RANKS && blame.extra > best.extra)) {
        best = blame;
        best_rank = rank;
      }
    }
  }
  return best_rank == ON_PURPOSE ? (GtopBlame){ .is_intended = TRUE } : best;
}
