#include "source/path.h"

#include "source/readers.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Polling works on network and container mounts, where change notification does not. */
#define POLL_MS 50
/* Writers buffer, so a shorter silence is no reason to cut a tick early; the second is worth a remark. */
#define PAUSE_US (G_USEC_PER_SEC * 3 / 2)
#define SILENCE_US (G_USEC_PER_SEC * 5)

typedef struct {
  GtopSource source;
  char *path; /* NULL for standard input */
  gboolean is_folder;
  GtopReadOptions options;
  guint64 max_ticks;
  GtopFeed *feed;
  GThread *thread;
  int is_stopping; /* atomic */

  /* The thread's own. */
  char *status;
  guint64 n_ticks;
  guint64 base_ns, time_ns; /* time goes on from one trace to the one that replaces it */
  gboolean has_ticked;      /* this trace has */
} Path;

gboolean gtop_is_path (const char *word) {
  if (g_str_equal (word, "-") || g_file_test (word, G_FILE_TEST_EXISTS) || *word == '/' || *word == '.')
    return TRUE;
  return !strpbrk (word, "!=") && !strstr (word, "://") &&
         (strpbrk (word, "/.") || g_str_has_prefix (word, "gstshark_"));
}

static gboolean is_stopping (Path *self) {
  return g_atomic_int_get (&self->is_stopping) || (self->max_ticks && self->n_ticks >= self->max_ticks);
}

/* Takes @text. */
static void say (Path *self, char *text) {
  if (!g_str_equal (text, self->status))
    gtop_feed_status (self->feed, text);
  g_free (self->status);
  self->status = text;
}

/* Takes @reason. An input with nothing in it is an error, unless more may come. */
static void lack (Path *self, const char *name, char *reason, gboolean is_final, GError **error) {
  if (is_final)
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "%s %s", name, reason);
  else
    say (self, g_strdup_printf ("Waiting: %s %s", name, reason));
  g_free (reason);
}

static void deliver (Path *self, GtopTick *tick, GtopTickFlags flags) {
  if (!tick)
    return;
  if (!self->has_ticked && self->time_ns > 0) {
    self->base_ns = self->time_ns;
    tick->flags |= GTOP_TICK_RESTART;
  }
  if (*self->status)
    say (self, g_strdup (""));
  self->has_ticked = TRUE;
  self->time_ns = tick->time_ns += self->base_ns;
  self->n_ticks += !(tick->flags & GTOP_TICK_EXTRA);
  tick->flags |= flags;
  gtop_feed_tick (self->feed, tick);
}

static void flush (Path *self, GtopReader *reader, GtopTickFlags flags) {
  if (reader && reader->flush && !(self->max_ticks && self->n_ticks >= self->max_ticks))
    deliver (self, reader->flush (reader), flags);
}

/* Returns: (transfer full) (nullable): the file that the path stands for just now. */
static char *locate (const Path *self) {
  return self->is_folder ? gtop_readers_find (self->path) : g_strdup (self->path);
}

static char *explain (GtopReader *reader) {
  return reader ? reader->explain (reader) : g_strdup ("is empty");
}

/* Returns whether the trace has been replaced. */
static gboolean wait_for_more (Path *self, GtopInput *input, GtopReader *reader, gint64 quiet_us) {
  quiet_us = MAX (quiet_us, gtop_input_age (input));
  if (quiet_us >= MAX (PAUSE_US, self->has_ticked ? (gint64) (self->options.interval_ns / GTOP_US) : 0)) {
    flush (self, reader, 0);
    if (!self->has_ticked)
      lack (self, input->name, explain (reader), FALSE, NULL);
    else if (quiet_us >= SILENCE_US && !is_stopping (self))
      say (self, g_strdup ("The trace is not growing; waiting for more."));
  }
  if (!input->is_file)
    return FALSE;
  g_usleep (POLL_MS * 1000);
  g_autofree char *file = locate (self);
  return gtop_input_is_replaced (input, file);
}

static void note_progress (Path *self, const GtopInput *input) {
  struct stat info;
  if (input->is_file && !self->options.follows && fstat (input->fd, &info) == 0 && info.st_size > 0)
    g_atomic_int_set (&self->source.permille_read, (int) MIN (1 + 1000 * input->offset / info.st_size, 1000));
}

