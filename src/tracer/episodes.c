#include "tracer/episodes.h"

#include "tracer/blame.h"
#include "tracer/excerpt.h"
#include "tracer/punctual.h"
#include "tracer/spans.h"

#include <unistd.h>

#define AFTERMATH_NS (100 * GTOP_MS) /* an alarm waits this long for the drops that follow it */
#define LEAST_MARGIN_NS (20 * GTOP_MS)
#define MAX_THREADS 16 /* in a late frame's timeline */
#define MAX_SLICES 128
#define JUDGING_SHARE 500 /* judging may take one part in this many of a core, and the next at once */
#define JUDGING_BURST_NS (50 * GTOP_MS)
#define LEVELS_SUBJECT (G_GUINT64_CONSTANT (1) << 32) /* plus the pid: no thread's */

/* Allows @burst things at once, and then one each @interval. */
typedef struct {
  guint64 interval, burst, used_until;
} Ration;

/* The collector's. The lists' ages are counted back from FUTURE, so that they do not change while they
 * wait. */
#define FUTURE (G_MAXUINT64 / 2)
static struct {
  GPtrArray *late, *tails;
  guint64 n_late, last_alarm_at;
  guint64 paid_until; /* when the CPU time spent on judging will have been earned */
  GtopBlame last_blame;
  gboolean has_new_tails;
  Ration frames, timelines, endings; /* so that a pipeline in constant trouble fills no disk */
} own = { .frames = { GTOP_SECOND, 100, 0 },
          .timelines = { 30 * GTOP_SECOND, 32, 0 },
          .endings = { 600 * GTOP_SECOND, 4, 0 } };

static gboolean take (Ration *ration, guint64 now) {
  if (ration->used_until >= now + ration->interval * ration->burst)
    return FALSE;
  ration->used_until = MAX (ration->used_until, now) + ration->interval;
  return TRUE;
}

static void keep (GPtrArray **list, GtopEpisode episode, guint64 moment) {
  if (!*list)
    *list = gtop_episodes_new ();
  episode.age = FUTURE - moment;
  gtop_episodes_add (*list, &episode);
  g_clear_pointer (&episode.timeline, g_bytes_unref);
}

static void hand_over (const GPtrArray *list, GtopTick *tick, guint64 now) {
  for (guint i = 0; list && i < list->len; i++) {
    GtopEpisode episode = *(const GtopEpisode *) list->pdata[i];
    episode.age = gtop_minus (now, FUTURE - episode.age);
    gtop_episodes_add (tick->episodes, &episode);
  }
}

static GBytes *draw_up (const GtopAlarm *alarm, const GtopBlame *blame, const GtopThread *at_sink,
                        GHashTable *nodes, GHashTable *linked) {
  guint64 began =
      MIN (gtop_minus (alarm->at, MAX (alarm->gap, alarm->late)), blame->node ? blame->start : FUTURE);
  guint64 margin = MAX (2 * alarm->usual_gap, MAX (LEAST_MARGIN_NS, (alarm->at - began) / 4));
  GtopExcerpt excerpt = { gtop_tracks_begin (),   nodes,     alarm->at, MAX (gtop_minus (began, margin), 1),
                          alarm->at + margin / 2, MAX_SLICES };
  guint others = 0;
  GTOP_EACH (GtopThread, thread, gtop_tracer.threads)
    if (thread == at_sink || thread == blame->thread ||
        (g_hash_table_contains (linked, GUINT_TO_POINTER (thread->owner_id)) && ++others <= MAX_THREADS - 2))
      gtop_excerpt_add_thread (&excerpt, thread);
  gtop_excerpt_add_levels (&excerpt, linked);
  return gtop_tracks_finish (excerpt.writer);
}

static void look_into (const GtopAlarm *alarm, const GtopThread *thread) {
  g_autoptr (GHashTable) upstream = gtop_elements_around (alarm->sink, FALSE);
  g_autoptr (GHashTable) linked = gtop_elements_around (alarm->sink, TRUE);
  GtopBlame blame = gtop_blame (alarm, upstream, linked);
  /* With no cause to show for it, only a stream that was clearly regular can be called late. */
  gboolean is_doubtful =
      !blame.node && (blame.is_intended || !alarm->is_settled || alarm->late < alarm->usual_gap);
  /* One delay can reach several sinks. */
  gboolean is_repeat =
      blame.node && blame.thread == own.last_blame.thread && blame.start == own.last_blame.start;
  if ((is_doubtful || is_repeat) && !alarm->dropped)
    return;
  own.last_blame = blame;
  own.n_late++;
  if (!take (&own.frames, alarm->at))
    return;
  g_autoptr (GHashTable) nodes = gtop_index_nodes ();
  guint32 element = blame.node ? blame.node->id : 0;
  keep (&own.late,
        (GtopEpisode){ .kind = GTOP_EPISODE_LATE,
                       .sink = alarm->sink,
                       .element = element,
                       .late = alarm->late,
                       .dropped = alarm->dropped,
                       .extra = blame.extra,
                       .usual = blame.usual,
                       .state = blame.state,
                       .sink_name = (char *) gtop_node_name (nodes, alarm->sink),
                       .element_name = (char *) gtop_node_name (nodes, element),
                       .timeline = take (&own.timelines, alarm->at)
                                       ? draw_up (alarm, &blame, thread, nodes, linked)
                                       : NULL },
        alarm->at);
}

/* Looking into one alarm reads the whole graph, and one delay can raise them at hundreds of sinks. Past the
 * allowance, frames are only counted. */
