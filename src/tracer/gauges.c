#include "tracer/gauges.h"

#include "tracer/app_sink.h"
#include "tracer/excerpt.h"
#include "tracer/inspect.h"
#include "tracer/route.h"
#include "tracer/uptake.h"

/* Under the tracer's lock. */
struct GtopGauge {
  guint64 last_total, last_lost, last_late;
  gint64 previous_missing, counted_missing; /* of a leaky queue: in, less out, less level */
  guint32 flushes;
  gboolean was_tight; /* not leaky at the last reading, so not counted */
  GtopUptake uptake;
};

enum {
  BUFFERS,
  BYTES,
  TIME,
  N_UNITS
};

typedef struct {
  guint64 amounts[N_UNITS], permille;
  gboolean known[N_UNITS];
  gboolean is_boundless; /* then it has no fill */
} Level;

static GtopGauge *gauge_of (GtopNode *node) {
  if (!node->gauge)
    node->gauge = g_new0 (GtopGauge, 1);
  return node->gauge;
}

/* @holder is @element, or a multiqueue's pad. */
static Level read_level (gpointer holder, GstElement *element, const GtopNode *node) {
  const GtopTraits *traits = holder == element ? node->traits : gtop_traits_of (holder);
  GtopProp limits = node->role == GTOP_ROLE_QUEUE ? GTOP_PROP_MAX_SIZE_BUFFERS : GTOP_PROP_MAX_BUFFERS;
  gboolean is_app_sink = gtop_is_a (traits, GTOP_APP_SINK);
  Level level = { .is_boundless = is_app_sink };
  for (guint unit = 0; unit < N_UNITS; unit++) {
    guint64 limit;
    level.known[unit] =
        gtop_read_property (traits, holder, GTOP_PROP_LEVEL_BUFFERS + unit, &level.amounts[unit]) ||
        (is_app_sink && unit == BUFFERS && gtop_app_sink_read_level (element, &level.amounts[unit]));
    if (level.amounts[BUFFERS] == 0 &&
        gtop_is_a (traits, GTOP_PLAIN_QUEUE)) /* as most are, most of the time */
      return (Level){ .known = { TRUE, TRUE, TRUE } };
    if (level.known[unit] && (level.amounts[unit] > 0 || level.is_boundless) &&
        gtop_read_property (node->traits, element, limits + unit, &limit) && limit > 0) {
      level.permille = MAX (level.permille, MIN (level.amounts[unit], limit) * 1000 / limit);
      level.is_boundless = FALSE;
    }
  }
  return level;
}

static void put_level (GtopCounters *counters, const Level *level, guint64 ms) {
  static const GtopField fields[] = { GTOP_LEVEL_BUFFERS, GTOP_LEVEL_BYTES, GTOP_LEVEL_TIME_US };
  if (!level->known[BYTES] && !level->known[BUFFERS])
    return;
  GTOP_LOCKED;
  gtop_counters_put (counters, GTOP_LEVEL_MS, ms);
  if (!level->is_boundless)
    gtop_counters_put (counters, GTOP_LEVEL_PERMILLE, level->permille * ms);
  for (guint unit = 0; unit < N_UNITS; unit++)
    if (level->known[unit])
      gtop_counters_put (counters, fields[unit], level->amounts[unit] / (unit == TIME ? GTOP_US : 1) * ms);
}

static gboolean sample_lanes (GtopNode *node, GstElement *element, guint64 elapsed_ms) {
  g_autoptr (GPtrArray) pads = gtop_list_pads (element);
  Level all = { 0 };
  GTOP_EACH (GstPad, pad, pads) {
    if (!GST_PAD_IS_SRC (pad) || !gst_pad_is_active (pad))
      continue;
    Level lane = read_level (pad, element, node);
    put_level (&gtop_port_of (pad)->pending, &lane, elapsed_ms);
    for (guint unit = 0; unit < N_UNITS; unit++) {
      all.known[unit] |= lane.known[unit];
      all.amounts[unit] =
          unit == TIME ? MAX (all.amounts[unit], lane.amounts[unit]) : all.amounts[unit] + lane.amounts[unit];
    }
    all.permille = MAX (all.permille, lane.permille);
  }
  put_level (&node->pending, &all, elapsed_ms);
  gtop_note_level (node, all.amounts[BUFFERS]);
  return all.amounts[BYTES] > 0 || all.amounts[BUFFERS] > 0;
}

