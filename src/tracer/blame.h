/* Finds what made a frame late. For the collector, under the tracer's lock. */
#pragma once

#include "tracer/thread.h"

typedef struct {
  const GtopNode *node; /* NULL where no element took long enough to explain it */
  const GtopThread *thread;
  guint64 start, extra, usual;
  GtopField state;
  gboolean is_intended; /* an element was holding a frame until its time: the stream has a gap */
} GtopBlame;

/* Returns: (transfer full): the ids of @sink and of all that lead to it or, with @any_way, are linked to
 * it. */
GHashTable *gtop_elements_around (guint32 sink, gboolean any_way);
GtopBlame gtop_blame (const GtopAlarm *alarm, GHashTable *upstream, GHashTable *linked);
