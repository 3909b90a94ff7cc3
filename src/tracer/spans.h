/* The program's own spans: the other end of include/gst-top/span.h. */
#pragma once

#include "tracer/excerpt.h"

#include <gmodule.h>

/* Looked up by name, from C and from Python: they stay as they are. From any thread. */
G_MODULE_EXPORT void gtop_span_begin (const char *name);
G_MODULE_EXPORT void gtop_span_end (void);
G_MODULE_EXPORT void gtop_span_report (const char *name, guint64 ns);

/* As gtop_harvest_threads, for the spans. */
void gtop_spans_harvest (GtopTick *tick, GPtrArray *described);
/* Adds the spans of thread @tid to the latest track. Under the tracer's lock, as is the next. */
void gtop_spans_excerpt (const GtopExcerpt *excerpt, int tid);
/* Adds a track for each thread that has spans and has never streamed. */
void gtop_spans_excerpt_others (const GtopExcerpt *excerpt);
