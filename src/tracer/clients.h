/* Some worker threads serve several elements in turn, each of which waits meanwhile: GL's one thread, or a
 * pool that a plugin's elements have in common. Their time is divided as those elements' waits are. */
#pragma once

#include "tracer/objects.h"

/* The worker threads that one element started, with their time in this tick. */
typedef struct {
  GtopNode *maker; /* owned */
  guint64 cpu, runnable, peak;
  gboolean has_runnable;
  gboolean has_gl_thread;
  guint32 main_client; /* set by gtop_crews_bill: the id of the element that got the most */
} GtopCrew;

/* Adds the time of @crews, a table of GtopCrew by maker, to the counters of the elements that they worked
 * for. @tick has the streaming threads' time, and @described their entities. Takes the tracer's lock. */
void gtop_crews_bill (GHashTable *crews, GtopTick *tick, const GPtrArray *described);
