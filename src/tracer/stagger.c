#include "tracer/stagger.h"

#include <sched.h>
#include <sys/prctl.h>

#define LEAST_WAIT_NS GTOP_MS /* after a shorter one, it is the same burst */
#define SETTLING_NS (100 * GTOP_MS)
#define LONGEST_PERIOD_NS GTOP_SECOND
#define HOLD_FRAMES 4

GtopStaggerMode gtop_stagger_mode;

/* On the hooks' clock. */
static guint64 tight_until, withheld_until;

guint64 gtop_paced_ns (const GtopCell *cell) {
  gboolean loop_is_paced = GTOP_LOAD (cell->node->loop_activity) == GTOP_DOING_CLOCK ||
                           (cell->node->role == GTOP_ROLE_SOURCE && GTOP_LOAD (cell->node->live));
  return GTOP_LOAD (cell->spent[GTOP_DOING_CLOCK].off) +
         (loop_is_paced ? GTOP_LOAD (cell->spent[GTOP_DOING_LOOP].off) : 0);
}

/* How long after *@last this frame comes, for holding a state until the next. */
static guint64 since (guint64 *last, guint64 time) {
  guint64 period = *last ? gtop_minus (time, *last) : 0;
  *last = time;
  return MIN (period, LONGEST_PERIOD_NS);
}

gboolean gtop_stagger_was_withheld (guint64 now) {
  return now < GTOP_LOAD (withheld_until);
}

/* A sink has to spare what it is about to wait; a live aggregator, what is left when all its inputs are
 * in. */
void gtop_stagger_note_wait (GtopThread *thread, GstClock *clock, GstClockEntry *entry, gboolean has_ended) {
  GtopCell *cell = thread->cell;
  if (!cell->node || cell->node->role != (has_ended ? GTOP_ROLE_AGGREGATOR : GTOP_ROLE_SINK))
    return;
  GstClockTime deadline = gst_clock_id_get_time (entry);
  if (deadline == cell->stagger.deadline) /* a later packet of the same frame */
    return;
  guint64 period = since (&cell->stagger.deadline, deadline);
  if (deadline > gst_clock_get_time (clock) + gtop_proc_tick_ns () * (GTOP_PHASES + 1) / GTOP_PHASES)
    return;
  guint64 until = gtop_now () + MAX (HOLD_FRAMES * period, SETTLING_NS);
  if (until > GTOP_LOAD (tight_until))
    GTOP_STORE (tight_until, until);
}

static gboolean is_real_time (void) {
  int policy = sched_getscheduler (0) & ~SCHED_RESET_ON_FORK;
  return policy != SCHED_OTHER && policy != SCHED_BATCH && policy != SCHED_IDLE;
}

/* With its usual slack, a sleep that ends just before the tick would be put off until the tick. */
static void sleep_exactly (guint64 ns) {
  int slack_ns = prctl (PR_GET_TIMERSLACK, 0, 0, 0, 0);
  prctl (PR_SET_TIMERSLACK, 1UL, 0, 0, 0);
  nanosleep (&(struct timespec){ .tv_nsec = (long) ns }, NULL);
  prctl (PR_SET_TIMERSLACK, (gulong) MAX (slack_ns, 0), 0, 0, 0);
}

void gtop_stagger (GtopThread *thread, GtopCell *cell, guint64 now) {
  if (!cell->node)
    return;
  guint64 waited = gtop_advance (&cell->stagger.paced_ns, gtop_paced_ns (cell)),
          tick_ns = gtop_proc_tick_ns ();
  if (waited < LEAST_WAIT_NS)
    return;
  guint64 period = since (&cell->stagger.last_at, now);
  if (!gtop_phases_note (&cell->stagger.phases, now, tick_ns))
    return;
  if (GTOP_LOAD (gtop_stagger_mode) != GTOP_STAGGER_ON || now < GTOP_LOAD (tight_until) || is_real_time ()) {
    GTOP_STORE (withheld_until, now + MAX (period, SETTLING_NS));
    return;
  }
  gtop_thread_enter (thread, cell, GTOP_FRAME_WAIT, cell, GTOP_DOING_CLOCK);
  sleep_exactly (gtop_phases_delay (&cell->stagger.phases, now, tick_ns));
  gtop_thread_leave (thread, cell, GTOP_FRAME_WAIT, gtop_now ());
  cell->stagger.paced_ns = gtop_paced_ns (cell);
}
