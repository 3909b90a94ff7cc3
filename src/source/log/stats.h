/* The core stats tracer. It numbers elements and pads, and logs each push with its thread, from which links
 * and proctime follow. */
#pragma once

#include "source/log/records.h"

typedef struct {
  GtopRunner *thread; /* nullable */
  guint64 time, bytes, duration;
  guint64 pad, element, peer_pad, peer_element;
} GtopLogPush;

GtopLogStats *gtop_log_stats_new (GtopLedger *ledger);
void gtop_log_stats_free (GtopLogStats *self);

void gtop_log_stats_element (GtopLogStats *self, guint64 index, GtopWord name, GtopWord type,
                             gboolean is_bin);
void gtop_log_stats_pad (GtopLogStats *self, guint64 index, GtopWord name, gboolean is_output);
void gtop_log_stats_push (GtopLogStats *self, const GtopLogPush *push);
