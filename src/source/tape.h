/* A recording that can be read from any time: a file, or a ring in memory of the latest ticks of any
 * input. */
#pragma once

#include "record/codec.h"

typedef struct GtopTape GtopTape;

/* Takes @fd, a file that may still be growing. */
GtopTape *gtop_tape_open (int fd);
/* Keeps about @capacity bytes of what it is given. Returns: (nullable): NULL where the kernel has no such
 * memory. */
GtopTape *gtop_tape_new (guint64 capacity);
void gtop_tape_free (GtopTape *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopTape, gtop_tape_free)

/* Does nothing to a file, which its own writer extends. */
void gtop_tape_append (GtopTape *self, const GtopTick *tick);

typedef struct {
  guint64 offset;
  guint64 time_ns; /* 0 at the start of the run */
} GtopTapeMark;

/* The latest place at or before @time_ns that reading can start from; failing that, the earliest that is
 * kept. */
GtopTapeMark gtop_tape_find (const GtopTape *self, guint64 time_ns);

/* Reads from a mark: first the totals up to it, unless it is the start, and then each tick. */
typedef struct GtopTapeReader GtopTapeReader;

GtopTapeReader *gtop_tape_read (const GtopTape *tape, GtopTapeMark mark);
/* As gtop_decoder_skim. */
void gtop_tape_skim (GtopTapeReader *self, GtopSampleFunc func, gpointer data);
/* For skimming: from now on, samples that lack @field are left out. */
void gtop_tape_keep_only (GtopTapeReader *self, GtopField field);
/* Returns: (transfer full) (nullable): NULL at the present end. */
GtopTick *gtop_tape_next (GtopTapeReader *self);
void gtop_tape_reader_free (GtopTapeReader *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopTapeReader, gtop_tape_reader_free)
