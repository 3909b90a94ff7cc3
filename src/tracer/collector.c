#include "tracer/collector.h"

#include "tracer/survey.h"
#include "tracer/workers.h"

#define CHECKPOINT_INTERVAL_NS (60 * GTOP_SECOND)
#define FINISH_TIMEOUT_US (2 * G_TIME_SPAN_SECOND)
#define SUSPENSION_NS GTOP_SECOND /* oversleeping this long means that the process was stopped */
#define MAX_EXTRA_TICKS 2         /* between two regular ones */

static struct {
  GMutex lock;
  GCond changed;
  guint64 interval_ns;
  GQueue new_outlets;
  gboolean running, finishing;
} shared;

typedef struct {
  GtopSurvey *survey;
  GPtrArray *outlets;
  guint64 checkpoint_at;
} Collector;

static void send_tick (Collector *self, guint flags) {
  g_mutex_lock (&shared.lock);
  while (shared.new_outlets.length > 0)
    g_ptr_array_add (self->outlets, g_queue_pop_head (&shared.new_outlets));
  g_mutex_unlock (&shared.lock);

  gboolean checkpoint = gtop_now () >= self->checkpoint_at;
  for (guint i = self->outlets->len; i-- > 0;)
    if (gtop_outlet_has_failed (self->outlets->pdata[i]))
      gtop_outlet_close (g_ptr_array_remove_index (self->outlets, i), 0);
    else
      checkpoint |= gtop_outlet_needs_checkpoint (self->outlets->pdata[i]);
  if (checkpoint)
    self->checkpoint_at = gtop_now () + CHECKPOINT_INTERVAL_NS;

  g_autoptr (GtopTick) tick =
      gtop_survey_tick (self->survey, flags | (checkpoint ? GTOP_TICK_CHECKPOINT : 0));
  GTOP_EACH (GtopOutlet, outlet, self->outlets)
    gtop_outlet_send (outlet, tick);
}

/* Returns FALSE when it is time to finish. */
static gboolean sleep_until (guint64 wake_at) {
  gint64 deadline_us = g_get_monotonic_time () + (gint64) (gtop_minus (wake_at, gtop_now ()) / GTOP_US) + 1;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);
  while (!shared.finishing && g_cond_wait_until (&shared.changed, &shared.lock, deadline_us))
    ;
  return !shared.finishing;
}

static void run_ticks (Collector *self) {
  guint64 tick_at = gtop_now () + shared.interval_ns, wake_at = gtop_now () + 10 * GTOP_MS;
  guint extra_ticks = 0;
  while (sleep_until (MIN (wake_at, tick_at))) {
    guint64 now = gtop_now ();
    gboolean suspended = now > MIN (wake_at, tick_at) + SUSPENSION_NS;
    if (now >= tick_at || suspended) {
      send_tick (self, suspended ? GTOP_TICK_SUSPENDED : 0);
      tick_at = (suspended || now > tick_at + shared.interval_ns / 2 ? now : tick_at) + shared.interval_ns;
      extra_ticks = 0;
    } else if (extra_ticks < MAX_EXTRA_TICKS &&
               __atomic_exchange_n (&gtop_tracer.startup_ended, FALSE, __ATOMIC_RELAXED)) {
      send_tick (self, GTOP_TICK_EXTRA);
      extra_ticks++;
    }
    if (now >= wake_at)
      wake_at = now + gtop_survey_sample (self->survey);
  }
}

static gpointer collect (gpointer survey) {
  Collector self = { .survey = survey, .outlets = g_ptr_array_new () };
  gtop_workers_exclude (gtop_proc_own_tid ());
  run_ticks (&self);
  send_tick (&self, GTOP_TICK_LAST);
  gint64 deadline_us = g_get_monotonic_time () + FINISH_TIMEOUT_US;
  GTOP_EACH (GtopOutlet, outlet, self.outlets)
    gtop_outlet_close (outlet, deadline_us);
  g_ptr_array_unref (self.outlets);
  gtop_survey_free (survey);

  g_mutex_lock (&shared.lock);
  shared.running = FALSE;
  g_cond_broadcast (&shared.changed);
  g_mutex_unlock (&shared.lock);
  return NULL;
}

void gtop_collector_start (guint64 interval_ns) {
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);
  shared.interval_ns = interval_ns;
  g_autoptr (GThread) thread = gtop_quiet_thread_new ("gst-top", collect, gtop_survey_new ());
  shared.running = thread != NULL;
}

void gtop_collector_add_outlet (GtopOutlet *outlet) {
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);
  g_queue_push_tail (&shared.new_outlets, outlet);
}

void gtop_collector_finish (void) {
  if (gtop_tracer.forked)
    return;
  gint64 deadline_us = g_get_monotonic_time () + FINISH_TIMEOUT_US;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);
  if (shared.finishing)
    return;
  shared.finishing = TRUE;
  g_cond_broadcast (&shared.changed);
  while (shared.running && g_cond_wait_until (&shared.changed, &shared.lock, deadline_us))
    ;
}
