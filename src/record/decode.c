#include "record/codec.h"

#include "record/census.h"
#include "record/wire.h"

#define MAX_TICK_ITEMS (2 * GTOP_MAX_ENTITIES)
#define MAX_TICK_BYTES (128 * GTOP_MAX_RECORD_BYTES)
/* A false header costs a checksum of all that it claims. That work is paid off by the bytes that are passed,
 * and past this much of it no header is believed. */
#define MAX_WASTED_BYTES (4 * GTOP_MAX_RECORD_BYTES)
#define WASTE_PER_BYTE 16

struct GtopDecoder {
  GByteArray *input;
  guint consumed;
  GtopTick *partial; /* between its BEGIN and its END */
  guint partial_bytes, wasted_bytes;
  GtopCensus *census;
  GQueue ready;                 /* of GtopTick */
  guint64 lost, passed_over;    /* damaged; whole, but before any checkpoint */
  guint64 time_ns, duration_ns; /* of the run so far */
  guint64 wanted;               /* unless 0, samples without one of these fields are left out */
  gboolean in_damage, has_read, has_begun;
  GtopSampleFunc on_sample; /* nullable */
  gpointer data;
};

static void get_entity (Cursor *cursor, GtopTick *tick) {
  GtopEntity *entity = gtop_entity_new (&(GtopEntity){ 0 });
  while (has_more (cursor)) {
    guint64 key = get_number (cursor), value = get_number (cursor), position = key / 2;
    Cursor text = get_bytes (cursor, key % 2 ? value : 0);
    if (key % 2 == 0 && position < GTOP_ENTITY_NUMBERS)
      *gtop_entity_number (entity, position) = (guint32) value;
    else if (key % 2 && position < GTOP_ENTITY_TEXTS && !*gtop_entity_text (entity, position))
      *gtop_entity_text (entity, position) = g_utf8_make_valid ((const char *) text.at, text.end - text.at);
  }
  g_ptr_array_add (tick->entities, entity);
}

/* @bins has room for GTOP_BUCKETS, and is borrowed by the result. */
static GtopHistogram get_histogram (Cursor *cursor, GtopBin *bins) {
  GtopHistogram histogram = { .bins = bins };
  guint64 n_bins = get_number (cursor), next = 0;
  if (n_bins == 0)
    return histogram;
  histogram.sum = get_number (cursor);
  histogram.max = get_number (cursor);
  while (histogram.n_bins < n_bins && !cursor->failed) {
    guint64 packed = get_number (cursor), count = (packed >> 3) + 1;
    guint64 more = (packed & 7) == 7 ? get_number (cursor) : 0;
    next += (packed & 7) + MIN (more, GTOP_BUCKETS);
    if (next >= GTOP_BUCKETS) {
      cursor->failed = TRUE;
      break;
    }
    bins[histogram.n_bins++] = (GtopBin){ .bucket = next++, .count = count };
    histogram.count += count;
  }
  return histogram;
}

static void get_sample (const GtopDecoder *self, Cursor *cursor) {
  GtopBin bins[2][GTOP_BUCKETS];
  GtopSample sample = { .id = (guint32) get_number (cursor) };
  guint64 known = get_number (cursor), values[64];
  guint n = 0;
  for (guint64 left = known; left; left &= left - 1)
    values[n++] = get_number (cursor);
  sample.counters.known = known & ((G_GUINT64_CONSTANT (1) << GTOP_N_FIELDS) - 1); /* the rest are newer */
  sample.counters.many = values;
  if (has_more (cursor)) {
    sample.counters.proctime = get_histogram (cursor, bins[0]);
    sample.counters.latency = get_histogram (cursor, bins[1]);
  }
  if (!self->on_sample)
    gtop_counters_merge (gtop_tick_counters (self->partial, sample.id), &sample.counters);
  else if (!cursor->failed)
    self->on_sample (self->partial, &sample, self->data);
}

static gboolean is_wanted (const GtopDecoder *self, Cursor sample) {
  if (!self->wanted)
    return TRUE;
  get_number (&sample); /* the id */
  return (get_number (&sample) & self->wanted) != 0;
}

