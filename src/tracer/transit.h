/* The buffers that are inside an element, so that its output can be matched with its input. The input's
 * thread puts and the output's takes, with no lock; a lost race costs one latency sample. */
#pragma once

#include "tracer/objects.h"

typedef struct {
  guint64 key;     /* 0: a free slot */
  guint64 entered; /* when it reached this element */
  guint64 born;    /* when it left its source; 0 if that is not known */
} GtopPassage;

/* A second passage with the same key is ignored: a frame's latency runs from its first packet. */
void gtop_transit_put (GtopTransit **table, const GtopPassage *passage);
gboolean gtop_transit_take (GtopTransit **table, guint64 key, GtopPassage *out);
void gtop_transit_free (GtopTransit *table);
