#include "tracer/hooks.h"

#include "tracer/methods.h"
#include "tracer/stagger.h"

/* The methods that are wrapped. */
static GstClockReturn (*clock_wait) (GstClock *, GstClockEntry *, GstClockTimeDiff *);
static GstFlowReturn (*pool_acquire) (GstBufferPool *, GstBuffer **, GstBufferPoolAcquireParams *);

static void begin_wait (gconstpointer object, GtopActivity activity) {
  GtopThread *thread = gtop_thread ();
  if (!thread)
    return;
  gtop_thread_close_slice (thread, gtop_now ());
  gtop_thread_enter (thread, object, GTOP_FRAME_WAIT, thread->cell, activity);
}

static void end_wait (gconstpointer object) {
  if (gtop_thread ())
    gtop_thread_leave (gtop_thread (), object, GTOP_FRAME_WAIT, gtop_now ());
}

static GstClockReturn timed_clock_wait (GstClock *clock, GstClockEntry *entry, GstClockTimeDiff *jitter) {
  gboolean staggers = GTOP_LOAD (gtop_stagger_mode) && gtop_thread ();
  if (staggers)
    gtop_stagger_note_wait (gtop_thread (), clock, entry, FALSE);
  begin_wait (clock, GTOP_DOING_CLOCK);
  GstClockReturn result = clock_wait (clock, entry, jitter);
  if (staggers && gtop_thread ())
    gtop_stagger_note_wait (gtop_thread (), clock, entry, TRUE);
  end_wait (clock);
  return result;
}

static GstFlowReturn timed_pool_acquire (GstBufferPool *pool, GstBuffer **buffer,
                                         GstBufferPoolAcquireParams *params) {
  begin_wait (pool, GTOP_DOING_POOL);
  GstFlowReturn result = pool_acquire (pool, buffer, params);
  end_wait (pool);
  return result;
}

void gtop_waits_install (void) {
  clock_wait = GST_CLOCK_CLASS (g_type_class_ref (GST_TYPE_SYSTEM_CLOCK))->wait;
  gtop_replace_method (GST_TYPE_SYSTEM_CLOCK, offsetof (GstClockClass, wait), G_CALLBACK (clock_wait),
                       G_CALLBACK (timed_clock_wait));
  pool_acquire = GST_BUFFER_POOL_CLASS (g_type_class_ref (GST_TYPE_BUFFER_POOL))->acquire_buffer;
  gtop_replace_method (GST_TYPE_BUFFER_POOL, offsetof (GstBufferPoolClass, acquire_buffer),
                       G_CALLBACK (pool_acquire), G_CALLBACK (timed_pool_acquire));
}
