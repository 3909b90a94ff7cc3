/* What path.c needs of each format that it reads. All of it runs on the input's thread. */
#pragma once

#include "record/tick.h"
#include "source/input.h"

typedef struct {
  guint64 interval_ns;   /* between ticks, where the format has none of its own */
  gboolean follows;      /* the end of a file is not the end of the input */
  gboolean keeps_events; /* the last of them are wanted one by one, for a timeline */
  gboolean is_summary;   /* only the whole run will be shown, so ticks may lengthen as it goes on */
  guint64 latest_ns;     /* unless 0, only the totals and this much at the end are wanted */
} GtopReadOptions;

/* The first member of each reader's own structure. */
typedef struct GtopReader GtopReader;
struct GtopReader {
  /* Uses the input's bytes until a tick is complete.
   * Returns: (transfer full) (nullable): NULL when more bytes are needed, or with @error. */
  GtopTick *(*next) (GtopReader *self, GError **error);
  /* Optional; called when the input pauses or ends. Returns: (transfer full) (nullable): the tick so far. */
  GtopTick *(*flush) (GtopReader *self);
  /* Returns: (transfer full): why there has been no tick, worded to follow the input's name. */
  char *(*explain) (GtopReader *self);
  void (*free) (GtopReader *self);
};

typedef struct {
  /* Optional. Returns: (transfer full) (nullable): the file to read in @folder, which need not exist yet. */
  char *(*find) (const char *folder);
  /* Judges by the bytes at hand: at least GTOP_SNIFF_BYTES, unless the input is shorter. */
  gboolean (*recognises) (const GtopInput *input);
  /* Both arguments outlive the reader. */
  GtopReader *(*open) (GtopInput *input, const GtopReadOptions *options);
} GtopReaderKind;

#define GTOP_SNIFF_BYTES 8
