#include "tracer/collector.h"

#include "tracer/profiler.h"
#include "tracer/survey.h"
#include "tracer/workers.h"

#include <string.h>

#define CHECKPOINT_INTERVAL_NS (60 * GTOP_SECOND)
#define FINISH_TIMEOUT_US (2 * G_TIME_SPAN_SECOND)
#define BRIEF_TIMEOUT_US (100 * G_TIME_SPAN_MILLISECOND) /* for a flush, and for a visitor's last tick */
#define SUSPENSION_NS GTOP_SECOND /* oversleeping this long means that the process was stopped */
#define MAX_EXTRA_TICKS 2         /* between two regular ones */
/* At first it looks often for a request for samples and for threads, or a short run would have none. */
#define YOUTH_NS (300 * GTOP_MS)
#define YOUNG_WAKE_NS (10 * GTOP_MS)
/* Flushes may hold a program up for a fiftieth of its time, and for this long beyond that. */
#define FLUSH_SHARE 50
#define FLUSH_ALLOWANCE_US (200 * G_TIME_SPAN_MILLISECOND)

/* Times are on CLOCK_MONOTONIC, which viewers share. */
static struct {
  GMutex lock;
  GCond changed;
  guint64 interval_ns, origin;
  GQueue arrivals; /* of GtopSubscriber */
  gboolean running, finishing, has_launcher;
  int host_wants_samples; /* atomic: the gst-top that this process is */
  guint flushes_asked, flushes_done;
  gint64 flushing_us; /* in all */
} shared;

/* The collector's thread's. */
static struct {
  GtopSurvey *survey;
  GtopServer *server;
  GtopProfiler *profiler; /* NULL while nobody wants samples */
  GPtrArray *subscribers;
  guint64 checkpoint_at, tick_at, sample_at;
  guint extra_ticks;
} own;

#define SHARED_LOCKED G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock)

static guint64 monotonic_ns (void) {
  return gtop_clock_ns (CLOCK_MONOTONIC);
}

static void update_subscribers (void) {
  gboolean has_launcher = FALSE;
  for (guint i = own.subscribers->len; i-- > 0;) {
    GtopSubscriber *subscriber = own.subscribers->pdata[i];
    if (gtop_subscriber_listen (subscriber, monotonic_ns ()))
      has_launcher |= subscriber->kind == GTOP_SUBSCRIBER_LAUNCHER;
    else
      gtop_subscriber_free (g_ptr_array_remove_index (own.subscribers, i), 0);
  }
  if (own.server)
    gtop_server_admit (own.server, own.subscribers, monotonic_ns ());
  SHARED_LOCKED;
  if (shared.arrivals.length == 0)
    shared.has_launcher = has_launcher;
  while (shared.arrivals.length > 0)
    g_ptr_array_add (own.subscribers, g_queue_pop_head (&shared.arrivals));
}

static void update_profiler (void) {
  gboolean is_wanted = FALSE;
  GTOP_EACH (GtopSubscriber, subscriber, own.subscribers) {
    if (subscriber->kind == GTOP_SUBSCRIBER_LOCAL && !subscriber->is_recording)
      subscriber->wants_samples = g_atomic_int_get (&shared.host_wants_samples);
    is_wanted |= subscriber->wants_samples;
  }
  if (!is_wanted)
    g_clear_pointer (&own.profiler, gtop_profiler_free);
  else if (!own.profiler)
    own.profiler = gtop_profiler_new ();
  if (own.profiler)
    gtop_profiler_poll (own.profiler);
}

static guint64 next_tick_at (void) {
  guint64 at = own.tick_at;
  GTOP_EACH (GtopSubscriber, subscriber, own.subscribers)
    at = MIN (at, MIN (subscriber->due_at, subscriber->extra_at));
  return at;
}

