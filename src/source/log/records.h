/* The kinds of log record that are understood, and what each enters in the ledger. */
#pragma once

#include "source/ledger/measure.h"
#include "source/log/line.h"

#define GTOP_LOG_MAX_CORES 1024

typedef struct GtopLogStats GtopLogStats;

/* What records need to remember of earlier ones. */
typedef struct {
  GtopLedger *ledger;
  GtopNames pads;    /* the text that names a pad in a core latency record, to its GtopPort */
  GtopNames threads; /* a thread-id's digits, to its GtopRunner */
  GtopLogStats *stats;
  float loads[GTOP_LOG_MAX_CORES]; /* cpuusage has a line for each core */
  guint n_loads;
  guint64 line_time; /* unlike the ledger's, it may step back */
} GtopLogBook;

typedef struct {
  const char *name;
  const char *keys[GTOP_LOG_MAX_KEYS];
  /* A record is of this kind if it has all of one of these sets of keys, a bit per key. */
  guint needs[2];
  gboolean is_declaration; /* it measures nothing, and does not move time */
  void (*enter) (GtopLogBook *book, const GtopLogValues *values);
} GtopLogKind;

/* Ends with one that has no name. */
extern const GtopLogKind gtop_log_kinds[];

/* Enters the cores' loads that have been gathered. */
void gtop_log_book_settle (GtopLogBook *self);

static inline gboolean gtop_log_has (const GtopLogValues *values, guint key) {
  return (values->present >> key & 1) != 0;
}
