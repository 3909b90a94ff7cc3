/* Ticks as bytes, the same on every architecture. docs/recording.md gives the format. */
#pragma once

#include "record/tick.h"

#define GTOP_FORMAT_VERSION 1
#define GTOP_RECORDING_SUFFIX ".gsttop"

/* Every block starts with the magic, a version byte, and the payload's length and checksum as 32 bits
 * each. */
#define GTOP_BLOCK_MAGIC "\x89GTOP"
#define GTOP_BLOCK_MAGIC_BYTES 5
#define GTOP_BLOCK_HEADER_BYTES (GTOP_BLOCK_MAGIC_BYTES + 9)

/* What a block's payload is made of. A tick is the items between a BEGIN and an END. */
typedef enum {
  GTOP_ITEM_BEGIN = 1,
  GTOP_ITEM_ENTITY,
  GTOP_ITEM_SAMPLE,
  GTOP_ITEM_END,
  GTOP_ITEM_EPISODE,
} GtopItemType;

/* The length is 24 bits under a check byte, or a damaged one would have a reader wait for bytes that never
 * come. */
guint32 gtop_block_length_word (guint32 size);
guint32 gtop_block_checksum (guint8 version, const guint8 *payload, gsize size);

/* Appends @tick to @out as one or more blocks. */
void gtop_tick_encode (const GtopTick *tick, GByteArray *out);

/* Whether @bytes start with a block that begins a GTOP_TICK_TOTALS tick. Its checksum is not tested. */
gboolean gtop_block_begins_totals (const guint8 *bytes, gsize size, guint64 *time_ns);

typedef struct GtopDecoder GtopDecoder;

GtopDecoder *gtop_decoder_new (void);
void gtop_decoder_free (GtopDecoder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopDecoder, gtop_decoder_free)

/* From now on samples are lent to @func as they are read, and left out of their ticks, which is several times
 * quicker. A tick that turns out to be damaged may have lent some. Totals lend none. */
typedef void (*GtopSampleFunc) (const GtopTick *tick, const GtopSample *sample, gpointer data);
void gtop_decoder_skim (GtopDecoder *self, GtopSampleFunc func, gpointer data);

/* For skimming: from now on, samples that lack @field are left out. */
void gtop_decoder_keep_only (GtopDecoder *self, GtopField field);
/* Bytes may be cut anywhere. */
void gtop_decoder_feed (GtopDecoder *self, const guint8 *bytes, gsize size);
/* Damage is skipped, and counted in the next tick's @lost.
 * Returns: (transfer full) (nullable): NULL when more bytes are needed, or with @error for a newer format. */
GtopTick *gtop_decoder_next (GtopDecoder *self, GError **error);
/* The same for a recording, which can be entered anywhere: starts at the first checkpoint, passes over
 * any totals but those that it starts at, and holds it to the limits (census.h). */
GtopTick *gtop_decoder_next_in_run (GtopDecoder *self, GError **error);
/* The damage since the last tick, which will then not be counted in the next. */
guint64 gtop_decoder_take_lost (GtopDecoder *self);
