#include "record/spool.h"

/* Reference-counted: its maker and its thread hold one each. */
struct GtopSpool {
  const GtopSpoolKind *kind;
  gpointer data;
  GMutex lock;
  GCond changed;
  GPtrArray *waiting; /* of GtopTick, oldest first */
  guint64 n_written;
  gboolean is_writing, is_stuck, is_closing, has_ended;
};

#define SPOOL_LOCKED G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock)

static void spool_finalize (gpointer data) {
  GtopSpool *self = data;
  self->kind->free (self->data);
  g_ptr_array_unref (self->waiting);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
}

/* Returns: (transfer full) (nullable): NULL once closed and empty. */
static GtopTick *take_next (GtopSpool *self) {
  SPOOL_LOCKED;
  self->n_written += self->is_writing;
  self->is_writing = self->is_stuck = FALSE;
  g_cond_broadcast (&self->changed);
  while (self->waiting->len == 0 && !self->is_closing)
    g_cond_wait (&self->changed, &self->lock);
  self->is_writing = self->waiting->len > 0;
  g_cond_broadcast (&self->changed);
  return self->is_writing ? g_ptr_array_steal_index (self->waiting, 0) : NULL;
}

static void end (GtopSpool *self) {
  if (self->kind->end)
    self->kind->end (self->data);
  g_mutex_lock (&self->lock);
  self->has_ended = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, spool_finalize);
}

static gpointer write_ticks (gpointer data) {
  GtopSpool *self = data;
  for (GtopTick *tick; (tick = take_next (self)) && self->kind->write (self->data, tick);)
    ;
  end (self);
  return NULL;
}

GtopSpool *gtop_spool_new (const GtopSpoolKind *kind, gpointer data) {
  GtopSpool *self = g_atomic_rc_box_new0 (GtopSpool);
  self->kind = kind;
  self->data = data;
  self->waiting = g_ptr_array_new_full (kind->capacity, gtop_tick_free);
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  g_autoptr (GThread) thread = kind->start (kind->thread_name, write_ticks, g_atomic_rc_box_acquire (self));
  if (!thread)
    end (self);
  return self;
}

void gtop_spool_free (GtopSpool *self) {
  gtop_spool_close (self, 0);
  g_atomic_rc_box_release_full (self, spool_finalize);
}

guint gtop_spool_add (GtopSpool *self, const GtopTick *tick) {
  SPOOL_LOCKED;
  if (self->has_ended)
    return 0;
  if (self->waiting->len < self->kind->capacity)
    g_ptr_array_add (self->waiting, gtop_tick_new ());
  GtopTick *last = self->waiting->pdata[self->waiting->len - 1];
  gtop_tick_merge (last, tick);
  g_cond_broadcast (&self->changed);
  return last->entities->len;
}

guint64 gtop_spool_discard (GtopSpool *self) {
  SPOOL_LOCKED;
  guint64 lost = 0;
  GTOP_EACH (GtopTick, tick, self->waiting)
    lost += tick->lost + 1;
  g_ptr_array_set_size (self->waiting, 0);
  return lost;
}

void gtop_spool_wait_for_room (GtopSpool *self, gint64 deadline_us) {
  SPOOL_LOCKED;
  while (self->waiting->len >= self->kind->capacity && !self->is_stuck && !self->has_ended)
    self->is_stuck = !g_cond_wait_until (&self->changed, &self->lock, deadline_us);
}

void gtop_spool_flush (GtopSpool *self, gint64 deadline_us) {
  SPOOL_LOCKED;
  while ((self->waiting->len > 0 || self->is_writing) && !self->has_ended &&
         g_cond_wait_until (&self->changed, &self->lock, deadline_us))
    ;
}

gboolean gtop_spool_close (GtopSpool *self, gint64 deadline_us) {
  SPOOL_LOCKED;
  guint64 n_written = self->n_written;
  self->is_closing = TRUE;
  g_cond_broadcast (&self->changed);
  while (!self->has_ended && self->n_written == n_written)
    if (!g_cond_wait_until (&self->changed, &self->lock, deadline_us))
      return FALSE;
  return TRUE;
}

gboolean gtop_spool_has_ended (GtopSpool *self) {
  SPOOL_LOCKED;
  return self->has_ended;
}
