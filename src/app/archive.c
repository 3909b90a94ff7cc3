#include "app/archive.h"

#include "app/output.h"
#include "record/file.h"
#include "record/recorder.h"

#include <unistd.h>

#define MAX_WAITING 64 /* ticks; beyond that they merge */
#define PATIENCE_US (2 * G_TIME_SPAN_SECOND)

/* Reference-counted: its maker and its thread hold one each. */
struct GtopArchive {
  GtopOutput file; /* the thread's */
  GMutex lock;
  GCond changed;
  GQueue waiting;
  gboolean has_begun, is_stuck, is_closing, has_finished;
  GError *error;
};

#define ARCHIVE_LOCKED G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock)

static void archive_finalize (gpointer data) {
  GtopArchive *self = data;
  gtop_output_clear (&self->file);
  g_list_free_full (self->waiting.head, gtop_tick_free);
  g_clear_error (&self->error);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
}

/* Returns: (transfer full) (nullable): NULL once closed and empty. */
static GtopTick *take_next (GtopArchive *self) {
  ARCHIVE_LOCKED;
  while (g_queue_is_empty (&self->waiting) && !self->is_closing)
    g_cond_wait (&self->changed, &self->lock);
  self->is_stuck = FALSE;
  g_cond_broadcast (&self->changed);
  return g_queue_pop_head (&self->waiting);
}

/* The typed pipeline can hold a camera's password, and is of use only to the run that launched it. */
static void remove_launch_text (GtopTick *tick) {
  for (guint i = 0; i < tick->entities->len; i++) {
    GtopEntity *entity = tick->entities->pdata[i], draft = *entity;
    if (entity->kind != GTOP_KIND_PROCESS || !entity->detail)
      continue;
    draft.detail = NULL;
    tick->entities->pdata[i] = gtop_entity_new (&draft);
    gtop_entity_unref (entity);
  }
}

static gpointer write_ticks (gpointer data) {
  GtopArchive *self = data;
  g_autoptr (GtopRecorder) recorder = gtop_recorder_new ();
  GError *error = NULL;
  for (GtopTick *tick; !error && (tick = take_next (self)); gtop_tick_free (tick)) {
    g_autoptr (GByteArray) bytes = g_byte_array_new ();
    remove_launch_text (tick);
    gtop_recorder_add (recorder, tick, bytes);
    gtop_output_write (&self->file, &(GString){ .str = (char *) bytes->data, .len = bytes->len }, &error);
  }
  g_mutex_lock (&self->lock);
  self->error = error;
  self->has_finished = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, archive_finalize);
  return NULL;
}

GtopArchive *gtop_archive_open (const char *dir, GError **error) {
  g_autofree char *path = NULL;
  int fd = gtop_recording_create (dir, &path, error);
  if (fd < 0)
    return NULL;
  GtopArchive *self = g_atomic_rc_box_new0 (GtopArchive);
  self->file = (GtopOutput){ .fd = fd, .path = g_steal_pointer (&path) };
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  g_thread_unref (g_thread_new ("gst-top-record", write_ticks, g_atomic_rc_box_acquire (self)));
  return self;
}

void gtop_archive_add (GtopArchive *self, const GtopTick *tick) {
  ARCHIVE_LOCKED;
  /* A trace is read faster than any disk writes, so there is a wait for room, but only one for a stuck disk.
   */
  gint64 deadline_us = g_get_monotonic_time () + PATIENCE_US;
  while (self->waiting.length >= MAX_WAITING && !self->is_stuck && !self->has_finished)
    self->is_stuck = !g_cond_wait_until (&self->changed, &self->lock, deadline_us);
  if (self->has_finished)
    return;
  if (self->waiting.length < MAX_WAITING)
    g_queue_push_tail (&self->waiting, gtop_tick_new ());
  GtopTick *copy = g_queue_peek_tail (&self->waiting);
  gtop_tick_merge (copy, tick);
  if (!self->has_begun) /* the first tick of any input lists all that there is */
    copy->flags |= GTOP_TICK_CHECKPOINT;
  self->has_begun = TRUE;
  g_cond_broadcast (&self->changed);
}

gboolean gtop_archive_close (GtopArchive *self, GError **error) {
  g_mutex_lock (&self->lock);
  self->is_closing = TRUE;
  g_cond_broadcast (&self->changed);
  while (!self->has_finished &&
         g_cond_wait_until (&self->changed, &self->lock, g_get_monotonic_time () + PATIENCE_US))
    ;
  gboolean is_whole = self->has_finished && !self->error;
  if (!is_whole)
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "the recording is not whole: %s",
                 self->error ? self->error->message : "the disk does not answer");
  if (!self->has_begun) /* it would pass for the newest recording */
    unlink (self->file.path);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, archive_finalize);
  return is_whole;
}
