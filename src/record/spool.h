/* Ticks on their way to a thread that writes them, so that a slow disk or reader holds up nothing. Those that
 * find no room merge. Deadlines are on GLib's monotonic clock. */
#pragma once

#include "record/tick.h"

typedef struct GtopSpool GtopSpool;

typedef struct {
  guint capacity; /* in ticks */
  /* Starts the thread, as g_thread_new does. If it returns NULL the spool has failed. */
  GThread *(*start) (const char *name, GThreadFunc function, gpointer data);
  const char *thread_name;
  gboolean (*write) (gpointer data, GtopTick *tick); /* takes @tick; FALSE ends the thread */
  GFreeFunc end;                                     /* nullable: the thread's last act */
  GDestroyNotify free; /* once the spool is freed and the thread has ended, which a stuck one never does */
} GtopSpoolKind;

/* @kind outlives it. @data is passed to the functions of @kind. */
GtopSpool *gtop_spool_new (const GtopSpoolKind *kind, gpointer data);
/* What was added is still written. */
void gtop_spool_free (GtopSpool *self);

/* Never blocks. @tick is borrowed. Returns how many entities the last of the waiting ticks now lists. */
guint gtop_spool_add (GtopSpool *self, const GtopTick *tick);
/* Drops the waiting ticks. Returns how many records are lost with them. */
guint64 gtop_spool_discard (GtopSpool *self);
/* Waits until the next tick need not merge. After waiting in vain, it does not again until a write ends. */
void gtop_spool_wait_for_room (GtopSpool *self, gint64 deadline_us);
/* Waits until all that was added is written. */
void gtop_spool_flush (GtopSpool *self, gint64 deadline_us);
/* Asks the thread to end once all is written, and waits for that or for the end of the next write.
 * Returns FALSE if neither came in time. */
gboolean gtop_spool_close (GtopSpool *self, gint64 deadline_us);
/* Its thread has ended: it was closed, or a write failed. */
gboolean gtop_spool_has_ended (GtopSpool *self);
