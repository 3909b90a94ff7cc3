#include "record/tracks.h"

#include "record/mask.h"
#include "record/wire.h"

#define MAX_BYTES (GTOP_MAX_RECORD_BYTES / 2)
#define MAX_NS (G_GINT64_CONSTANT (1) << 58) /* so that sums of damaged times cannot overflow */

/* Each entry starts with one of these; a slice with FIRST_SLICE + 8 * its kind + its state. */
enum {
  NAME,
  TRACK,
  FIRST_SLICE = 8
};

struct GtopTracksWriter {
  GByteArray *out;
  GHashTable *numbers; /* a name's address to its number, from 1 */
  gint64 end;          /* of the last slice */
};

GtopTracksWriter *gtop_tracks_begin (void) {
  GtopTracksWriter *self = g_new (GtopTracksWriter, 1);
  *self = (GtopTracksWriter){ .out = g_byte_array_new (), .numbers = g_hash_table_new (NULL, NULL) };
  return self;
}

static void put_name (GtopTracksWriter *self, guint entry, const char *name) {
  g_autofree char *masked = gtop_mask_secrets (name), *cut = g_strndup (masked, GTOP_MAX_NAME_BYTES);
  put_number (self->out, entry);
  put_text (self->out, cut);
}

void gtop_tracks_open (GtopTracksWriter *self, const char *name, guint32 tid) {
  if (self->out->len > MAX_BYTES)
    return;
  put_name (self, TRACK, name);
  put_number (self->out, tid);
}

static gint64 end_of (const GtopSlice *slice) {
  return slice->start + (slice->kind == GTOP_SLICE_LEVEL ? 0 : (gint64) slice->length);
}

void gtop_tracks_add (GtopTracksWriter *self, const GtopSlice *slice) {
  if (self->out->len > MAX_BYTES)
    return;
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, slice->name));
  if (!number) {
    number = g_hash_table_size (self->numbers) + 1;
    g_hash_table_insert (self->numbers, (gpointer) slice->name, GUINT_TO_POINTER (number));
    put_name (self, NAME, slice->name);
  }
  gint64 step = slice->start - self->end;
  guint64 numbers[] = { FIRST_SLICE + 8U * slice->kind + slice->state,
                        number - 1,
                        step < 0 ? 2 * (guint64) -step - 1 : 2 * (guint64) step,
                        slice->length,
                        slice->depth,
                        slice->off_pct + 128U * slice->runnable_pct };
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    put_number (self->out, numbers[i]);
  self->end = end_of (slice);
}

GBytes *gtop_tracks_finish (GtopTracksWriter *self) {
  GBytes *bytes = g_bytes_new (self->out->data, self->out->len);
  g_byte_array_unref (self->out);
  g_hash_table_unref (self->numbers);
  g_free (self);
  return bytes;
}

static void track_free (gpointer data) {
  GtopSliceTrack *track = data;
  g_free ((char *) track->name);
  g_array_unref (track->slices);
  g_free (track);
}

static void get_track (GtopTracks *self, Cursor *cursor) {
  GtopSliceTrack *track = g_new (GtopSliceTrack, 1);
  track->name = get_name (cursor);
  track->tid = (guint32) get_number (cursor);
  track->slices = g_array_new (FALSE, FALSE, sizeof (GtopSlice));
  g_ptr_array_add (self->list, track);
}

static void get_slice (GtopTracks *self, Cursor *cursor, guint64 head, gint64 *end) {
  guint64 name = get_number (cursor), step = get_number (cursor), length = get_number (cursor);
  guint64 depth = get_number (cursor), shares = get_number (cursor), off = MIN (shares % 128, 100);
  cursor->failed |= name >= self->names->len || self->list->len == 0 || step > (guint64) MAX_NS ||
                    length > (guint64) MAX_NS || ABS (*end) > MAX_NS || head % 8 >= GTOP_N_STATES;
  if (cursor->failed)
    return;
  GtopSlice slice = { .start = *end + (step % 2 ? -(gint64) (step / 2 + 1) : (gint64) (step / 2)),
                      .length = length,
                      .name = self->names->pdata[name],
                      .kind = MIN (head / 8, GTOP_N_SLICE_KINDS),
                      .state = head % 8,
                      .off_pct = off,
                      .runnable_pct = MIN (shares / 128, off),
                      .depth = (guint32) depth };
  *end = end_of (&slice);
  self->start = MIN (self->start, slice.start);
  self->end = MAX (self->end, *end);
  if (slice.kind < GTOP_N_SLICE_KINDS)
    g_array_append_val (((GtopSliceTrack *) self->list->pdata[self->list->len - 1])->slices, slice);
}

GtopTracks *gtop_tracks_read (GBytes *bytes) {
  GtopTracks *self = g_new (GtopTracks, 1);
  *self = (GtopTracks){ .list = g_ptr_array_new_with_free_func (track_free),
                        .names = g_ptr_array_new_with_free_func (g_free) };
  gsize size = 0;
  const guint8 *data = bytes ? g_bytes_get_data (bytes, &size) : NULL;
  gint64 end = 0;
  for (Cursor cursor = { data, data ? data + size : NULL, FALSE }; has_more (&cursor);) {
    guint64 entry = get_number (&cursor);
    if (entry == NAME)
      g_ptr_array_add (self->names, get_name (&cursor));
    else if (entry == TRACK)
      get_track (self, &cursor);
    else if (entry >= FIRST_SLICE)
      get_slice (self, &cursor, entry - FIRST_SLICE, &end);
    else
      break;
  }
  return self;
}

void gtop_tracks_free (GtopTracks *self) {
  g_ptr_array_unref (self->list);
  g_ptr_array_unref (self->names);
  g_free (self);
}

GtopField gtop_slice_state (const GtopSlice *slice) {
  int on = 100 - slice->off_pct, asleep = slice->off_pct - slice->runnable_pct;
  if (on >= MAX (asleep, slice->runnable_pct))
    return GTOP_CPU;
  return asleep >= slice->runnable_pct ? slice->state : GTOP_RUNNABLE;
}