static guint64 next_wake_at (void) {
  guint64 at = MIN (own.sample_at, next_tick_at ());
  guint64 now = monotonic_ns ();
  if (now < shared.origin + YOUTH_NS)
    return MIN (at, now + YOUNG_WAKE_NS);
  return own.profiler ? MIN (at, now + gtop_profiler_patience_ns (own.profiler)) : at;
}

static void cut_tick (guint flags, guint64 now) {
  gboolean checkpoint = now >= own.checkpoint_at;
  GTOP_EACH (GtopSubscriber, subscriber, own.subscribers)
    checkpoint |= gtop_outlet_needs_checkpoint (subscriber->outlet);
  if (checkpoint)
    own.checkpoint_at = now + CHECKPOINT_INTERVAL_NS;
  own.tick_at = now + shared.interval_ns;
  own.extra_ticks = flags & GTOP_TICK_EXTRA ? own.extra_ticks + 1 : 0;

  g_autoptr (GtopTick) tick = gtop_survey_tick (own.survey, flags | (checkpoint ? GTOP_TICK_CHECKPOINT : 0));
  g_autoptr (GtopTick) sampled = own.profiler ? gtop_profiler_extend (own.profiler, tick) : NULL;
  GTOP_EACH (GtopSubscriber, subscriber, own.subscribers)
    gtop_subscriber_offer (subscriber, subscriber->wants_samples ? sampled : tick, shared.origin, now);
}

static void do_what_is_due (gboolean overslept, gboolean flushes) {
  update_subscribers ();
  update_profiler ();
  guint64 now = monotonic_ns ();
  GTOP_EACH (GtopSubscriber, subscriber, own.subscribers)
    if (flushes && subscriber->kind == GTOP_SUBSCRIBER_LAUNCHER)
      subscriber->extra_at = now;
  if (overslept || now >= next_tick_at ())
    cut_tick (overslept ? GTOP_TICK_SUSPENDED : 0, now);
  else if (gtop_is_cluttered () ||
           (own.extra_ticks < MAX_EXTRA_TICKS &&
            __atomic_exchange_n (&gtop_tracer.startup_ended, FALSE, __ATOMIC_RELAXED)))
    cut_tick (GTOP_TICK_EXTRA, now);
  if (now >= own.sample_at)
    own.sample_at = now + gtop_survey_sample (own.survey);
  GTOP_STORE (gtop_tracer.next_tick_at, next_tick_at () - GTOP_LOAD (gtop_tracer.clock_offset));
}

static void complete_flush (guint asked) {
  gint64 deadline_us = g_get_monotonic_time () + BRIEF_TIMEOUT_US;
  GTOP_EACH (GtopSubscriber, subscriber, own.subscribers)
    if (subscriber->kind == GTOP_SUBSCRIBER_LAUNCHER)
      gtop_outlet_wait (subscriber->outlet, deadline_us);
  SHARED_LOCKED;
  shared.flushes_done = asked;
  g_cond_broadcast (&shared.changed);
}

/* Returns FALSE when it is time to finish. */
static gboolean sleep_until (guint64 wake_at, guint *flushes_asked) {
  SHARED_LOCKED;
  while (!shared.finishing && shared.flushes_asked == shared.flushes_done &&
         g_cond_wait_until (&shared.changed, &shared.lock, (gint64) (wake_at / GTOP_US) + 1))
    ;
  *flushes_asked = shared.flushes_asked;
  return !shared.finishing;
}

static void say_goodbye (void) {
  gtop_work_begin ();
  g_clear_pointer (&own.server, gtop_server_free);
  update_subscribers ();
  update_profiler ();
  cut_tick (GTOP_TICK_LAST, monotonic_ns ());
  g_clear_pointer (&own.profiler, gtop_profiler_free);
  g_clear_pointer (&own.survey, gtop_survey_free);
  g_autoptr (GPtrArray) subscribers = g_steal_pointer (&own.subscribers);
  gtop_work_end ();
  gint64 now_us = g_get_monotonic_time ();
  GTOP_EACH (GtopSubscriber, subscriber, subscribers)
    gtop_subscriber_free (
        subscriber,
        now_us + (subscriber->kind == GTOP_SUBSCRIBER_VISITOR ? BRIEF_TIMEOUT_US : FINISH_TIMEOUT_US));
}

