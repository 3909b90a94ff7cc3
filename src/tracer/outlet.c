#include "tracer/outlet.h"

#include "probe/descriptor.h"
#include "record/codec.h"
#include "record/recorder.h"

#include <errno.h>
#include <unistd.h>

/* Merged ticks grow only while entities come and go. */
#define MAX_PENDING_ENTITIES 100000

/* Reference-counted: its maker and its thread hold one each. */
struct GtopOutlet {
  GtopDescriptor file;
  char *label;
  GtopRecorder *recorder; /* the thread's; only a file has one */
  GMutex lock;
  GCond changed;
  GtopTick *pending;
  guint64 lost;
  gboolean is_due; /* @pending is to be written, and not just held */
  gboolean is_writing, needs_checkpoint, closing, finished;
};

static void outlet_finalize (gpointer data) {
  GtopOutlet *self = data;
  g_clear_pointer (&self->pending, gtop_tick_free);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  g_free (self->label);
  g_clear_pointer (&self->recorder, gtop_recorder_free);
}

/* Takes @tick. */
static gboolean write_tick (const GtopOutlet *self, GtopTick *tick) {
  gtop_work_begin ();
  GByteArray *encoded = g_byte_array_new ();
  if (self->recorder)
    gtop_recorder_add (self->recorder, tick, encoded);
  else
    gtop_tick_encode (tick, encoded);
  gtop_tick_free (tick);
  gsize size = encoded->len;
  g_autofree guint8 *bytes = g_byte_array_free (encoded, FALSE);
  gtop_work_end ();
  for (gsize done = 0; done < size;) {
    ssize_t wrote = write (gtop_descriptor_fd (&self->file), bytes + done, size - done);
    if (wrote < 0 && errno != EINTR) {
      if (self->label)
        g_printerr ("gst-top: stopped writing %s: %s\n", self->label, g_strerror (errno));
      return FALSE;
    }
    done += MAX (wrote, 0);
  }
  return TRUE;
}

static gpointer write_ticks (gpointer data) {
  GtopOutlet *self = data;
  g_mutex_lock (&self->lock);
  for (gboolean working = TRUE; working && (self->is_due || !self->closing);) {
    if (!self->is_due) {
      g_cond_wait (&self->changed, &self->lock);
      continue;
    }
    GtopTick *tick = g_steal_pointer (&self->pending);
    self->is_due = FALSE;
    self->is_writing = TRUE;
    g_mutex_unlock (&self->lock);
    working = write_tick (self, tick);
    g_mutex_lock (&self->lock);
    self->is_writing = FALSE;
    g_cond_broadcast (&self->changed);
  }
  g_mutex_unlock (&self->lock);
  gtop_descriptor_close (&self->file);
  g_mutex_lock (&self->lock);
  self->finished = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, outlet_finalize);
  return NULL;
}

GtopOutlet *gtop_outlet_new (int fd, const char *label) {
  GtopOutlet *self = g_atomic_rc_box_new0 (GtopOutlet);
  self->file = gtop_descriptor_take (fd);
  self->label = g_strdup (label);
  self->recorder = label ? gtop_recorder_new () : NULL;
  self->needs_checkpoint = TRUE;
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  GThread *thread = gtop_quiet_thread_new ("gst-top-write", write_ticks, g_atomic_rc_box_acquire (self));
  if (thread) {
    g_thread_unref (thread);
  } else {
    self->closing = TRUE;
    write_ticks (self);
  }
  return self;
}

#define OUTLET_LOCKED G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock)

static void add_tick (GtopOutlet *self, const GtopTick *tick, gboolean is_due) {
  OUTLET_LOCKED;
  if (self->finished || (self->needs_checkpoint && !(tick->flags & GTOP_TICK_CHECKPOINT)))
    return;
  self->needs_checkpoint = FALSE;
  if (!self->pending)
    self->pending = gtop_tick_new ();
  gtop_tick_merge (self->pending, tick);
  self->pending->lost += self->lost;
  self->lost = 0;
  if (self->pending->entities->len > MAX_PENDING_ENTITIES + tick->entities->len) {
    self->lost = self->pending->lost + 1;
    self->needs_checkpoint = TRUE;
    g_clear_pointer (&self->pending, gtop_tick_free);
  }
  self->is_due = self->pending && (self->is_due || is_due);
  if (self->is_due)
    g_cond_broadcast (&self->changed);
}

void gtop_outlet_send (GtopOutlet *self, const GtopTick *tick) {
  add_tick (self, tick, TRUE);
}

void gtop_outlet_hold (GtopOutlet *self, const GtopTick *tick) {
  add_tick (self, tick, FALSE);
}

void gtop_outlet_wait (GtopOutlet *self, gint64 deadline_us) {
  OUTLET_LOCKED;
  while ((self->is_due || self->is_writing) && !self->finished &&
         g_cond_wait_until (&self->changed, &self->lock, deadline_us))
    ;
}

gboolean gtop_outlet_needs_checkpoint (GtopOutlet *self) {
  OUTLET_LOCKED;
  return self->needs_checkpoint;
}

gboolean gtop_outlet_has_failed (GtopOutlet *self) {
  OUTLET_LOCKED;
  return self->finished;
}

void gtop_outlet_close (GtopOutlet *self, gint64 deadline_us) {
  g_mutex_lock (&self->lock);
  self->closing = TRUE;
  g_cond_broadcast (&self->changed);
  while (!self->finished && g_cond_wait_until (&self->changed, &self->lock, deadline_us))
    ;
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, outlet_finalize);
}

void gtop_outlet_disown (GtopOutlet *self) {
  gtop_descriptor_close (&self->file);
}
