#include "tracer/outlet.h"

#include "record/codec.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

/* Merged ticks grow only while entities come and go. */
#define MAX_PENDING_ENTITIES 100000

/* Reference-counted: its maker and its thread hold one each. */
struct GtopOutlet {
  int fd;
  char *label;
  GMutex lock;
  GCond changed;
  GtopTick *pending;
  guint64 lost;
  gboolean needs_checkpoint, closing, finished;
};

GThread *gtop_quiet_thread_new (const char *name, GThreadFunc function, gpointer data) {
  sigset_t all, before;
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  GThread *thread = g_thread_try_new (name, function, data, NULL);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  return thread;
}

static void outlet_finalize (gpointer data) {
  GtopOutlet *self = data;
  g_clear_pointer (&self->pending, gtop_tick_free);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  g_free (self->label);
}

static gboolean write_tick (const GtopOutlet *self, const GtopTick *tick) {
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  gtop_tick_encode (tick, bytes);
  for (gsize done = 0; done < bytes->len;) {
    ssize_t wrote = write (self->fd, bytes->data + done, bytes->len - done);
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
  for (gboolean working = TRUE; working && (self->pending || !self->closing);) {
    g_autoptr (GtopTick) tick = g_steal_pointer (&self->pending);
    if (!tick) {
      g_cond_wait (&self->changed, &self->lock);
      continue;
    }
    g_mutex_unlock (&self->lock);
    working = write_tick (self, tick);
    g_mutex_lock (&self->lock);
  }
  g_mutex_unlock (&self->lock);
  close (self->fd);
  g_mutex_lock (&self->lock);
  self->finished = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, outlet_finalize);
  return NULL;
}

GtopOutlet *gtop_outlet_new (int fd, const char *label) {
  GtopOutlet *self = g_atomic_rc_box_new0 (GtopOutlet);
  self->fd = fd;
  self->label = g_strdup (label);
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

void gtop_outlet_send (GtopOutlet *self, const GtopTick *tick) {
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
  g_cond_broadcast (&self->changed);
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
