#include "source/family.h"

#include "source/traced.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static struct sigaction main_loop_action;
static int saw_interrupt, saw_ctrl_c; /* atomic */

/* GLib does not say who sent a signal. A second SIGINT would make many programs give up finishing their
 * files. */
static void on_interrupt (int number, siginfo_t *info, void *context) {
  g_atomic_int_set (&saw_interrupt, TRUE);
  g_atomic_int_set (&saw_ctrl_c, info->si_code == SI_KERNEL);
  main_loop_action.sa_handler (number);
}

static void watch_interrupts (void) {
  sigaction (SIGINT, NULL, &main_loop_action);
  if (main_loop_action.sa_handler != SIG_DFL && main_loop_action.sa_handler != SIG_IGN)
    sigaction (SIGINT,
               &(struct sigaction){ .sa_sigaction = on_interrupt, .sa_flags = SA_SIGINFO | SA_RESTART },
               NULL);
}

gboolean gtop_family_saw_interrupt (void) {
  return g_atomic_int_get (&saw_interrupt);
}

/* Signals that gst-top ignores would stay ignored across exec, and GLib resets the one that nohup does. */
static void restore_signals (gpointer hangup) {
  sigaction (SIGHUP, hangup, NULL);
  (void) signal (SIGPIPE, SIG_DFL);
  (void) signal (SIGXFSZ, SIG_DFL);
}

static const char *reason_of (const GError *error, const char *program) {
  if (g_error_matches (error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    return strchr (program, '!') ? "there is no such program; a pipeline is given without the --"
                                 : "there is no such program";
  return g_error_matches (error, G_SPAWN_ERROR, G_SPAWN_ERROR_ACCES) ? "it is not executable"
                                                                     : error->message;
}

gboolean gtop_family_start (GtopFamily *self, char **words, char **environment, gboolean withholds_keyboard,
                            GError **error) {
  *self = (GtopFamily){ .keyboard_fd = -1,
                        .strangers = gtop_process_descendants (getpid (), NULL),
                        .interrupted = g_array_new (FALSE, FALSE, sizeof (int)) };
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  watch_interrupts ();
  gboolean pipes_stdin = withholds_keyboard && isatty (STDIN_FILENO);
  GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                      G_SPAWN_CLOEXEC_PIPES | (pipes_stdin ? 0 : G_SPAWN_CHILD_INHERITS_STDIN);
  struct sigaction hangup;
  sigaction (SIGHUP, NULL, &hangup);
  hangup.sa_handler = hangup.sa_handler == SIG_IGN ? SIG_IGN : SIG_DFL;
  g_autoptr (GError) failure = NULL;
  if (!g_spawn_async_with_pipes (NULL, words, environment, flags, restore_signals, &hangup, &self->pid,
                                 pipes_stdin ? &self->keyboard_fd : NULL, NULL, NULL, &failure))
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot run %s: %s", words[0],
                 reason_of (failure, words[0]));
  return !failure;
}

void gtop_family_clear (GtopFamily *self) {
  if (self->strangers && self->keyboard_fd >= 0)
    close (self->keyboard_fd);
  g_clear_pointer (&self->strangers, g_array_unref);
  g_clear_pointer (&self->interrupted, g_array_unref);
}

void gtop_family_reap (GtopFamily *self) {
  for (int status, pid; (pid = waitpid (-1, &status, WNOHANG)) > 0;)
    if (pid == self->pid && !self->has_exited) {
      self->has_exited = TRUE;
      self->wait_status = status;
    }
}

GArray *gtop_family_list (const GtopFamily *self) {
  return gtop_process_descendants (getpid (), self->strangers);
}

/* A daemon that the command started has left the terminal's reach, and is left alone unless it is watched. */
static gboolean is_within_reach (const GtopFamily *self, int pid, GtopStat *stat) {
  return gtop_process_stat (pid, 0, stat) &&
         (pid == self->pid || stat->session == getsid (0) || gtop_is_traced (pid));
}

static void interrupt (GtopFamily *self, int pid, gboolean was_ctrl_c) {
  GtopStat stat;
  if (!is_within_reach (self, pid, &stat))
    return;
  g_array_append_val (self->interrupted, pid);
  /* A script's background jobs are started with SIGINT ignored. */
  if ((stat.ignored_signals >> (SIGINT - 1) & 1) && gtop_is_traced (pid))
    kill (pid, SIGTERM);
  else if (!was_ctrl_c || stat.group != getpgrp ())
    kill (pid, SIGINT);
}

void gtop_family_interrupt (GtopFamily *self) {
  gboolean was_ctrl_c = g_atomic_int_compare_and_exchange (&saw_ctrl_c, TRUE, FALSE);
  g_autoptr (GArray) pids = gtop_family_list (self);
  g_array_set_size (self->interrupted, 0);
  for (guint i = 0; i < pids->len; i++)
    interrupt (self, g_array_index (pids, int, i), was_ctrl_c);
}

void gtop_family_interrupt_latecomer (GtopFamily *self, int pid) {
  g_autoptr (GArray) pids = gtop_family_list (self);
  if (gtop_ids_contain (pids, pid) && !gtop_ids_contain (self->interrupted, pid))
    interrupt (self, pid, FALSE);
}

void gtop_family_kill (const GtopFamily *self, int signal_number) {
  g_autoptr (GArray) pids = gtop_family_list (self);
  GtopStat stat;
  for (guint i = 0; i < pids->len; i++)
    if (is_within_reach (self, g_array_index (pids, int, i), &stat))
      kill (g_array_index (pids, int, i), signal_number);
}
