/* Takes a tracer's log line apart:
 *   ANYTHING 0:00:01.031981082 PID THREAD TRACE GST_TRACER :0:: NAME, KEY=(TYPE)VALUE, KEY=(TYPE)VALUE;
 * Lines repeat their shape, so each step first tries what fitted last time. The text lies in a GtopInput. */
#pragma once

#include "source/ledger/names.h"

#define GTOP_LOG_MAX_KEYS 12
#define GTOP_LOG_MAX_FIELDS 24

/* Where the last line had its parts, from its start. All zeroes to begin with. */
typedef struct {
  gsize marker, time;
} GtopLogShape;

typedef struct {
  guint64 time;
  guint32 pid;
  GtopWord name;
} GtopLogHead;

/* The keys that are wanted of one kind of record, and the fields that the last such record had. */
typedef struct {
  const char *const *keys; /* GTOP_LOG_MAX_KEYS of them, NULL where unused */
  struct {
    char text[56]; /* ", KEY=(TYPE)", and room to read past it */
    guint size;
    guint key; /* GTOP_LOG_MAX_KEYS for one that is not wanted */
  } fields[GTOP_LOG_MAX_FIELDS];
} GtopLogForm;

typedef struct {
  guint present; /* a bit per key */
  GtopWord values[GTOP_LOG_MAX_KEYS + 1];
} GtopLogValues;

/* Finds the first record that starts from @line on, and fills in @head.
 * Returns: (nullable): where its fields start. */
const char *gtop_log_head (GtopLogShape *shape, const char *line, const char *end, GtopLogHead *head);
/* Returns: (nullable): the end of the record; NULL for one that is cut, or torn by another line. */
const char *gtop_log_fields (GtopLogForm *form, const char *at, const char *end, GtopLogValues *out);

/* These give G_MAXUINT64, or NAN, for anything else. A time is H:MM:SS.NNNNNNNNN, or whole ns. */
guint64 gtop_log_integer (GtopWord word);
guint64 gtop_log_time (GtopWord word);
double gtop_log_real (GtopWord word);
/* Whether a line holds a time such as GStreamer starts its own with. */
gboolean gtop_log_has_time (const char *line, const char *end);
