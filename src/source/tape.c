#include "source/tape.h"

#include "record/recorder.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_BYTES 65536
#define PEEK_BYTES 64 /* a block's header and the item that begins a tick */
#define MAX_TRIES 8   /* of totals that turn out to be damaged: each may cost a reading of all that follows */

struct GtopTape {
  int fd;
  GtopTapeMark first;
  /* Of a ring. It is a file in memory, whose oldest part is given back as it grows. */
  GtopRecorder *recorder;
  guint64 capacity, size;
  GArray *marks; /* of GtopTapeMark, after @first */
};

struct GtopTapeReader {
  const GtopTape *tape;
  GtopDecoder *decoder;
  guint64 offset;
};

GtopTape *gtop_tape_open (int fd) {
  GtopTape *self = g_new (GtopTape, 1);
  *self = (GtopTape){ .fd = fd, .marks = g_array_new (FALSE, FALSE, sizeof (GtopTapeMark)) };
  return self;
}

GtopTape *gtop_tape_new (guint64 capacity) {
  int fd = memfd_create ("gst-top-history", MFD_CLOEXEC);
  if (fd < 0)
    return NULL;
  GtopTape *self = gtop_tape_open (fd);
  self->recorder = gtop_recorder_new ();
  self->capacity = capacity;
  return self;
}

void gtop_tape_free (GtopTape *self) {
  close (self->fd);
  g_clear_pointer (&self->recorder, gtop_recorder_free);
  g_array_unref (self->marks);
  g_free (self);
}

void gtop_tape_append (GtopTape *self, const GtopTick *tick) {
  if (!self->recorder)
    return;
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  guint totals_at = gtop_recorder_add (self->recorder, tick, bytes);
  if (pwrite (self->fd, bytes->data, bytes->len, (off_t) self->size) != (ssize_t) bytes->len)
    return; /* the next write takes its place */
  if (totals_at)
    g_array_append_vals (self->marks, &(GtopTapeMark){ self->size + totals_at, tick->time_ns }, 1);
  self->size += bytes->len;
  if (self->size - self->first.offset > self->capacity && self->marks->len > 0) {
    self->first = g_array_index (self->marks, GtopTapeMark, 0);
    g_array_remove_index (self->marks, 0);
    fallocate (self->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, (off_t) self->first.offset);
  }
}

/* Finds the first totals that begin from @offset and before @limit. */
static gboolean scan (const GtopTape *self, guint64 offset, guint64 limit, GtopTapeMark *mark) {
  g_autofree guint8 *chunk = g_malloc (CHUNK_BYTES + PEEK_BYTES);
  for (; offset < limit; offset += CHUNK_BYTES) {
    ssize_t got = pread (self->fd, chunk, CHUNK_BYTES + PEEK_BYTES, (off_t) offset);
    const guint8 *end = chunk + MAX (got, 0);
    for (const guint8 *at = chunk; (at = memmem (at, end - at, GTOP_BLOCK_MAGIC, GTOP_BLOCK_MAGIC_BYTES));
         at++) {
      mark->offset = offset + (guint64) (at - chunk);
      if (gtop_block_begins_totals (at, end - at, &mark->time_ns))
        return mark->offset < limit;
    }
  }
  return FALSE;
}

static GtopTapeMark bisect (const GtopTape *self, guint64 time_ns) {
  struct stat info;
  GtopTapeMark best = self->first, found;
  guint64 low = best.offset, high = fstat (self->fd, &info) == 0 ? (guint64) info.st_size : 0;
  while (low < high) {
    guint64 middle = low + (high - low) / 2;
    if (scan (self, middle, high, &found) && found.time_ns <= time_ns) {
      best = found;
      low = found.offset + 1;
    } else {
      high = middle;
    }
  }
  return best;
}

GtopTapeMark gtop_tape_find (const GtopTape *self, guint64 time_ns) {
  for (guint tries = 0; tries < MAX_TRIES; tries++) {
    GtopTapeMark mark = bisect (self, time_ns);
    if (mark.offset == self->first.offset || mark.time_ns == 0)
      break;
    /* Totals that are damaged, or still being written, are no place to start. */
    g_autoptr (GtopTapeReader) reader = gtop_tape_read (self, mark);
    g_autoptr (GtopTick) tick = gtop_tape_next (reader);
    if (tick && (tick->flags & GTOP_TICK_TOTALS) && tick->time_ns == mark.time_ns)
      return mark;
    time_ns = mark.time_ns - 1;
  }
  return self->first;
}

GtopTapeReader *gtop_tape_read (const GtopTape *tape, GtopTapeMark mark) {
  GtopTapeReader *self = g_new (GtopTapeReader, 1);
  *self = (GtopTapeReader){ .tape = tape, .decoder = gtop_decoder_new (), .offset = mark.offset };
  return self;
}

void gtop_tape_skim (GtopTapeReader *self, GtopSampleFunc func, gpointer data) {
  gtop_decoder_skim (self->decoder, func, data);
}

void gtop_tape_keep_only (GtopTapeReader *self, GtopField field) {
  gtop_decoder_keep_only (self->decoder, field);
}

GtopTick *gtop_tape_next (GtopTapeReader *self) {
  guint8 chunk[CHUNK_BYTES / 4];
  for (;;) {
    g_autoptr (GError) error = NULL;
    GtopTick *tick = gtop_decoder_next_in_run (self->decoder, &error);
    if (tick || error)
      return tick;
    ssize_t got = pread (self->tape->fd, chunk, sizeof chunk, (off_t) self->offset);
    if (got <= 0)
      return NULL;
    gtop_decoder_feed (self->decoder, chunk, got);
    self->offset += got;
  }
}

void gtop_tape_reader_free (GtopTapeReader *self) {
  gtop_decoder_free (self->decoder);
  g_free (self);
}
