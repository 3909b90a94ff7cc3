/* What a viewer and a tracer in another process say to each other, apart from the ticks. The viewer sends a
 * request as one line, the tracer answers with one byte, and after a welcome its ticks follow. */
#pragma once

#include "record/base.h"

/* Set by `gst-top -- COMMAND`, to its process id, a space and its request. The tracer then calls the
 * viewer. */
#define GTOP_VIEWER_VARIABLE "GST_TOP_VIEWER"
/* The name of the tracer's own thread, by which a traced process is known without disturbing it. */
#define GTOP_COLLECTOR_THREAD "gst-top-tick"

#define GTOP_MAX_VIEWERS 16
#define GTOP_MAX_REQUEST_BYTES 80
/* Later requests are a byte each: for an extra tick now, and to start and stop sampling functions. */
#define GTOP_ASK_FLUSH 'f'
#define GTOP_ASK_SAMPLES 's'
#define GTOP_ASK_NO_SAMPLES 'n'
/* The byte with which a viewer tells a tracer that has called it that it is let in. */
#define GTOP_ADMITTED 'a'

typedef enum {
  GTOP_ANSWER_WELCOME = 'y',
  GTOP_ANSWER_WRONG_USER = 'u',
  GTOP_ANSWER_WRONG_VERSION = 'v',
  GTOP_ANSWER_FULL = 'f',
  GTOP_ANSWER_NO_HOOKS = 'h',
} GtopAnswer;

/* Ticks are to end at whole intervals after the origin, so that those of several processes line up. */
typedef struct {
  guint64 interval_ns;
  guint64 origin_ns; /* on CLOCK_MONOTONIC; ticks give their time from here */
} GtopRequest;

/* Returns: (transfer full): the line, without its newline. */
char *gtop_request_format (const GtopRequest *self);
gboolean gtop_request_parse (GtopRequest *self, const char *line);
/* The first end of a tick that is later than @after_ns. */
guint64 gtop_request_next_due (const GtopRequest *self, guint64 after_ns);
