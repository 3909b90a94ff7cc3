#include "tracer/outlet.h"

#include "probe/descriptor.h"
#include "record/codec.h"
#include "record/recorder.h"
#include "record/spool.h"

#include <errno.h>
#include <unistd.h>

/* Merged ticks grow only while entities come and go. */
#define MAX_PENDING_ENTITIES 100000

/* Freed by its spool. */
struct GtopOutlet {
  GtopSpool *spool;
  GtopTick *held; /* nullable */
  guint64 lost;
  gboolean needs_checkpoint;
  /* The spool's thread's. */
  GtopDescriptor file;
  char *label;
  GtopRecorder *recorder; /* only a file has one */
};

static void outlet_free (gpointer data) {
  GtopOutlet *self = data;
  g_clear_pointer (&self->held, gtop_tick_free);
  g_free (self->label);
  g_clear_pointer (&self->recorder, gtop_recorder_free);
  g_free (self);
}

static void close_file (gpointer self) {
  gtop_descriptor_close (&((GtopOutlet *) self)->file);
}

static gboolean write_tick (gpointer data, GtopTick *tick) {
  const GtopOutlet *self = data;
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

GtopOutlet *gtop_outlet_new (int fd, const char *label) {
  static const GtopSpoolKind kind = {
    1, gtop_quiet_thread_new, "gst-top-write", write_tick, close_file, outlet_free
  };
  GtopOutlet *self = g_new0 (GtopOutlet, 1);
  self->file = gtop_descriptor_take (fd);
  self->label = g_strdup (label);
  self->recorder = label ? gtop_recorder_new () : NULL;
  self->needs_checkpoint = TRUE;
  self->spool = gtop_spool_new (&kind, self);
  return self;
}

/* Returns FALSE if @tick is of no use. Otherwise @copy, which borrows from it, also tells of what was
 * lost. */
static gboolean accept_tick (GtopOutlet *self, const GtopTick *tick, GtopTick *copy) {
  if (self->needs_checkpoint && !(tick->flags & GTOP_TICK_CHECKPOINT))
    return FALSE;
  *copy = *tick;
  copy->lost += self->lost;
  self->lost = 0;
  return TRUE;
}

static gboolean is_too_much (guint pending_entities, const GtopTick *latest) {
  return pending_entities > MAX_PENDING_ENTITIES + latest->entities->len;
}

void gtop_outlet_send (GtopOutlet *self, const GtopTick *tick) {
  GtopTick own;
  if (!accept_tick (self, tick, &own))
    return;
  g_autoptr (GtopTick) held = g_steal_pointer (&self->held);
  if (held)
    gtop_tick_merge (held, &own);
  self->needs_checkpoint = is_too_much (gtop_spool_add (self->spool, held ? held : &own), tick);
  if (self->needs_checkpoint)
    self->lost = gtop_spool_discard (self->spool);
}

void gtop_outlet_hold (GtopOutlet *self, const GtopTick *tick) {
  GtopTick own;
  if (!accept_tick (self, tick, &own))
    return;
  if (!self->held)
    self->held = gtop_tick_new ();
  gtop_tick_merge (self->held, &own);
  self->needs_checkpoint = is_too_much (self->held->entities->len, tick);
  if (self->needs_checkpoint) {
    self->lost = self->held->lost + 1;
    g_clear_pointer (&self->held, gtop_tick_free);
  }
}

void gtop_outlet_wait (GtopOutlet *self, gint64 deadline_us) {
  gtop_spool_flush (self->spool, deadline_us);
}

gboolean gtop_outlet_needs_checkpoint (GtopOutlet *self) {
  return self->needs_checkpoint;
}

gboolean gtop_outlet_has_failed (GtopOutlet *self) {
  return gtop_spool_has_ended (self->spool);
}

void gtop_outlet_close (GtopOutlet *self, gint64 deadline_us) {
  while (!gtop_spool_has_ended (self->spool) && gtop_spool_close (self->spool, deadline_us))
    ;
  gtop_spool_free (self->spool);
}

void gtop_outlet_disown (GtopOutlet *self) {
  close_file (self);
}