static void judge (const GtopAlarm *alarm, const GtopThread *thread) {
  gboolean is_repeat = alarm->at < own.last_alarm_at + AFTERMATH_NS;
  own.last_alarm_at = MAX (own.last_alarm_at, alarm->at);
  if (own.paid_until > alarm->at + JUDGING_BURST_NS * JUDGING_SHARE) {
    own.n_late += alarm->dropped || (alarm->is_settled && alarm->late >= alarm->usual_gap && !is_repeat);
    return;
  }
  guint64 cpu_before = gtop_clock_ns (CLOCK_THREAD_CPUTIME_ID);
  look_into (alarm, thread);
  own.paid_until = MAX (own.paid_until, alarm->at) +
                   (gtop_clock_ns (CLOCK_THREAD_CPUTIME_ID) - cpu_before) * JUDGING_SHARE;
}

/* Returns FALSE if some were raised after @until, and have been left. */
static gboolean judge_thread (GtopThread *thread, guint64 until) {
  GtopFlight *flight = &thread->flight;
  gsize raised = GTOP_ACQUIRE (flight->n_alarms);
  flight->n_judged = MAX (flight->n_judged, gtop_minus (raised, GTOP_ALARMS / 2));
  for (; flight->n_judged < raised; flight->n_judged++) {
    GtopAlarm alarm; /* its thread goes on adding drops to it */
    gtop_ring_read (&flight->alarms[flight->n_judged % GTOP_ALARMS], sizeof alarm, &alarm);
    if (alarm.at > until)
      return FALSE;
    judge (&alarm, thread);
  }
  return TRUE;
}

static void judge_until (guint64 until) {
  if (!__atomic_exchange_n (&gtop_has_alarms, FALSE, __ATOMIC_ACQUIRE))
    return;
  GTOP_LOCKED;
  GTOP_EACH (GtopThread, thread, gtop_tracer.threads)
    if (!judge_thread (thread, thread->ended_at ? FUTURE : until))
      GTOP_STORE (gtop_has_alarms, TRUE);
}

void gtop_episodes_judge (void) {
  judge_until (gtop_minus (gtop_now (), AFTERMATH_NS));
}

static GtopExcerpt begin_tail (GHashTable *nodes, guint64 moment) {
  return (GtopExcerpt){ gtop_tracks_begin (), nodes, moment, 0, FUTURE, GTOP_TAIL_SLICES };
}

static void keep_tail (GPtrArray **list, const GtopExcerpt *excerpt, guint64 subject) {
  keep (list,
        (GtopEpisode){
            .kind = GTOP_EPISODE_TAIL, .subject = subject, .timeline = gtop_tracks_finish (excerpt->writer) },
        excerpt->moment);
}

static void keep_thread (GPtrArray **list, const GtopThread *thread, GHashTable *nodes, guint64 moment) {
  GtopExcerpt excerpt = begin_tail (nodes, moment);
  gtop_excerpt_add_thread (&excerpt, thread);
  keep_tail (list, &excerpt, (guint64) thread->tid);
}

static void keep_levels (GPtrArray **list, GHashTable *nodes, guint64 moment) {
  GtopExcerpt excerpt = begin_tail (nodes, moment);
  gtop_excerpt_add_levels (&excerpt, NULL);
  gtop_spans_excerpt_others (&excerpt);
  keep_tail (list, &excerpt, LEVELS_SUBJECT + (guint64) getpid ());
}

void gtop_episodes_retire (GtopThread *thread) {
  judge_thread (thread, FUTURE);
  if (!thread->owner_id)
    return;
  g_autoptr (GHashTable) nodes = gtop_index_nodes ();
  keep_thread (&own.tails, thread, nodes, thread->ended_at);
  if (gtop_tracer.threads->len == 1) /* the queues' names will be gone by the last tick */
    keep_levels (&own.tails, nodes, thread->ended_at);
  own.has_new_tails = TRUE;
}

void gtop_episodes_add_tails (GtopTick *tick, guint64 now) {
  g_autoptr (GPtrArray) running = NULL;
  GTOP_LOCKED;
  g_autoptr (GHashTable) nodes = gtop_index_nodes ();
  GTOP_EACH (GtopThread, thread, gtop_tracer.threads)
    if (thread->owner_id)
      keep_thread (&running, thread, nodes, now);
  if (running && gtop_tracer.nodes->len > 0)
    keep_levels (&running, nodes, now);
  hand_over (own.tails, tick, now);
  hand_over (running, tick, now);
}

/* A process may end without its last tick, so the tails also go out when no thread is left in a task. */
static gboolean has_stopped (void) {
  GTOP_LOCKED;
  GTOP_EACH (GtopThread, thread, gtop_tracer.threads)
    if (thread->task)
      return FALSE;
  return TRUE;
}

void gtop_episodes_harvest (GtopTick *tick, guint flags, guint64 now) {
  if (flags & (GTOP_TICK_LAST | GTOP_TICK_SUSPENDED))
    judge_until (FUTURE);
  /* Frames are late after the whole process has stood still, through no element's fault. */
  gboolean counts = !(flags & GTOP_TICK_SUSPENDED);
  hand_over (counts ? own.late : NULL, tick, now);
  gtop_counters_put (gtop_tick_counters (tick, GTOP_PROCESS_ID), GTOP_LATE_FRAMES, counts ? own.n_late : 0);
  g_clear_pointer (&own.late, g_ptr_array_unref);
  own.n_late = 0;
  if ((flags & GTOP_TICK_LAST) || (own.has_new_tails && has_stopped () && take (&own.endings, now))) {
    gtop_episodes_add_tails (tick, now);
    g_clear_pointer (&own.tails, g_ptr_array_unref);
    own.has_new_tails = FALSE;
  }
}
