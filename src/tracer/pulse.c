#include "tracer/pulse.h"

#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

#define PERIOD_NS (2 * GTOP_MS) /* or the kernel's tick, where that is longer */
/* The kernel looks at a POSIX timer once a tick. It must be due every time, or whether a frame is sampled
 * would depend on whether the one before was. */
#define TIMER_NS (10 * GTOP_US)
#define FINE_PERMILLE 977 /* of the other period: much the same weight, and no round number */
#define RING_HITS 512     /* more than come between two polls */
#define MAX_PULSES (2 * GTOP_MAX_THREADS)
#define SPARE_SIGNALS 8

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid // NOLINT(bugprone-reserved-identifier)
#endif

/* Never freed, but used again: a signal may still be on its way after its timer has gone. */
struct GtopPulse {
  int tid;            /* 0 once stopped */
  int handlers;       /* how many are looking at it */
  GtopThread *thread; /* owned; nullable */
  guint written, taken;
  GtopHit ring[RING_HITS];
  GtopEvent fine;
  timer_t timer; /* unless it is fine */
};

static GtopPulse *pulses[MAX_PULSES];
static int claimed;

static guintptr address_in (const ucontext_t *context) {
#if defined(__x86_64__)
  return (guintptr) context->uc_mcontext.gregs[REG_RIP];
#elif defined(__i386__)
  return (guintptr) context->uc_mcontext.gregs[REG_EIP];
#elif defined(__aarch64__)
  return context->uc_mcontext.pc;
#elif defined(__arm__)
  return context->uc_mcontext.arm_pc;
#elif defined(__riscv)
  return context->uc_mcontext.__gregs[0];
#else
  return 0;
#endif
}

/* A thread-local variable would not do: in a plugin, its first use allocates. */
static GtopPulse *find (int tid) {
  for (guint place = 0; place < MAX_PULSES; place++) {
    GtopPulse *pulse = GTOP_ACQUIRE (pulses[place]);
    if (!pulse || GTOP_LOAD (pulse->tid) == tid)
      return pulse;
  }
  return NULL;
}

static void on_signal (int number, siginfo_t *info, void *context) {
  int tid = gtop_proc_own_tid ();
  GtopPulse *self = info->si_code == SI_TIMER || info->si_code == POLL_IN ? find (tid) : NULL;
  if (!self)
    return;
  g_atomic_int_inc (&self->handlers);
  if (g_atomic_int_get (&self->tid) == tid && self->written - GTOP_ACQUIRE (self->taken) < RING_HITS) {
    const GtopThread *thread = self->thread;
    self->ring[self->written % RING_HITS] =
        (GtopHit){ address_in (context),
                   thread && !GTOP_LOAD (thread->ended_at) ? GTOP_LOAD (thread->cell) : NULL };
    GTOP_PUBLISH (self->written, self->written + 1);
  }
  g_atomic_int_add (&self->handlers, -1);
}

static gboolean is_ours (int number) {
  struct sigaction action;
  return number && sigaction (number, NULL, &action) == 0 && action.sa_sigaction == on_signal;
}

/* A signal that the main thread blocks may be one that the program reads with sigwait or signalfd. */
static gboolean take (int number) {
  struct sigaction before,
      action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK };
  return is_ours (number) ||
         (sigaction (number, NULL, &before) == 0 && before.sa_handler == SIG_DFL &&
          !gtop_thread_blocks_signal (getpid (), number) && sigaction (number, &action, NULL) == 0);
}

/* SIGURG first: few programs use it, debuggers pass it on, and it does no harm if its handler is reset. */
int gtop_pulse_claim_signal (void) {
  if (is_ours (claimed))
    return claimed;
  claimed = take (SIGURG) ? SIGURG : 0;
  for (int i = 1; i <= SPARE_SIGNALS && !claimed; i++)
    claimed = take (SIGRTMAX - i) ? SIGRTMAX - i : 0;
  return claimed;
}

/* A real-time signal keeps its handler, since one that is still on its way would end the process. */
void gtop_pulse_release_signal (void) {
  if (is_ours (SIGURG))
    (void) signal (SIGURG, SIG_DFL);
  claimed = 0;
}

guint64 gtop_pulse_period_ns (gboolean is_fine) {
  guint64 tick_ns = gtop_proc_tick_ns ();
  return MAX (PERIOD_NS, tick_ns) * (is_fine ? FINE_PERMILLE : 1000) / 1000;
}

/* Returns TRUE if it is stopped and no handler is left in it. */
static gboolean vacate (GtopPulse *self) {
  if (self->tid || g_atomic_int_get (&self->handlers) > 0)
    return FALSE;
  g_clear_pointer (&self->thread, gtop_thread_unref);
  return TRUE;
}

static gboolean start_timer (GtopPulse *self, int tid) {
  struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = claimed };
  event.sigev_notify_thread_id = tid;
  if (timer_create (gtop_proc_thread_clock (tid), &event, &self->timer) != 0)
    return FALSE;
  timer_settime (self->timer, 0,
                 &(struct itimerspec){ .it_interval.tv_nsec = TIMER_NS, .it_value.tv_nsec = TIMER_NS }, NULL);
  return TRUE;
}

GtopPulse *gtop_pulse_start (int tid, GtopThread *thread, gboolean may_be_fine) {
  int place = 0;
  while (place < MAX_PULSES && pulses[place] && !vacate (pulses[place]))
    place++;
  if (place == MAX_PULSES)
    return NULL;
  if (!pulses[place])
    GTOP_PUBLISH (pulses[place], g_new0 (GtopPulse, 1));
  GtopPulse *self = pulses[place];
  /* A fine one can outlast an exec, after which any other signal would end the process. */
  gboolean is_fine = may_be_fine && claimed == SIGURG &&
                     gtop_event_open_alarm (&self->fine, tid, gtop_pulse_period_ns (TRUE), claimed);
  if (!is_fine && !start_timer (self, tid))
    return NULL;
  self->thread = thread ? g_atomic_rc_box_acquire (thread) : NULL;
  self->written = self->taken = 0;
  g_atomic_int_set (&self->tid, tid);
  return self;
}

gboolean gtop_pulse_is_fine (const GtopPulse *self) {
  return self->fine.id != 0;
}

void gtop_pulse_stop (GtopPulse *self) {
  if (gtop_pulse_is_fine (self))
    gtop_event_close (&self->fine);
  else
    timer_delete (self->timer);
  g_atomic_int_set (&self->tid, 0);
  vacate (self);
}

gboolean gtop_pulse_next (GtopPulse *self, GtopHit *hit) {
  static unsigned lottery = 1; /* thins out a quick tick's hits; GLib's generator is the program's */
  while (self->taken != GTOP_ACQUIRE (self->written)) {
    *hit = self->ring[self->taken % RING_HITS];
    GTOP_PUBLISH (self->taken, self->taken + 1);
    if (gtop_pulse_is_fine (self) || (guint64) rand_r (&lottery) % PERIOD_NS < gtop_proc_tick_ns ())
      return TRUE;
  }
  return FALSE;
}
