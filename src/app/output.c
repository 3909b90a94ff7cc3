#include "app/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean is_stdout_reserved;

static void check_stdout (void) {
  if (is_stdout_reserved || (fflush (stdout) == 0 && !ferror (stdout)) || errno == EPIPE)
    return;
  (void) fprintf (stderr, "gst-top: cannot write the output: %s\n", g_strerror (errno));
  _exit (EXIT_FAILURE);
}

void gtop_guard_standard_streams (void) {
  /* Opened the wrong way round, so that using one still fails. */
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl (fd, F_GETFD) < 0)
      open ("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  (void) atexit (check_stdout);
}

static int copy_of (int fd) {
  return fcntl (fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

GtopOutput gtop_output_reserve_stdout (void) {
  GtopOutput self = { .fd = copy_of (STDOUT_FILENO) };
  is_stdout_reserved = TRUE;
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

gboolean gtop_output_would_destroy (const char *path, const char *input, GError **error) {
  struct stat written, read;
  if (!path || stat (path, &written) != 0 || stat (input, &read) != 0 || !S_ISREG (read.st_mode) ||
      written.st_ino != read.st_ino || written.st_dev != read.st_dev)
    return FALSE;
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_USAGE, "%s is the input, and the output would replace it", path);
  return TRUE;
}

static gboolean open_in_place (GtopOutput *self, mode_t mode, GError **error) {
  self->fd = open (self->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
  return self->fd >= 0 || fail (self, errno, error);
}

gboolean gtop_output_open (GtopOutput *self, const char *path, gboolean is_stream, GError **error) {
  if (gtop_output_is_stdout (path))
    return TRUE;
  gtop_output_clear (self);
  *self = (GtopOutput){ .fd = -1, .path = g_strdup (path) };
  gboolean exists = g_file_test (path, G_FILE_TEST_EXISTS);
  /* A descriptor's name stands for the open file, which must not be swapped for another. */
  if (exists && (!g_file_test (path, G_FILE_TEST_IS_REGULAR) || g_str_has_prefix (path, "/dev/fd/") ||
                 g_str_has_prefix (path, "/proc/") || g_str_equal (path, "/dev/stderr")))
    return open_in_place (self, 0666, error);
  self->is_stream = is_stream;
  if (g_file_test (path, G_FILE_TEST_IS_SYMLINK) && exists) { /* a link stays a link */
    char *real = realpath (path, NULL);
    if (!real)
      return fail (self, errno, error);
    g_free (self->path);
    self->path = real;
  }
  g_autofree char *folder = g_path_get_dirname (self->path);
  /* A stream can do without its folder, though it then has no way to keep the old file. */
  return ((!exists || access (path, W_OK) == 0) && ((exists && is_stream) || access (folder, W_OK) == 0)) ||
         fail (self, errno, error);
}

gboolean gtop_output_is_file (const GtopOutput *self) {
  struct stat info;
  return self->fd < 0 || (fstat (self->fd, &info) == 0 && S_ISREG (info.st_mode));
}

/* By way of a temporary file beside it. */
static gboolean replace (const GtopOutput *self, const GString *text, GError **error) {
  struct stat old;
  gboolean existed = stat (self->path, &old) == 0;
  g_autoptr (GError) failure = NULL;
  if (!g_file_set_contents (self->path, text->str, (gssize) text->len, &failure)) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot write %s: %s", self->path, failure->message);
    return FALSE;
  }
  if (existed)
    chmod (self->path, old.st_mode & ACCESSPERMS);
  return TRUE;
}

/* A stream is there to be followed as it grows, so it is the old file that steps aside. */
static gboolean begin_stream (GtopOutput *self, GError **error) {
  struct stat old;
  if (stat (self->path, &old) != 0 || old.st_size == 0)
    return open_in_place (self, 0666, error);
  self->elder = g_strdup_printf ("%s.%d.old", self->path, (int) getpid ());
  if (rename (self->path, self->elder) != 0)
    g_clear_pointer (&self->elder, g_free);
  return open_in_place (self, old.st_mode & ACCESSPERMS, error);
}

/* Cuts the stream back to its last whole write, and gives the old file its name again. */
static void abandon_stream (GtopOutput *self, GError **error) {
  gboolean is_whole = self->size > 0 && ftruncate (self->fd, (off_t) self->size) == 0;
  g_autofree char *partial = g_strconcat (self->path, ".partial", NULL);
  if (!is_whole)
    unlink (self->path);
  else if (self->elder && rename (self->path, partial) == 0)
    g_prefix_error (error, "the earlier file is kept, and this run so far is in %s: ", partial);
  if (self->elder)
    (void) rename (self->elder, self->path);
  g_clear_pointer (&self->elder, g_free);
}

/* One that has hung up fails every request, also that of isatty. */
static gboolean is_lost_terminal (int fd) {
  return !isatty (fd) && errno == EIO;
}

static gboolean write_all (const GtopOutput *self, const GString *text, GError **error) {
  for (gsize done = 0; done < text->len;) {
    ssize_t wrote = write (self->fd, text->str + done, text->len - done);
    int problem = wrote < 0 ? errno : 0;
    if (problem == EAGAIN)
      poll (&(struct pollfd){ .fd = self->fd, .events = POLLOUT }, 1, -1);
    else if (problem && problem != EINTR)
      return fail (self, is_lost_terminal (self->fd) ? EPIPE : problem, error);
    done += MAX (wrote, 0);
  }
  return TRUE;
}

gboolean gtop_output_write (GtopOutput *self, const GString *text, GError **error) {
  if (!self->is_stream)
    return self->path && self->fd < 0 ? replace (self, text, error) : write_all (self, text, error);
  if ((self->fd >= 0 || begin_stream (self, error)) && write_all (self, text, error)) {
    self->size += text->len;
    return TRUE;
  }
  if (self->fd >= 0 || self->elder)
    abandon_stream (self, error);
  return FALSE;
}

void gtop_output_clear (GtopOutput *self) {
  if (self->fd >= 0)
    close (self->fd);
  if (self->elder)
    unlink (self->elder);
  g_free (self->elder);
  g_free (self->path);
}
