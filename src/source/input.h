/* The bytes of one file or pipe, a buffer at a time. Belongs to one thread. */
#pragma once

#include "record/base.h"

/* So many bytes after @end may be read, though they mean nothing: scanners load whole words. */
#define GTOP_INPUT_SLACK 64

typedef struct {
  char *path;       /* NULL for standard input */
  const char *name; /* for messages */
  int fd;
  gboolean is_file;   /* it can seek, and may grow after its end */
  gboolean has_ended; /* no more will be read */
  /* Read and not yet used. A reader moves @at, and leaves at most GTOP_MAX_RECORD_BYTES for the next fill. */
  const char *at, *end;
  char *buffer;
  guint64 offset;     /* of @end in the file */
  char last_read[64]; /* the bytes before @offset, by which a rewritten file is told */
  gsize n_last_read;
} GtopInput;

/* @path is NULL for standard input. Returns: (transfer full) (nullable) */
GtopInput *gtop_input_open (const char *path, GError **error);
void gtop_input_free (GtopInput *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopInput, gtop_input_free)

/* Reads more, waiting up to @patience_ms for a pipe, whose end sets @has_ended.
 * Returns the number of new bytes, or -1 with @error. */
gssize gtop_input_fill (GtopInput *self, int patience_ms, GError **error);
/* Of a file: drops what is buffered, and goes on from @offset. */
void gtop_input_seek (GtopInput *self, guint64 offset);
/* Whether the file has been cut or rewritten, or @path, which may be NULL, is now another one. */
gboolean gtop_input_is_replaced (const GtopInput *self, const char *path);
/* Of a file: µs since it was last written. */
gint64 gtop_input_age (const GtopInput *self);

static inline gsize gtop_input_size (const GtopInput *self) {
  return (gsize) (self->end - self->at);
}
