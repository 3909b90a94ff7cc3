/* Which element limits a pipeline, why, and what to change. A pure function of the model. */
#pragma once

#include "model/flow.h"

/* From the least to the most pressing. */
typedef enum {
  GTOP_VERDICT_UNKNOWN,
  GTOP_VERDICT_PACED,
  GTOP_VERDICT_BUSY,
  GTOP_VERDICT_WAIT,
  GTOP_VERDICT_CPU,
  GTOP_VERDICT_CONTENTION,
  GTOP_VERDICT_STALLED,
} GtopVerdictKind;

typedef struct {
  const char *action;     /* "add-queue", "set-property", "speed-up", "free-cores", or one of idle.c */
  const char *idle_cause; /* nullable: which reason for an idle device it answers */
  char *element;
  char *settings;        /* for "set-property": NAME=VALUE, one or more */
  double predicted_rate; /* at the verdict's sink; NAN where it cannot be predicted */
  char *text;
  char *pipeline; /* nullable: the typed pipeline with the change made */
} GtopAdvice;

#define GTOP_NOTES_IN_TEXT 2 /* a verdict's first notes also end its text */

/* Of one connected graph. Holds no pointer into the model. */
typedef struct {
  GtopVerdictKind kind;
  guint32 element_id, rival_id; /* the element to blame, and one that is nearly as slow; 0 for none */
  char *element, *sink;         /* nullable labels */
  GtopCounts counts;            /* what @sink receives */
  double ceiling;               /* buffers a second at @sink; NAN where unknown */
  char *text;
  GPtrArray *advice; /* of GtopAdvice, best first */
  GPtrArray *notes;  /* of sentences on what else deserves a look */
} GtopVerdict;

/* Judges the window, or the @whole_run. @previous, if given, is the last result: it settles near ties.
 * Returns: (transfer full): at least one GtopVerdict, the worst first. */
GPtrArray *gtop_diagnose (const GtopModel *model, gboolean whole_run, const GPtrArray *previous);
/* The same, and quicker, for whoever has the @figures of that window or run, with nothing left out. */
GPtrArray *gtop_diagnose_figures (const GtopFigures *figures, const GPtrArray *previous);
/* Whether one of @verdicts names the element. */
gboolean gtop_verdicts_blame (const GPtrArray *verdicts, guint32 element_id);

typedef struct {
  const GtopVerdict *verdict; /* nullable: the worst that has the element as its culprit */
  gboolean is_named;          /* as by gtop_verdicts_blame */
} GtopBlame;

/* For going through all of @figures' elements. Returns: (transfer full): one for each, by its index. */
GtopBlame *gtop_verdicts_by_element (const GPtrArray *verdicts, const GtopFigures *figures);
/* Returns: (transfer container): those whose kind, element and sink are in none of @before, which may be
 * NULL. */
GPtrArray *gtop_verdicts_news (const GPtrArray *verdicts, const GPtrArray *before);
/* Returns: (nullable): the first advice that says why a device idles. */
const GtopAdvice *gtop_verdict_idle_advice (const GtopVerdict *self);
const char *gtop_verdict_kind_name (GtopVerdictKind kind);
