/* The latest things that happened, as lines of text. Its memory is bounded. */
#pragma once

#include "model/model.h"

#define GTOP_JOURNAL_LINES 1000

typedef enum {
  GTOP_TOPIC_BUS,
  GTOP_TOPIC_PROBLEM,
  GTOP_TOPIC_DROP,
  GTOP_TOPIC_VERDICT,
  GTOP_TOPIC_PRINTED,
  GTOP_TOPIC_CHANGE,
} GtopTopic;

typedef struct {
  guint32 number; /* from 1 */
  guint64 time_ns;
  GtopTopic topic;
  guint count; /* how often it came in a row */
  char text[];
} GtopLine;

/* All zeroes is an empty journal. */
typedef struct {
  GQueue lines; /* of GtopLine, oldest first */
  guint32 total;
} GtopJournal;

/* @text may be any bytes; a long one is cut. */
void gtop_journal_add (GtopJournal *self, guint64 time_ns, GtopTopic topic, const char *text);
/* Notes the buffers that were dropped in the model's last tick. */
void gtop_journal_add_drops (GtopJournal *self, const GtopModel *model);
void gtop_journal_copy (GtopJournal *self, const GtopJournal *from);
void gtop_journal_clear (GtopJournal *self);