static void get_episode (Cursor *cursor, GtopTick *tick) {
  GtopEpisode episode = { 0 };
  for (guint64 i = 0, n = get_number (cursor); i < n && !cursor->failed; i++) {
    guint64 value = get_number (cursor);
    if (i < GTOP_EPISODE_NUMBERS)
      *gtop_episode_number (&episode, i) = value;
  }
  g_autofree char *sink_name = get_name (cursor), *element_name = get_name (cursor);
  Cursor bytes = get_bytes (cursor, get_number (cursor));
  g_autoptr (GBytes) timeline = has_more (&bytes) ? g_bytes_new (bytes.at, bytes.end - bytes.at) : NULL;
  episode.sink_name = *sink_name ? sink_name : NULL;
  episode.element_name = *element_name ? element_name : NULL;
  episode.timeline = timeline;
  gtop_episodes_add (tick->episodes, &episode);
}

/* One stretch of damage counts once, however many false starts it holds. */
static void note_damage (GtopDecoder *self) {
  g_clear_pointer (&self->partial, gtop_tick_free);
  self->lost += !self->in_damage;
  self->in_damage = TRUE;
}

static void begin_tick (GtopDecoder *self, Cursor *item) {
  if (self->partial)
    note_damage (self);
  self->in_damage = FALSE;
  self->partial = gtop_tick_new ();
  self->partial->time_ns = get_number (item);
  self->partial->duration_ns = get_number (item);
  self->partial->flags = (guint) get_number (item);
  self->partial->lost = get_number (item);
  self->partial_bytes = 0;
  item->failed |= MAX (self->partial->time_ns, self->partial->duration_ns) > GTOP_MAX_TIME_NS;
}

static void read_payload (GtopDecoder *self, Cursor payload) {
  while (has_more (&payload)) {
    guint64 head = get_number (&payload), type = head & 7;
    Cursor item = get_bytes (&payload, head >> 3);
    if (type == GTOP_ITEM_BEGIN)
      begin_tick (self, &item);
    else if (!self->partial)
      continue;
    else if (type == GTOP_ITEM_ENTITY)
      get_entity (&item, self->partial);
    else if (type == GTOP_ITEM_SAMPLE && is_wanted (self, item) &&
             !(self->on_sample && (self->partial->flags & GTOP_TICK_TOTALS)))
      get_sample (self, &item);
    else if (type == GTOP_ITEM_EPISODE)
      get_episode (&item, self->partial);

    self->partial_bytes += (guint) (head >> 3);
    if (item.failed || self->partial_bytes > MAX_TICK_BYTES ||
        self->partial->entities->len + self->partial->samples->len > MAX_TICK_ITEMS) {
      note_damage (self);
    } else if (type == GTOP_ITEM_END) {
      self->partial->lost += self->lost;
      self->lost = 0;
      g_queue_push_tail (&self->ready, g_steal_pointer (&self->partial));
    }
  }
}

static gboolean refuse_version (const guint8 *header, GError **error) {
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT,
               "its format is version %u, and this gst-top reads up to version %u; use a newer gst-top",
               header[GTOP_BLOCK_MAGIC_BYTES], GTOP_FORMAT_VERSION);
  return FALSE;
}

static void consume (GtopDecoder *self, guint size) {
  self->consumed += size;
  self->wasted_bytes -= MIN (self->wasted_bytes, WASTE_PER_BYTE * size);
}

/* Returns FALSE when it can go no further. */
static gboolean read_block (GtopDecoder *self, GError **error) {
  gsize available = self->input->len - self->consumed;
  if (available < GTOP_BLOCK_HEADER_BYTES)
    return FALSE;
  const guint8 *header = self->input->data + self->consumed, *payload = header + GTOP_BLOCK_HEADER_BYTES;
  /* A newer format may frame its blocks in another way. Further on, such a byte is more likely damage. */
  if (!self->has_read && memcmp (header, GTOP_BLOCK_MAGIC, GTOP_BLOCK_MAGIC_BYTES) == 0 &&
      header[GTOP_BLOCK_MAGIC_BYTES] > GTOP_FORMAT_VERSION)
    return refuse_version (header, error);
  self->has_read = TRUE;
  guint32 words[2];
  memcpy (words, header + GTOP_BLOCK_MAGIC_BYTES + 1, sizeof words);
  guint32 size = GUINT32_FROM_LE (words[0]) & 0xffffff;
  gboolean framed = memcmp (header, GTOP_BLOCK_MAGIC, GTOP_BLOCK_MAGIC_BYTES) == 0 &&
                    GUINT32_FROM_LE (words[0]) == gtop_block_length_word (size) &&
                    size <= GTOP_MAX_RECORD_BYTES && self->wasted_bytes <= MAX_WASTED_BYTES;
  if (framed && available < GTOP_BLOCK_HEADER_BYTES + size)
    return FALSE;
  if (!framed ||
      gtop_block_checksum (header[GTOP_BLOCK_MAGIC_BYTES], payload, size) != GUINT32_FROM_LE (words[1])) {
    note_damage (self);
    self->wasted_bytes += framed ? size : 0;
    consume (self, 1);
    return TRUE;
  }
  if (header[GTOP_BLOCK_MAGIC_BYTES] > GTOP_FORMAT_VERSION)
    return refuse_version (header, error);
  read_payload (self, (Cursor){ payload, payload + size, FALSE });
  consume (self, GTOP_BLOCK_HEADER_BYTES + size);
  return TRUE;
}

