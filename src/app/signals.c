#include "app/signals.h"

#include "app/capture.h"
#include "source/launch.h"
#include "ui/terminal.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CRASH_STACK_BYTES 65536

static const struct {
  int number;
  const char *name;
} fatal_signals[] = { { SIGSEGV, "SIGSEGV" }, { SIGBUS, "SIGBUS" },   { SIGILL, "SIGILL" },
                      { SIGFPE, "SIGFPE" },   { SIGABRT, "SIGABRT" }, { SIGTRAP, "SIGTRAP" },
                      { SIGSYS, "SIGSYS" },   { SIGQUIT, NULL },      { SIGUSR1, NULL },
                      { SIGUSR2, NULL },      { SIGALRM, NULL },      { SIGXCPU, NULL } };

static pid_t own_pid;

static void give_back (void) {
  if (getpid () != own_pid) /* a plugin's child */
    return;
  gtop_terminal_abandon ();
  gtop_capture_stop ();
}

static void append (char *message, gsize size, const char *text) {
  gsize at = strlen (message);
  for (; *text && at + 2 < size; text++)
    message[at++] = g_ascii_isprint (*text) ? *text : '?';
  message[at] = '\0';
}

static void on_fatal_signal (int number) {
  give_back (); /* first, since asking for the element takes no lock and could crash again */
  const char *element = gtop_launch_running_element (), *name = NULL;
  for (guint i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    if (fatal_signals[i].number == number)
      name = fatal_signals[i].name;
  if (name) {
    char message[512] = "gst-top: crashed with ";
    append (message, sizeof message, name);
    append (message, sizeof message,
            element ? " while this element was running: " : " on a thread that was in no element");
    append (message, sizeof message, element ? element : "");
    gsize size = strlen (message);
    message[size] = '\n';
    G_GNUC_UNUSED ssize_t sent = write (STDERR_FILENO, message, size + 1);
  }
  (void) raise (number); /* the handler has been reset, so this ends the process once it returns */
}

static void free_crash_stack (gpointer stack) {
  sigaltstack (&(stack_t){ .ss_flags = SS_DISABLE }, NULL);
  g_free (stack);
}

void gtop_prepare_thread_for_crash (void) {
  static GPrivate crash_stack = G_PRIVATE_INIT (free_crash_stack);
  stack_t stack;
  if (sigaltstack (NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
    return;
  stack = (stack_t){ .ss_sp = g_malloc (CRASH_STACK_BYTES), .ss_size = CRASH_STACK_BYTES };
  g_private_set (&crash_stack, stack.ss_sp);
  sigaltstack (&stack, NULL);
}

void gtop_catch_crashes (void) {
  struct sigaction action = { .sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK | SA_RESETHAND }, before;
  own_pid = getpid ();
  /* One that is ignored, or that a sanitizer handles, is left as it is. */
  for (guint i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    if (sigaction (fatal_signals[i].number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
      sigaction (fatal_signals[i].number, &action, NULL);
  gtop_prepare_thread_for_crash ();
  (void) atexit (give_back); /* a plugin may call exit */
}

gboolean gtop_is_ignored (int number) {
  struct sigaction action;
  return sigaction (number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}
