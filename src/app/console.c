#include "app/console.h"

#include "ui/terminal.h"

#include <errno.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/eventfd.h>

static struct {
  GtopConsoleHandlers handlers;
  int suspend_fd; /* GLib's signal sources do not take SIGTSTP. Never closed: a handler may be running. */
  guint key_source, resize_source, suspend_source;
} console;

static gboolean on_input (int fd, GIOCondition condition, gpointer unused) {
  if (condition & (G_IO_HUP | G_IO_ERR)) {
    console.key_source = 0;
    console.handlers.on_hangup (console.handlers.data);
    return G_SOURCE_REMOVE;
  }
  console.handlers.on_keys (console.handlers.data);
  return G_SOURCE_CONTINUE;
}

static gboolean redraw (gpointer unused) {
  console.handlers.redraw (console.handlers.data);
  return G_SOURCE_CONTINUE;
}

static void on_suspend_signal (int number) {
  int saved = errno;
  eventfd_write (console.suspend_fd, 1);
  errno = saved;
}

static gboolean suspend (int fd, GIOCondition condition, gpointer unused) {
  eventfd_t count;
  eventfd_read (fd, &count);
  gtop_terminal_suspend ();
  return redraw (NULL);
}

gboolean gtop_console_open (const GtopTheme *theme, GtopConsoleHandlers handlers, GError **error) {
  console.handlers = handlers;
  if (!console.suspend_fd)
    console.suspend_fd = eventfd (0, EFD_CLOEXEC | EFD_NONBLOCK);
  /* Before curses starts, or it would take these two signals for itself. */
  console.resize_source = g_unix_signal_add (SIGWINCH, redraw, NULL);
  console.suspend_source = g_unix_fd_add (console.suspend_fd, G_IO_IN, suspend, NULL);
  sigaction (SIGTSTP, &(struct sigaction){ .sa_handler = on_suspend_signal, .sa_flags = SA_RESTART }, NULL);
  if (!gtop_terminal_open (theme, error))
    return FALSE;
  console.key_source = g_unix_fd_add (gtop_terminal_fd (), G_IO_IN | G_IO_HUP | G_IO_ERR, on_input, NULL);
  return TRUE;
}

void gtop_console_close (void) {
  gtop_terminal_close ();
  (void) signal (SIGTSTP, SIG_DFL);
  g_clear_handle_id (&console.key_source, g_source_remove);
  g_clear_handle_id (&console.resize_source, g_source_remove);
  g_clear_handle_id (&console.suspend_source, g_source_remove);
}
