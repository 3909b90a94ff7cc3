/* Where figures and messages are written. */
#pragma once

#include "record/base.h"

typedef struct {
  int fd;     /* -1 where @path is replaced whole */
  char *path; /* NULL for standard output */
} GtopOutput;

/* Keeps standard output for gst-top alone: what plugins print there goes to standard error from now on. */
GtopOutput gtop_output_reserve_stdout (void);
/* The pipeline's data needs it after all; gst-top's own text then goes to standard error. */
void gtop_output_yield_stdout (GtopOutput *self);
/* Whether @path is NULL, or a name for standard output. */
gboolean gtop_output_is_stdout (const char *path);
/* With @is_stream, @path is emptied now and written as the run goes. Otherwise it is only checked now, and
 * replaced by the one write, so that a failure leaves what was there. */
gboolean gtop_output_open (GtopOutput *self, const char *path, gboolean is_stream, GError **error);
gboolean gtop_output_write (GtopOutput *self, const GString *text, GError **error);
void gtop_output_clear (GtopOutput *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GtopOutput, gtop_output_clear)

/* Prints "gst-top: @text" on standard error, with no secret, and nothing that a terminal would act on. */
void gtop_complain (const char *text);
