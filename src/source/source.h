/* What every kind of input offers the application. Each yields ticks into a feed, and then ends it. */
#pragma once

#include "source/feed.h"
#include "source/tuning.h"

typedef enum {
  GTOP_STOP_DRAIN, /* let a pipeline finish its files first, however long that takes */
  GTOP_STOP_NOW,
  GTOP_STOP_ABANDON, /* it is stuck: send the last tick and the end without it */
} GtopStop;

/* The first member of each input's own structure. Its functions are called on the main thread. */
typedef struct GtopSource GtopSource;
struct GtopSource {
  gboolean (*start) (GtopSource *self, GtopFeed *feed, GError **error);
  void (*stop) (GtopSource *self, GtopStop how);
  /* Only before it starts, or after an end that was not forced by GTOP_STOP_ABANDON. */
  void (*free) (GtopSource *self);
  /* Starts or stops sampling functions, after the start. NULL for an input that is only read. */
  void (*sample) (GtopSource *self, gboolean is_wanted);
  int exit_status;        /* set before the end, where a program that was run has one to pass on */
  int permille_read;      /* atomic: how far into a file it is; 0 for an input whose end is not known */
  gboolean writes_stdout; /* the watched pipeline's data goes there, so nothing else may */
  GtopTuning *tuning;     /* NULL for all but a pipeline that gst-top launched: others are only watched */
  gboolean has_dashboard; /* set before the start: the keyboard is not the input's */
};
