/* Where figures are written. */
#pragma once

#include "record/base.h"

typedef struct {
  int fd;             /* -1 where @path is replaced whole */
  char *path;         /* NULL for standard output */
  gboolean is_stream; /* @path is a file that is opened by the first write, and grows with each */
  char *elder;        /* nullable: where the file that was at @path waits until the stream has ended well */
  guint64 size;       /* of the stream's whole writes */
} GtopOutput;

/* Keeps standard output for gst-top alone: what plugins print there goes to standard error from now on. */
GtopOutput gtop_output_reserve_stdout (void);
/* The pipeline's data needs it after all; gst-top's own text then goes to standard error. */
void gtop_output_yield_stdout (GtopOutput *self);
/* Whether @path is NULL, or a name for standard output. */
gboolean gtop_output_is_stdout (const char *path);
/* Whether writing to @path, which may be NULL, would replace the file @input; that is a usage error. */
gboolean gtop_output_would_destroy (const char *path, const char *input, GError **error);
/* A file at @path is only checked now. With @is_stream it is written as the run goes, and otherwise replaced
 * by the one write. Either way, a write that fails leaves what was there. */
gboolean gtop_output_open (GtopOutput *self, const char *path, gboolean is_stream, GError **error);
/* Whether it is neither a terminal nor a pipe. */
gboolean gtop_output_is_file (const GtopOutput *self);
gboolean gtop_output_write (GtopOutput *self, const GString *text, GError **error);
/* Whether @error, which may be NULL, only says that a reader such as head has had enough. That is no failure.
 */
static inline gboolean gtop_output_is_unwanted (const GError *error) {
  return g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_PIPE);
}
void gtop_output_clear (GtopOutput *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GtopOutput, gtop_output_clear)

/* Call first. Keeps the numbers of closed standard streams from going to other files, and makes it an error
 * if what was printed, such as the help, could not be written. */
void gtop_guard_standard_streams (void);
