#include "source/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_BYTES (128 * 1024) /* stays in the cache between the read and the scan */
#define CAPACITY (GTOP_MAX_RECORD_BYTES + CHUNK_BYTES)

static void fail (const char *name, const char *reason, GError **error) {
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot read %s: %s", name, reason);
}

GtopInput *gtop_input_open (const char *path, GError **error) {
  g_autoptr (GtopInput) self = g_new0 (GtopInput, 1);
  self->path = g_strdup (path);
  self->name = path ? self->path : "standard input";
  self->at = self->end = self->buffer = g_malloc0 (CAPACITY + GTOP_INPUT_SLACK);
  /* Without O_NONBLOCK, opening a FIFO would wait for its writer, and could not be stopped. */
  self->fd = path ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)
                  : fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  struct stat status;
  if (self->fd < 0 || fstat (self->fd, &status) != 0) {
    fail (self->name, g_strerror (errno), error);
    return NULL;
  }
  if (isatty (self->fd)) {
    fail (self->name, "it is a terminal; pipe a trace in, as in: PROGRAM 2>&1 | gst-top -", error);
    return NULL;
  }
  self->is_file = S_ISREG (status.st_mode);
  if (self->is_file)
    gtop_input_seek (self, (guint64) lseek (self->fd, 0, SEEK_CUR));
  return g_steal_pointer (&self);
}

void gtop_input_free (GtopInput *self) {
  if (self->fd >= 0)
    close (self->fd);
  g_free (self->buffer);
  g_free (self->path);
  g_free (self);
}

gssize gtop_input_fill (GtopInput *self, int patience_ms, GError **error) {
  if (!self->is_file && poll (&(struct pollfd){ .fd = self->fd, .events = POLLIN }, 1, patience_ms) <= 0)
    return 0;
  gsize kept = gtop_input_size (self);
  self->at = memmove (self->buffer, self->at, kept);
  self->end = self->at + kept;
  ssize_t got = read (self->fd, self->buffer + kept, MIN (CHUNK_BYTES, CAPACITY - kept));
  if (got < 0 && errno != EINTR && errno != EAGAIN) {
    fail (self->name, g_strerror (errno), error);
    return -1;
  }
  self->has_ended |= got == 0 && !self->is_file;
  if (got <= 0)
    return 0;
  self->end += got;
  self->offset += got;
  self->n_last_read = MIN (gtop_input_size (self), sizeof self->last_read);
  memcpy (self->last_read, self->end - self->n_last_read, self->n_last_read);
  return got;
}

void gtop_input_seek (GtopInput *self, guint64 offset) {
  self->at = self->end;
  self->offset = offset;
  self->n_last_read = 0;
  lseek (self->fd, (off_t) offset, SEEK_SET);
}

gboolean gtop_input_is_replaced (const GtopInput *self, const char *path) {
  struct stat opened, named;
  if (!self->is_file || fstat (self->fd, &opened) != 0)
    return FALSE;
  if (path && stat (path, &named) == 0 && (named.st_ino != opened.st_ino || named.st_dev != opened.st_dev))
    return TRUE;
  char there[sizeof self->last_read];
  ssize_t got = pread (self->fd, there, self->n_last_read, (off_t) (self->offset - self->n_last_read));
  return got >= 0 && ((gsize) got < self->n_last_read || memcmp (there, self->last_read, got) != 0);
}

gint64 gtop_input_age (const GtopInput *self) {
  struct stat status;
  if (!self->is_file || fstat (self->fd, &status) != 0)
    return 0;
  return g_get_real_time () - (gint64) status.st_mtim.tv_sec * G_USEC_PER_SEC - status.st_mtim.tv_nsec / 1000;
}