static gint64 buffers_through (GstElement *element, const char *pad_name) {
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, pad_name);
  const GtopPort *port = gtop_port_of (pad);
  GTOP_LOCKED;
  guint64 total = port->past_buffers;
  for (const GSList *l = port->routes; l; l = l->next)
    total += gtop_route_count (l->data, port);
  return (gint64) total;
}

/* A queue keeps no count of what it leaks. A buffer on its way in or out looks missing too, so one counts as
 * dropped only when two readings agree. What a flush discards was not dropped. */
static void count_leaks (GtopNode *node, GstElement *element, gboolean at_rest) {
  guint64 leaky = 0, level = 0;
  if (!gtop_is_a (node->traits, GTOP_PLAIN_QUEUE) ||
      !gtop_read_property (node->traits, element, GTOP_PROP_LEAKY, &leaky))
    return;
  if (!leaky) {
    GTOP_LOCKED;
    gauge_of (node)->was_tight = TRUE;
    return;
  }
  guint32 flushes = GTOP_LOAD (node->flushes);
  gint64 in = buffers_through (element, "sink");
  gtop_read_property (node->traits, element, GTOP_PROP_LEVEL_BUFFERS, &level);
  gint64 missing = in - (gint64) level - buffers_through (element, "src");
  GTOP_LOCKED;
  GtopGauge *gauge = gauge_of (node);
  gint64 certain = at_rest ? missing : MIN (missing, gauge->previous_missing);
  if (gauge->was_tight || (flushes != gauge->flushes && flushes > 1)) {
    gauge->counted_missing = missing;
  } else if (certain > gauge->counted_missing) {
    gtop_counters_put (&node->pending, GTOP_DROPPED, (guint64) (certain - gauge->counted_missing));
    gauge->counted_missing = certain;
  }
  gauge->previous_missing = missing;
  gauge->flushes = flushes;
  gauge->was_tight = FALSE;
}

/* Leaves out a buffer that may still be waiting there for the clock, or for room. */
static guint64 buffers_stored (GstElement *sink) {
  gint64 arrived = buffers_through (sink, "sink");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (sink, "sink");
  const GtopPort *port = gtop_port_of (pad);
  GTOP_LOCKED;
  GTOP_EACH (GtopThread, thread, gtop_tracer.threads)
    for (const GSList *l = port->routes; l && thread->id == GTOP_LOAD (port->thread_id); l = l->next)
      if (((GtopRoute *) l->data)->callee == GTOP_LOAD (thread->cell))
        return (guint64) MAX (arrived - 1, 0);
  return (guint64) arrived;
}

static gboolean read_app_drops (const GtopNode *node, GstElement *element, guint64 *total) {
  return gtop_read_property (node->traits, element, GTOP_PROP_DROPPED, total) || /* since 1.28 */
         (gtop_is_a (node->traits, GTOP_APP_SINK) && gtop_app_sink_read_drops (element, total));
}

/* In this order, a buffer that comes meanwhile can hide a taking but never feign one. */
static Level read_app_sink (GtopNode *node, GstElement *sink, guint64 elapsed_ms) {
  GtopUptakeReading reading = { .given = buffers_stored (sink), .elapsed_ms = elapsed_ms };
  Level level = read_level (sink, sink, node);
  reading.level = level.amounts[BUFFERS];
  gboolean has_drops = read_app_drops (node, sink, &reading.dropped);
  reading.flushes = GTOP_LOAD (node->flushes);
  GTOP_LOCKED;
  if (level.known[BUFFERS] && (has_drops || (node->description && !(node->description->flags & GTOP_LEAKY))))
    gtop_uptake_note (&gauge_of (node)->uptake, &reading, &node->pending);
  else
    gauge_of (node)->uptake.was_behind = FALSE;
  return level;
}

