#include "app/output.h"

#include "model/format.h"
#include "record/mask.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int copy_of (int fd) {
  return fcntl (fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

GtopOutput gtop_output_reserve_stdout (void) {
  GtopOutput self = { .fd = copy_of (STDOUT_FILENO) };
  dup2 (STDERR_FILENO, STDOUT_FILENO);
  (void) setvbuf (stdout, NULL, _IOLBF, 0); /* or a crash would lose a plugin's last words */
  return self;
}

void gtop_output_yield_stdout (GtopOutput *self) {
  (void) fflush (stdout);
  dup2 (self->fd, STDOUT_FILENO);
  close (self->fd);
  self->fd = copy_of (STDERR_FILENO);
}

static gboolean fail (const GtopOutput *self, int number, GError **error) {
  g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (number), "cannot write %s: %s",
               self->path ? self->path : "the output", g_strerror (number));
  return FALSE;
}

gboolean gtop_output_is_stdout (const char *path) {
  static const char *const names[] = { "-", "/dev/stdout", NULL };
  return !path || g_strv_contains (names, path);
}

gboolean gtop_output_open (GtopOutput *self, const char *path, gboolean is_stream, GError **error) {
  if (gtop_output_is_stdout (path))
    return TRUE;
  gtop_output_clear (self);
  *self = (GtopOutput){ .fd = -1, .path = g_strdup (path) };
  gboolean exists = g_file_test (path, G_FILE_TEST_EXISTS);
  if (is_stream || (exists && !g_file_test (path, G_FILE_TEST_IS_REGULAR))) {
    self->fd = open (path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return self->fd >= 0 || fail (self, errno, error);
  }
  g_autofree char *folder = g_path_get_dirname (path);
  return access (exists ? path : folder, W_OK) == 0 || fail (self, errno, error);
}

/* By way of a temporary file beside it; a link stays a link. */
static gboolean replace (const GtopOutput *self, const GString *text, GError **error) {
  g_autofree char *real = realpath (self->path, NULL);
  g_autoptr (GError) failure = NULL;
  if (g_file_set_contents (real ? real : self->path, text->str, (gssize) text->len, &failure))
    return TRUE;
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot write %s: %s", self->path, failure->message);
  return FALSE;
}

gboolean gtop_output_write (GtopOutput *self, const GString *text, GError **error) {
  if (self->path && self->fd < 0)
    return replace (self, text, error);
  for (gsize done = 0; done < text->len;) {
    ssize_t wrote = write (self->fd, text->str + done, text->len - done);
    if (wrote < 0 && errno == EAGAIN)
      poll (&(struct pollfd){ .fd = self->fd, .events = POLLOUT }, 1, -1);
    else if (wrote < 0 && errno != EINTR)
      return fail (self, errno, error);
    done += MAX (wrote, 0);
  }
  return TRUE;
}

void gtop_output_clear (GtopOutput *self) {
  if (self->fd >= 0)
    close (self->fd);
  g_free (self->path);
}

void gtop_complain (const char *text) {
  g_autofree char *masked = gtop_mask_secrets (text), *printable = gtop_printable_text (masked, FALSE, FALSE);
  (void) fprintf (stderr, "gst-top: %s\n", printable);
}