static gpointer collect (gpointer unused) {
  gtop_work_begin ();
  gtop_workers_exclude (gtop_proc_own_tid ());
  gtop_work_end ();
  guint asked;
  for (guint64 wake_at; sleep_until (wake_at = next_wake_at (), &asked);) {
    gboolean flushes = asked != shared.flushes_done;
    gtop_work_begin ();
    do_what_is_due (monotonic_ns () > wake_at + SUSPENSION_NS, flushes);
    gtop_work_end ();
    if (flushes)
      complete_flush (asked);
  }
  say_goodbye ();

  SHARED_LOCKED;
  shared.running = FALSE;
  g_cond_broadcast (&shared.changed);
  return NULL;
}

void gtop_collector_start (guint64 interval_ns, GtopServer *server) {
  SHARED_LOCKED;
  own.survey = gtop_survey_new ();
  own.server = server;
  own.subscribers = g_ptr_array_new ();
  shared.origin = monotonic_ns ();
  shared.interval_ns = interval_ns;
  own.tick_at = shared.origin + interval_ns;
  own.sample_at = shared.origin + 10 * GTOP_MS;
  g_autoptr (GThread) thread = gtop_quiet_thread_new (GTOP_COLLECTOR_THREAD, collect, NULL);
  shared.running = thread != NULL;
}

void gtop_collector_add (GtopSubscriber *subscriber) {
  SHARED_LOCKED;
  shared.has_launcher |= subscriber->kind == GTOP_SUBSCRIBER_LAUNCHER;
  g_queue_push_tail (&shared.arrivals, subscriber);
}

void gtop_collector_add_local (int fd, const char *label, guint64 interval_ns) {
  gtop_collector_add (
      gtop_subscriber_new (GTOP_SUBSCRIBER_LOCAL, fd, label, &(GtopRequest){ interval_ns, shared.origin }));
}

void gtop_collector_sample (gboolean is_wanted) {
  g_atomic_int_set (&shared.host_wants_samples, is_wanted);
}

void gtop_collector_flush (void) {
  if (gtop_is_forked ())
    return;
  gint64 start_us = g_get_monotonic_time ();
  SHARED_LOCKED;
  gint64 age_us = start_us - (gint64) (shared.origin / GTOP_US);
  if (!shared.has_launcher || shared.flushing_us > FLUSH_ALLOWANCE_US + age_us / FLUSH_SHARE)
    return;
  guint ticket = ++shared.flushes_asked;
  g_cond_broadcast (&shared.changed);
  while (shared.running && shared.flushes_done < ticket &&
         g_cond_wait_until (&shared.changed, &shared.lock, start_us + BRIEF_TIMEOUT_US))
    ;
  shared.flushing_us += g_get_monotonic_time () - start_us;
}

void gtop_collector_finish (void) {
  if (gtop_is_forked ())
    return;
  gint64 deadline_us = g_get_monotonic_time () + FINISH_TIMEOUT_US;
  SHARED_LOCKED;
  if (shared.finishing)
    return;
  shared.finishing = TRUE;
  g_cond_broadcast (&shared.changed);
  while (shared.running && g_cond_wait_until (&shared.changed, &shared.lock, deadline_us))
    ;
}

void gtop_collector_disown (gboolean was_at_rest) {
  if (was_at_rest && own.subscribers) {
    GTOP_EACH (GtopSubscriber, subscriber, own.subscribers)
      gtop_subscriber_disown (subscriber);
    for (const GList *l = shared.arrivals.head; l; l = l->next)
      gtop_subscriber_disown (l->data);
    if (own.server)
      gtop_server_disown (own.server);
  }
  memset (&shared, 0, sizeof shared);
  memset (&own, 0, sizeof own);
}
