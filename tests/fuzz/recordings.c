/* Recordings, from their framing to all that is made of them. */
#include "app/rewind.h"
#include "diagnose/vigil.h"
#include "model/timeline.h"
#include "source/recording.h"
#include "support/reading.h"
#include "targets.h"

#include <fcntl.h>
#include <string.h>

#define MAX_TICKS 64

/* Without this, nearly every change would end at the checksum. A block reaches to the next magic. */
static GString *seal (const char *bytes, gsize size) {
  GString *out = g_string_new_len (bytes, (gssize) size);
  char *end = out->str + size, *at = memmem (out->str, size, GTOP_BLOCK_MAGIC, GTOP_BLOCK_MAGIC_BYTES);
  while (at && end - at >= GTOP_BLOCK_HEADER_BYTES) {
    char *payload = at + GTOP_BLOCK_HEADER_BYTES;
    char *next = memmem (payload, end - payload, GTOP_BLOCK_MAGIC, GTOP_BLOCK_MAGIC_BYTES);
    guint32 length = (guint32) ((next ? next : end) - payload);
    guint32 words[] = { GUINT32_TO_LE (gtop_block_length_word (length)),
                        GUINT32_TO_LE (
                            gtop_block_checksum (at[GTOP_BLOCK_MAGIC_BYTES], (guint8 *) payload, length)) };
    memcpy (payload - sizeof words, words, sizeof words);
    at = next;
  }
  return out;
}

static GPtrArray *read_ticks (const GString *bytes, gsize step) {
  static const GtopReadOptions options = { .interval_ns = GTOP_SECOND };
  return read_in_steps ("fuzzed" GTOP_RECORDING_SUFFIX, bytes->str, bytes->len, step, &options, MAX_TICKS,
                        NULL);
}

GPtrArray *fuzz_decode (const char *bytes, gsize size) {
  g_autoptr (GString) sealed = seal (bytes, size);
  return read_ticks (sealed, size);
}

/* Whatever could be read can be recorded, and is then read with no loss. */
static void record_again (const GPtrArray *ticks) {
  GTOP_EACH (GtopTick, tick, ticks) {
    g_autoptr (GByteArray) bytes = g_byte_array_new ();
    g_autoptr (GtopDecoder) decoder = gtop_decoder_new ();
    gtop_tick_encode (tick, bytes);
    gtop_decoder_feed (decoder, bytes->data, bytes->len);
    g_autoptr (GtopTick) again = gtop_decoder_next (decoder, NULL);
    g_assert_nonnull (again);
    g_assert_cmpuint (again->entities->len, ==, tick->entities->len);
    g_assert_cmpuint (again->samples->len, ==, tick->samples->len);
  }
}

static void on_arrival (GtopModel *model, GtopHistory *history, const char *remark, gpointer shown) {
  g_assert_true (!model != !remark);
  if (!model)
    return;
  gtop_model_free (*(GtopModel **) shown);
  *(GtopModel **) shown = model;
  gtop_history_free (history);
}

/* With no @path, through the ring in memory. */
static void seek_about (const char *path, GPtrArray *ticks) {
  g_autoptr (GtopModel) shown = gtop_model_new (2 * GTOP_SECOND);
  GtopRewind *rewind = gtop_rewind_new (path, on_arrival, &shown);
  for (GtopTick *tick; (tick = take_first_tick (ticks)); gtop_model_apply (shown, tick))
    gtop_rewind_add (rewind, tick);
  for (int direction = -1; direction <= 1; direction += 2)
    for (GtopSeek how = 0; how <= GTOP_SEEK_VERDICT; how++) {
      gtop_rewind_seek (rewind, shown, how, direction);
      while (g_main_context_iteration (NULL, FALSE))
        continue;
    }
  gtop_rewind_free (rewind);
}

/* As for plots, and as in the search for a stall. */
static void skim (const char *path) {
  g_autoptr (GtopTape) tape = gtop_tape_open (open (path, O_RDONLY | O_CLOEXEC));
  g_autoptr (GtopTapeReader) plotted = gtop_tape_read (tape, (GtopTapeMark){ 0 }),
                             outlined = gtop_tape_read (tape, gtop_tape_find (tape, 3 * GTOP_SECOND));
  g_autoptr (GtopTimeline) timeline = gtop_timeline_new ();
  g_autoptr (GtopModel) outline = gtop_model_new (GTOP_RECENT_NS);
  gtop_tape_skim (plotted, gtop_timeline_note, timeline);
  for (GtopTick *tick; (tick = gtop_tape_next (plotted)); gtop_tick_free (tick))
    gtop_timeline_add (timeline, tick);
  gtop_tape_keep_only (outlined, GTOP_IDLE);
  for (GtopTick *tick; (tick = gtop_tape_next (outlined)); gtop_vigil_suspects (outline))
    gtop_model_apply (outline, tick);
}

void fuzz_blocks (const char *bytes, gsize size) {
  g_autoptr (GString) file = size % 4 ? seal (bytes, size) : g_string_new_len (bytes, (gssize) size);
  g_autoptr (GPtrArray) ticks = read_ticks (file, 8 + size % 251);
  record_again (ticks);
  const char *path = fuzz_file ("recording", file->str, file->len);
  seek_about (size % 3 ? path : NULL, ticks);
  skim (path);
}

void fuzz_reports (const char *bytes, gsize size) {
  g_autoptr (GPtrArray) ticks = fuzz_decode (bytes, size);
  fuzz_report_on (ticks, TRUE);
}

void fuzz_dashboard (const char *bytes, gsize size) {
  g_autoptr (GPtrArray) ticks = fuzz_decode (bytes, size);
  fuzz_draw (ticks);
}