/* Returns whether the trace has been replaced. */
static gboolean read_trace (Path *self, GtopInput *input, GError **error) {
  GtopReader *reader = NULL;
  gboolean is_replaced = FALSE;
  gint64 last_data_us = g_get_monotonic_time ();
  self->has_ticked = FALSE;
  while (!input->has_ended && !is_replaced && !*error && !is_stopping (self)) {
    gssize got = gtop_input_fill (input, POLL_MS, error);
    note_progress (self, input);
    input->has_ended |= got == 0 && input->is_file && !self->options.follows;
    if (!reader && got >= 0 && gtop_input_size (input) >= (input->has_ended ? 1 : GTOP_SNIFF_BYTES))
      reader = gtop_readers_open (input, &self->options, error);
    for (GtopTick *tick; reader && !*error && !is_stopping (self) && (tick = reader->next (reader, error));)
      deliver (self, tick, 0);
    if (got > 0)
      last_data_us = g_get_monotonic_time ();
    else if (!input->has_ended && !*error)
      is_replaced = wait_for_more (self, input, reader, g_get_monotonic_time () - last_data_us);
  }
  flush (self, reader, is_replaced ? 0 : GTOP_TICK_LAST);
  if (!self->has_ticked && !is_replaced && !*error)
    lack (self, input->name, explain (reader), input->has_ended, error);
  if (reader)
    reader->free (reader);
  return is_replaced;
}

/* Returns: (transfer full) (nullable): NULL when stopped, or with @error. */
static GtopInput *open_when_there (Path *self, GError **error) {
  for (; !is_stopping (self) && !*error; g_usleep (self->options.follows ? POLL_MS * 1000 : 0)) {
    g_autofree char *file = locate (self);
    if (!self->path || (file && (access (file, F_OK) == 0 || errno != ENOENT)))
      return gtop_input_open (file, error);
    lack (self, file ? file : self->path,
          file ? g_strdup ("has not been written") : gtop_readers_explain_folder (self->path),
          !self->options.follows, error);
  }
  if (*error) {
    g_autofree char *message = (*error)->message;
    (*error)->message = g_strconcat (message, " (-F waits for a trace)", NULL);
  }
  return NULL;
}

static gpointer read_path (gpointer data) {
  Path *self = data;
  GError *error = NULL;
  for (;;) {
    g_autoptr (GtopInput) input = open_when_there (self, &error);
    if (!input || !read_trace (self, input, &error))
      break;
    say (self, g_strdup_printf ("%s has been replaced; starting again with the new trace.", input->name));
  }
  gtop_feed_end (self->feed, error);
  return NULL;
}

static gboolean start (GtopSource *source, GtopFeed *feed, GError **error) {
  Path *self = (Path *) source;
  self->feed = feed;
  self->thread = g_thread_try_new ("reader", read_path, self, error);
  return self->thread != NULL;
}

static void stop (GtopSource *source, GtopStop how) {
  g_atomic_int_set (&((Path *) source)->is_stopping, TRUE);
}

static void path_free (GtopSource *source) {
  Path *self = (Path *) source;
  if (self->thread)
    g_thread_join (self->thread);
  g_free (self->status);
  g_free (self->path);
  g_free (self);
}

GtopSource *gtop_path_new (const char *path, const GtopReadOptions *options, guint64 max_ticks,
                           GError **error) {
  gboolean is_stdin = g_str_equal (path, "-"),
           is_folder = !is_stdin && g_file_test (path, G_FILE_TEST_IS_DIR);
  if (!is_stdin && access (path, is_folder ? R_OK | X_OK : R_OK) != 0) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot read %s: %s", path, g_strerror (errno));
    return NULL;
  }
  Path *self = g_new (Path, 1);
  *self = (Path){ .source = { .start = start, .stop = stop, .free = path_free },
                  .path = is_stdin ? NULL : g_strdup (path),
                  .is_folder = is_folder,
                  .options = *options,
                  .max_ticks = max_ticks,
                  .status = g_strdup ("") };
  return &self->source;
}
