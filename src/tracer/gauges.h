/* What only an element's properties tell: queue levels and drops. Call these with no lock held. */
#pragma once

#include "tracer/objects.h"

/* Reads the levels, which then stand for the last @elapsed_ms. Returns whether it holds anything. */
gboolean gtop_gauges_sample (GtopNode *node, GstElement *element, guint64 elapsed_ms);
/* Reads running totals of drops. @at_rest says that no buffer is on its way in or out. */
void gtop_gauges_read_totals (GtopNode *node, GstElement *element, gboolean at_rest);
/* Whether a probe of @pad is running just now. */
gboolean gtop_pad_is_in_probe (GstPad *pad);
