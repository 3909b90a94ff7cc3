#include "tracer/guest.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

#define FORK_PATIENCE_US (100 * G_TIME_SPAN_MILLISECOND)
#define FORK_RETRY_US 200

static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER; /* work reads; a fork writes */
static _Thread_local gboolean holds_gate;
static void (*tell_child) (gboolean was_at_rest);

GThread *gtop_quiet_thread_new (const char *name, GThreadFunc function, gpointer data) {
  sigset_t all, before;
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  GThread *thread = g_thread_try_new (name, function, data, NULL);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  return thread;
}

void gtop_work_begin (void) {
  pthread_rwlock_rdlock (&gate);
}

void gtop_work_end (void) {
  pthread_rwlock_unlock (&gate);
}

/* The work may itself be waiting for a lock that the forking thread holds. */
static void before_fork (void) {
  gint64 deadline_us = g_get_monotonic_time () + FORK_PATIENCE_US;
  while (!(holds_gate = pthread_rwlock_trywrlock (&gate) == 0) && g_get_monotonic_time () < deadline_us)
    g_usleep (FORK_RETRY_US);
}

static void after_fork_in_parent (void) {
  if (holds_gate)
    pthread_rwlock_unlock (&gate);
}

static void after_fork_in_child (void) {
  int saved = errno;
  pthread_rwlock_init (&gate, NULL);
  tell_child (holds_gate);
  errno = saved;
}

void gtop_watch_forks (void (*in_child) (gboolean was_at_rest)) {
  tell_child = in_child;
  pthread_atfork (before_fork, after_fork_in_parent, after_fork_in_child);
}