GtopDecoder *gtop_decoder_new (void) {
  GtopDecoder *self = g_new0 (GtopDecoder, 1);
  self->input = g_byte_array_new ();
  self->census = gtop_census_new ();
  return self;
}

void gtop_decoder_free (GtopDecoder *self) {
  g_byte_array_unref (self->input);
  gtop_census_free (self->census);
  g_clear_pointer (&self->partial, gtop_tick_free);
  g_list_free_full (self->ready.head, gtop_tick_free);
  g_free (self);
}

void gtop_decoder_skim (GtopDecoder *self, GtopSampleFunc func, gpointer data) {
  self->on_sample = func;
  self->data = data;
}

void gtop_decoder_keep_only (GtopDecoder *self, GtopField field) {
  self->wanted = G_GUINT64_CONSTANT (1) << field;
}

void gtop_decoder_feed (GtopDecoder *self, const guint8 *bytes, gsize size) {
  if (size == 0)
    return;
  if (self->consumed > 0)
    g_byte_array_remove_range (self->input, 0, self->consumed);
  self->consumed = 0;
  g_byte_array_append (self->input, bytes, size);
}

GtopTick *gtop_decoder_next (GtopDecoder *self, GError **error) {
  while (g_queue_is_empty (&self->ready) && read_block (self, error))
    ;
  return g_queue_pop_head (&self->ready);
}

static void enter_in_run (GtopDecoder *self, GtopTick *tick) {
  if (tick->time_ns < self->time_ns) /* one run was killed, and another follows it */
    tick->flags |= GTOP_TICK_RESTART;
  tick->duration_ns = MIN (tick->duration_ns, GTOP_MAX_TIME_NS - self->duration_ns);
  self->duration_ns += tick->duration_ns;
  self->time_ns = tick->time_ns;
  gtop_census_check (self->census, tick);
}

GtopTick *gtop_decoder_next_in_run (GtopDecoder *self, GError **error) {
  for (GtopTick *tick; (tick = gtop_decoder_next (self, error)); gtop_tick_free (tick)) {
    gboolean is_totals = (tick->flags & GTOP_TICK_TOTALS) != 0;
    if (self->has_begun ? !is_totals : (tick->flags & GTOP_TICK_CHECKPOINT) != 0) {
      self->has_begun = TRUE;
      tick->lost += self->passed_over;
      self->passed_over = 0;
      enter_in_run (self, tick);
      return tick;
    }
    if (!is_totals)
      self->passed_over += tick->lost + 1;
  }
  return NULL;
}

guint64 gtop_decoder_take_lost (GtopDecoder *self) {
  guint64 lost = self->lost;
  self->lost = 0;
  return lost;
}

gboolean gtop_block_begins_totals (const guint8 *bytes, gsize size, guint64 *time_ns) {
  Cursor cursor = { bytes, bytes + size, FALSE };
  get_bytes (&cursor, GTOP_BLOCK_HEADER_BYTES);
  gboolean begins = (get_number (&cursor) & 7) == GTOP_ITEM_BEGIN;
  *time_ns = get_number (&cursor);
  get_number (&cursor); /* the duration */
  return (get_number (&cursor) & GTOP_TICK_TOTALS) && begins && !cursor.failed;
}
