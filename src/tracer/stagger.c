#include "tracer/stagger.h"

#include <sched.h>
#include <sys/prctl.h>

#define LEAST_WAIT_NS GTOP_MS          /* after a shorter one, it is the same burst */
#define LEAST_PAUSE_NS (50 * GTOP_US)  /* off the CPU: frames with less between them follow no timer */
#define LEAST_SLICE_NS (200 * GTOP_US) /* a shorter one may be long only because the tick fell in it */
#define SETTLING_NS (100 * GTOP_MS)
#define LONGEST_PERIOD_NS GTOP_SECOND
#define USUAL_SLACK_NS 50000 /* the kernel's, by which a sleep runs over */
#define SLEEP_TICKS 2
#define HOLD_FRAMES 4

GtopStaggerMode gtop_stagger_mode;

static guint64 tight_until; /* on the hooks' clock */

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

static guint64 longest_delay (void) {
  return gtop_proc_tick_ns () * (GTOP_PHASES + 1) / GTOP_PHASES + USUAL_SLACK_NS;
}

static gboolean keeps_step (const GtopCell *cell, guint64 now) {
  return gtop_rhythm_keeps_step (&cell->stagger.starts, now) ||
         gtop_rhythm_keeps_step (&cell->stagger.wakes, now);
}

/* Until when what is true of one frame may be assumed, where they come each @period. */
static guint64 horizon (guint64 now, guint64 period) {
  return now + MAX (2 * MIN (period, LONGEST_PERIOD_NS), SETTLING_NS);
}

/* Once a frame has been delayed, only another wait can bring it back into step. A wait for a core often ends
 * at a tick, and is not to be taken for one. */
static gboolean may_keep_step (const GtopThread *thread, const GtopCell *cell) {
  gboolean has_paced = cell->stagger.last_at != 0;
  return has_paced || cell->stagger.start > thread->stagger.shifted_until ||
         cell->stagger.length - cell->stagger.cpu > SLEEP_TICKS * gtop_proc_tick_ns ();
}

/* Judges the frame before. Those of a burst, which follow each other without a pause, count as one. */
static void begin_frame (GtopThread *thread, GtopCell *cell, guint64 frame) {
  cell->stagger.frame = frame;
  if (thread->stagger.off < cell->stagger.off_before + LEAST_PAUSE_NS ||
      cell->stagger.length < LEAST_SLICE_NS)
    return;
  guint64 start = cell->stagger.start, tick_ns = gtop_proc_tick_ns ();
  if (may_keep_step (thread, cell)) {
    gtop_rhythm_note (&cell->stagger.starts, start, tick_ns);
    gtop_rhythm_note (&cell->stagger.wakes, start + cell->stagger.length - cell->stagger.cpu, tick_ns);
  } else {
    cell->stagger.starts = cell->stagger.wakes = (GtopRhythm){ 0 };
  }
  cell->stagger.off_before = thread->stagger.off;
  cell->stagger.length = 0;
}

/* What follows an element that keeps step does so too, though work of varying length may hide its beat. */
void gtop_stagger_note_slice (GtopThread *thread, guint64 start, GtopSpent slice) {
  GtopCell *cell = thread->cell;
  const GtopFrame *top = thread->top;
  guint64 length = slice.cpu + slice.off, end = start + length;
  guint64 frame = top->kind == GTOP_FRAME_LOOP ? cell->work_at_output : top->work_at_entry;
  thread->stagger.off += slice.off;
  if (!cell->node ||
      (top->kind != GTOP_FRAME_LOOP && top->kind != GTOP_FRAME_BUFFER && top->kind != GTOP_FRAME_PULL))
    return;
  if (!top->held && frame != cell->stagger.frame)
    begin_frame (thread, cell, frame);
  if (length > cell->stagger.length) {
    guint64 period = gtop_minus (start, cell->stagger.start);
    cell->stagger.start = start;
    cell->stagger.length = length;
    cell->stagger.cpu = slice.cpu;
    if (keeps_step (cell, start))
      thread->stagger.in_step_until = horizon (end, period);
  }
  if (end < thread->stagger.in_step_until)
    GTOP_STORE (cell->node->in_step_until, thread->stagger.in_step_until);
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
  if (deadline > gst_clock_get_time (clock) + longest_delay ())
    return;
  guint64 until = gtop_now () + MAX (HOLD_FRAMES * period, SETTLING_NS);
  if (until > GTOP_LOAD (tight_until))
    GTOP_STORE (tight_until, until);
}

/* Not if it is real-time, or if its timers are so slack that a sleep could last much longer than asked. */
static gboolean may_sleep (void) {
  int policy = sched_getscheduler (0) & ~SCHED_RESET_ON_FORK;
  return (policy == SCHED_OTHER || policy == SCHED_BATCH || policy == SCHED_IDLE) &&
         prctl (PR_GET_TIMERSLACK, 0, 0, 0, 0) <= USUAL_SLACK_NS;
}

/* A source that is not live may be waiting for a disk, where a delay would cost speed. So it must be seen to
 * follow a timer, and to wait for longer than any delay. */
static gboolean has_waited (const GtopThread *thread, GtopCell *cell, guint64 now) {
  guint64 paced = gtop_advance (&cell->stagger.paced_ns, gtop_paced_ns (cell)),
          idle = gtop_advance (&cell->stagger.idle_ns, cell->spent[GTOP_DOING_LOOP].off);
  return paced >= LEAST_WAIT_NS ||
         (cell->node->role == GTOP_ROLE_SOURCE && thread->has_task && idle >= longest_delay () &&
          gtop_rhythm_keeps_step (&cell->stagger.wakes, now));
}

void gtop_stagger (GtopThread *thread, GtopCell *cell, guint64 now) {
  if (!cell->node || !has_waited (thread, cell, now))
    return;
  guint64 period = since (&cell->stagger.last_at, now), tick_ns = gtop_proc_tick_ns ();
  if (!gtop_phases_note (&cell->stagger.phases, now, tick_ns))
    return;
  if (GTOP_LOAD (gtop_stagger_mode) != GTOP_STAGGER_ON || now < GTOP_LOAD (tight_until) || !may_sleep ()) {
    thread->stagger.in_step_until = horizon (now, period);
    return;
  }
  gtop_thread_enter (thread, cell, GTOP_FRAME_WAIT, cell, GTOP_DOING_CLOCK);
  nanosleep (&(struct timespec){ .tv_nsec = (long) gtop_phases_delay (&cell->stagger.phases, now, tick_ns) },
             NULL);
  gtop_thread_leave (thread, cell, GTOP_FRAME_WAIT, gtop_now ());
  cell->stagger.paced_ns = gtop_paced_ns (cell);
  thread->stagger.in_step_until = 0;
  thread->stagger.shifted_until = horizon (now, period);
}
