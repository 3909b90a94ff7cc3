/* Works out why a log has no records, from the lines that it does have. */
#pragma once

#include "record/base.h"

/* All zeroes to begin with. */
typedef struct {
  guint found;      /* a bit per clue */
  char missing[40]; /* a tracer that GStreamer did not find */
  char other[40];   /* a record that is not understood */
} GtopLogClues;

void gtop_log_clues_read (GtopLogClues *self, const char *line, const char *end);
/* Returns: (transfer full): worded to follow the log's name. */
char *gtop_log_clues_explain (const GtopLogClues *self);
