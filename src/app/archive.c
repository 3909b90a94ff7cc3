#include "app/archive.h"

#include "app/output.h"
#include "record/file.h"
#include "record/recorder.h"
#include "record/spool.h"

#include <unistd.h>

#define MAX_WAITING 64 /* ticks; beyond that they merge */
#define PATIENCE_US (2 * G_TIME_SPAN_SECOND)

/* Freed by its spool. */
struct GtopArchive {
  GtopSpool *spool;
  gboolean has_begun, has_told;
  /* The spool's thread's, until that has ended. */
  GtopOutput file;
  GtopRecorder *recorder;
  GError *error;
};

static void archive_free (gpointer data) {
  GtopArchive *self = data;
  gtop_output_clear (&self->file);
  gtop_recorder_free (self->recorder);
  g_clear_error (&self->error);
  g_free (self);
}

static gboolean write_tick (gpointer data, GtopTick *tick) {
  GtopArchive *self = data;
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  /* The typed pipeline can hold a camera's password, and is of use only to the run that launched it. */
  gtop_tick_set_launch_text (tick, NULL);
  gtop_recorder_add (self->recorder, tick, bytes);
  gtop_tick_free (tick);
  return gtop_output_write (&self->file, &(GString){ .str = (char *) bytes->data, .len = bytes->len },
                            &self->error);
}

GtopArchive *gtop_archive_open (const char *dir, GError **error) {
  static const GtopSpoolKind kind = { MAX_WAITING, g_thread_new, "gst-top-record",
                                      write_tick,  NULL,         archive_free };
  g_autofree char *path = NULL;
  int fd = gtop_recording_create (dir, &path, error);
  if (fd < 0)
    return NULL;
  GtopArchive *self = g_new0 (GtopArchive, 1);
  self->file = (GtopOutput){ .fd = fd, .path = g_steal_pointer (&path) };
  self->recorder = gtop_recorder_new ();
  self->spool = gtop_spool_new (&kind, self);
  return self;
}

const GError *gtop_archive_add (GtopArchive *self, const GtopTick *tick) {
  if (gtop_spool_has_ended (self->spool)) {
    const GError *news = self->has_told ? NULL : self->error;
    self->has_told = TRUE;
    return news;
  }
  /* A trace is read faster than any disk writes. */
  gtop_spool_wait_for_room (self->spool, g_get_monotonic_time () + PATIENCE_US);
  GtopTick copy = *tick;
  if (!self->has_begun) /* the first tick of any input lists all that there is */
    copy.flags |= GTOP_TICK_CHECKPOINT;
  self->has_begun = TRUE;
  gtop_spool_add (self->spool, &copy);
  return NULL;
}

gboolean gtop_archive_close (GtopArchive *self, GError **error) {
  while (!gtop_spool_has_ended (self->spool) &&
         gtop_spool_close (self->spool, g_get_monotonic_time () + PATIENCE_US))
    ;
  const char *problem = !gtop_spool_has_ended (self->spool) ? "the disk does not answer"
                        : self->error                       ? self->error->message
                                                            : NULL;
  if (problem)
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "the recording is not whole: %s", problem);
  if (!self->has_begun) /* it would pass for the newest recording */
    unlink (self->file.path);
  gtop_spool_free (self->spool);
  return !problem;
}
