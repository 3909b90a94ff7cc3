#include "app/capture.h"

#include <glib-unix.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define KEPT_BYTES 16384
#define LOCK_TRIES 200

static struct {
  int pipe_fd;
  int saved[STDERR_FILENO + 1]; /* 0 for one that was left alone */
  int active, busy;             /* atomic; @busy guards the ring, where a mutex would be unsafe */
  guint64 total, read;          /* bytes that were kept, and that gtop_capture_read has passed on */
  char ring[KEPT_BYTES];
} capture;

/* Returns FALSE once nothing can write to the pipe any more. */
static gboolean keep_some (gboolean *is_dry) {
  gsize at = capture.total % KEPT_BYTES;
  ssize_t got = read (capture.pipe_fd, capture.ring + at, KEPT_BYTES - at);
  capture.total += MAX (got, 0);
  *is_dry = got <= 0;
  return got != 0;
}

static gboolean lock (void) {
  for (guint tries = 0; tries < LOCK_TRIES; tries++) {
    if (g_atomic_int_compare_and_exchange (&capture.busy, FALSE, TRUE))
      return TRUE;
    poll (NULL, 0, 1);
  }
  return FALSE;
}

/* On a thread of its own, so that a plugin that prints never waits for the screen. */
static gpointer drain (gpointer unused) {
  gboolean is_open = TRUE, is_dry;
  while (is_open && g_atomic_int_get (&capture.active)) {
    poll (&(struct pollfd){ .fd = capture.pipe_fd, .events = POLLIN }, 1, -1);
    if (!lock ())
      continue;
    is_open = keep_some (&is_dry);
    g_atomic_int_set (&capture.busy, FALSE);
  }
  return NULL;
}

void gtop_capture_start (void) {
  int fds[2];
  if (!g_unix_open_pipe (fds, FD_CLOEXEC, NULL))
    return;
  g_unix_set_fd_nonblocking (capture.pipe_fd = fds[0], TRUE, NULL);
  (void) fflush (stdout);
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
    if (isatty (fd) && (capture.saved[fd] = fcntl (fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) > 0)
      dup2 (fds[1], fd);
  close (fds[1]);
  capture.active = TRUE;
  g_thread_unref (g_thread_new ("gst-top-output", drain, NULL));
}

static void say (int fd, const char *text, gsize size) {
  G_GNUC_UNUSED ssize_t sent = write (fd, text, size);
}

/* Copies what was kept from byte @at to byte @end, less colours and returns. Returns the size. */
static gsize copy_plain (char *text, guint64 at, guint64 end) {
  gsize size = 0;
  for (gboolean in_escape = FALSE; at < end; at++) {
    char byte = capture.ring[at % KEPT_BYTES];
    if (in_escape || byte == '\033')
      in_escape = !g_ascii_isalpha (byte) && byte != '\n';
    else if (byte != '\r')
      text[size++] = byte ? byte : '?';
  }
  return size;
}

void gtop_capture_read (void (*on_line) (const char *line, gpointer data), gpointer data) {
  char text[KEPT_BYTES + 1];
  if (!g_atomic_int_get (&capture.active) || !lock ())
    return;
  guint64 start = MAX (capture.read, gtop_minus (capture.total, KEPT_BYTES)), end = capture.total;
  gboolean has_gap = start > capture.read;
  while (end > start && capture.ring[(end - 1) % KEPT_BYTES] != '\n')
    end--;
  text[copy_plain (text, start, end)] = '\0';
  capture.read = end;
  g_atomic_int_set (&capture.busy, FALSE);
  if (has_gap)
    on_line ("(more was printed than is kept)", data);
  for (char *rest, *line = strtok_r (text, "\n", &rest); line; line = strtok_r (NULL, "\n", &rest))
    on_line (line, data);
}

/* Only what cannot upset a terminal is passed on: colours are dropped, and other bytes become '?'. */
static void print_kept (int fd) {
  static char text[KEPT_BYTES + 1];
  static const char cut[] =
      "gst-top: the pipeline printed more than is kept; its last lines follow (use 2>FILE for all).\n";
  gsize size = copy_plain (text, gtop_minus (capture.total, KEPT_BYTES), capture.total);
  if (capture.total > KEPT_BYTES)
    say (fd, cut, sizeof cut - 1);
  for (const char *next = text, *end = text + size; next < end;) {
    gunichar character = g_utf8_get_char_validated (next, end - next);
    gboolean is_safe =
        character == '\n' || character == '\t' || (character <= 0x10ffff && g_unichar_isprint (character));
    if (!is_safe)
      text[next - text] = '?';
    next = g_utf8_next_char (next);
  }
  if (size > 0 && text[size - 1] != '\n')
    text[size++] = '\n';
  say (fd, text, size);
}

void gtop_capture_stop (void) {
  if (!g_atomic_int_compare_and_exchange (&capture.active, TRUE, FALSE))
    return;
  int terminal = -1;
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
    if (capture.saved[fd] > 0) {
      dup2 (capture.saved[fd], fd);
      terminal = capture.saved[fd];
    }
  lock (); /* for good; a thread that crashed may have it */
  gboolean is_dry = FALSE;
  for (guint tries = 0; tries < LOCK_TRIES && !is_dry; tries++)
    keep_some (&is_dry);
  print_kept (terminal);
}