gboolean gtop_gauges_sample (GtopNode *node, GstElement *element, guint64 elapsed_ms) {
  if (node->has_lanes)
    return sample_lanes (node, element, elapsed_ms);
  Level level = gtop_is_a (node->traits, GTOP_APP_SINK) ? read_app_sink (node, element, elapsed_ms)
                                                        : read_level (element, element, node);
  put_level (&node->pending, &level, elapsed_ms);
  if (level.known[BUFFERS])
    gtop_note_level (node, level.amounts[BUFFERS]);
  count_leaks (node, element, FALSE);
  return level.amounts[BYTES] > 0 || level.amounts[BUFFERS] > 0;
}

/* Totals restart from zero on a flush. */
static void put_total (GtopNode *node, GtopField field, guint64 *last, guint64 total) {
  gtop_counters_put (&node->pending, field, total >= *last ? total - *last : total);
  *last = total;
}

/* Before 1.18 a sink has no statistics, and tells of a late drop only by a QoS message. */
static gboolean drops_silently (const GtopNode *node, GstElement *element) {
  gboolean syncs = FALSE, tells = FALSE;
  gint64 max_lateness = -1;
  if (gtop_is_a (node->traits, GTOP_BASE_SINK))
    g_object_get (element, "sync", &syncs, "qos", &tells, "max-lateness", &max_lateness, NULL);
  return syncs && !tells && max_lateness >= 0;
}

void gtop_gauges_read_totals (GtopNode *node, GstElement *element, gboolean at_rest) {
  gboolean is_jitter_buffer = gtop_is_a (node->traits, GTOP_JITTER_BUFFER);
  gboolean is_app = gtop_is_a (node->traits, GTOP_APP_SINK) || gtop_is_a (node->traits, GTOP_APP_SRC);
  g_autoptr (GstStructure) stats = NULL;
  if (node->traits->has_stats && (is_jitter_buffer || gtop_is_a (node->traits, GTOP_BASE_SINK)))
    g_object_get (element, "stats", &stats, NULL);
  guint64 late_drops = 0, leaks = 0, lost, late;
  gboolean has_late_drops = stats && gst_structure_get_uint64 (stats, "dropped", &late_drops);
  gboolean has_leaks = is_app && read_app_drops (node, element, &leaks);
  gboolean is_silent = !has_late_drops && drops_silently (node, element);
  if (at_rest)
    count_leaks (node, element, TRUE);

  GTOP_LOCKED;
  if (is_jitter_buffer && stats && gst_structure_get_uint64 (stats, "num-lost", &lost) &&
      gst_structure_get_uint64 (stats, "num-late", &late)) {
    put_total (node, GTOP_PACKETS_LOST, &gauge_of (node)->last_lost, lost);
    put_total (node, GTOP_PACKETS_LATE, &gauge_of (node)->last_late, late);
  }
  if (is_silent || (is_app && !has_leaks && (node->description->flags & GTOP_LEAKY)))
    return; /* it may be dropping, and does not say */
  if (has_late_drops || has_leaks)
    put_total (node, GTOP_DROPPED, &gauge_of (node)->last_total, late_drops + leaks);
  else
    gtop_counters_put (&node->pending, GTOP_DROPPED, gtop_advance (&node->reported_drops, node->qos_dropped));
}

/* A sink pad's probes run inside the element's frame with no hook around them, so they are sampled. GLib
 * marks a hook while it is being called, and the pad lets go of its lock meanwhile. */
gboolean gtop_pad_is_in_probe (GstPad *pad) {
  gboolean found = FALSE;
  GST_OBJECT_LOCK (pad);
  for (const GHook *hook = pad->probes.hooks; hook && !GST_PAD_IS_BLOCKING (pad); hook = hook->next)
    found |= G_HOOK_IN_CALL (hook);
  GST_OBJECT_UNLOCK (pad);
  return found;
}
