/* Puts a finding into one sentence. */
#pragma once

#include "diagnose/load.h"
#include "diagnose/slack.h"

/* What holds a graph back or, for a paced one, what would first. */
typedef struct {
  const GtopLoads *loads;
  const GtopLoad *load;
  GtopVerdictKind kind;
  const GtopElement *element;
  const GPtrArray *suspects; /* of GtopElement: those whose work on a device @element's time may be */
  const GtopElement *rival;  /* nullable: on another thread, and nearly as slow */
  const GtopPad *sink;
  const GtopSlack *slack; /* NULL for a paced graph, as are @suspects */
  double rate;            /* at @sink */
  double no_core;         /* the part of the stage's busy time spent waiting for one */
} GtopLimit;

/* Returns: (nullable): the element to blame, if that can be told. */
const GtopElement *gtop_limit_culprit (const GtopLimit *limit);
/* "a, b or c" */
void gtop_append_suspects (GString *text, const GtopLimit *limit);
/* A rate at the sink in words. After a muxer or a payloader it is given in the frames that went into that. */
GtopText gtop_limit_rate (const GtopLimit *limit, double at_sink);
/* Whether most of @element's time is the application's. */
gboolean gtop_is_application_time (const GtopElement *element);
/* Whether it is an appsink that mostly has no room: the application takes from it on a thread of its own. */
gboolean gtop_sink_is_full (const GtopElement *element);
/* Returns: (transfer full) */
char *gtop_explain_limit (const GtopLimit *limit, double ceiling);
/* @gain is the headroom, or with an @opaque asynchronous element the least it can be. Returns: (transfer
 * full) */
char *gtop_explain_pace (const GtopLimit *limit, const GtopElement *pacer, const GtopElement *opaque,
                         double gain);
