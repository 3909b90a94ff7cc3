#include "record/codec.h"
#include "record/mask.h"

#include "record/wire.h"

#define BLOCK_TARGET_BYTES 65536

typedef struct {
  GByteArray *out, *item;
  guint block_start;
} Encoder;

guint32 gtop_block_checksum (guint8 version, const guint8 *payload, gsize size) {
  guint32 hash = (2166136261U ^ version) * 16777619U; /* FNV-1a */
  for (gsize i = 0; i < size; i++)
    hash = (hash ^ payload[i]) * 16777619U;
  return hash;
}

guint32 gtop_block_length_word (guint32 size) {
  return size | ((size ^ size >> 8 ^ size >> 16 ^ 0xff) & 0xff) << 24;
}

static void open_block (Encoder *self) {
  static const guint8 header[GTOP_BLOCK_HEADER_BYTES] = GTOP_BLOCK_MAGIC;
  self->block_start = self->out->len;
  g_byte_array_append (self->out, header, sizeof header);
}

static void close_block (Encoder *self) {
  guint8 *header = self->out->data + self->block_start;
  guint32 size = self->out->len - self->block_start - GTOP_BLOCK_HEADER_BYTES;
  guint32 words[] = { GUINT32_TO_LE (gtop_block_length_word (size)),
                      GUINT32_TO_LE (gtop_block_checksum (GTOP_FORMAT_VERSION,
                                                          header + GTOP_BLOCK_HEADER_BYTES, size)) };
  header[GTOP_BLOCK_MAGIC_BYTES] = GTOP_FORMAT_VERSION;
  memcpy (header + GTOP_BLOCK_MAGIC_BYTES + 1, words, sizeof words);
}

static void finish_item (Encoder *self, GtopItemType type) {
  if (self->out->len - self->block_start > BLOCK_TARGET_BYTES) {
    close_block (self);
    open_block (self);
  }
  put_number (self->out, (guint64) self->item->len << 3 | type);
  g_byte_array_append (self->out, self->item->data, self->item->len);
  g_byte_array_set_size (self->item, 0);
}

/* Members that are set, each behind a key: twice its position, plus one for a text. */
static void put_entity (GByteArray *out, const GtopEntity *entity) {
  for (guint64 i = 0; i < GTOP_ENTITY_NUMBERS; i++)
    if (*gtop_entity_number (entity, i)) {
      put_number (out, 2 * i);
      put_number (out, *gtop_entity_number (entity, i));
    }
  for (guint64 i = 0; i < GTOP_ENTITY_TEXTS; i++) {
    g_autofree char *text = gtop_mask_secrets (*gtop_entity_text (entity, i));
    if (!text)
      continue;
    put_number (out, 2 * i + 1);
    put_text (out, text);
  }
}

/* A bin is its count less one, above three bits for the empty buckets before it; 7 says that more follow. */
static guint8 *write_histogram (guint8 *at, const GtopHistogram *histogram) {
  at = write_number (at, histogram->n_bins);
  if (histogram->n_bins == 0)
    return at;
  at = write_number (write_number (at, histogram->sum), histogram->max);
  guint next = 0;
  for (guint i = 0; i < histogram->n_bins; i++) {
    guint64 count = histogram->bins[i].count, skipped = histogram->bins[i].bucket - next;
    at = write_number (at, (count - 1) << 3 | MIN (skipped, 7));
    if (skipped >= 7)
      at = write_number (at, skipped - 7);
    next = histogram->bins[i].bucket + 1;
  }
  return at;
}

/* Samples are most of a tick, so room is made once for all of a sample's numbers. */
static void put_sample (GByteArray *out, const GtopSample *sample) {
  const GtopCounters *counters = &sample->counters;
  guint start = out->len,
        most_numbers = 8 + GTOP_N_FIELDS + 2 * (counters->proctime.n_bins + counters->latency.n_bins);
  guint8 *at = g_byte_array_set_size (out, start + most_numbers * MAX_NUMBER_BYTES)->data + start;
  at = write_number (write_number (at, sample->id), counters->known);
  const guint64 *value = gtop_counters_values (counters);
  for (guint64 left = counters->known; left; left &= left - 1)
    at = write_number (at, *value++);
  if (counters->proctime.count || counters->latency.count)
    at = write_histogram (write_histogram (at, &counters->proctime), &counters->latency);
  g_byte_array_set_size (out, (guint) (at - out->data));
}

static void put_episode (GByteArray *out, const GtopEpisode *episode) {
  put_number (out, GTOP_EPISODE_NUMBERS);
  for (guint i = 0; i < GTOP_EPISODE_NUMBERS; i++)
    put_number (out, *gtop_episode_number (episode, i));
  put_text (out, episode->sink_name ? episode->sink_name : "");
  put_text (out, episode->element_name ? episode->element_name : "");
  gsize size = 0;
  const guint8 *timeline = episode->timeline ? g_bytes_get_data (episode->timeline, &size) : NULL;
  put_number (out, size);
  g_byte_array_append (out, timeline, size);
}

void gtop_tick_encode (const GtopTick *tick, GByteArray *out) {
  g_autoptr (GByteArray) item = g_byte_array_new ();
  Encoder self = { .out = out, .item = item };
  open_block (&self);
  put_number (item, tick->time_ns);
  put_number (item, tick->duration_ns);
  put_number (item, tick->flags);
  put_number (item, tick->lost);
  finish_item (&self, GTOP_ITEM_BEGIN);
  GTOP_EACH (GtopEntity, entity, tick->entities) {
    put_entity (item, entity);
    finish_item (&self, GTOP_ITEM_ENTITY);
  }
  GTOP_EACH (GtopSample, sample, tick->samples) {
    put_sample (item, sample);
    finish_item (&self, GTOP_ITEM_SAMPLE);
  }
  GTOP_EACH (GtopEpisode, episode, tick->episodes) {
    put_episode (item, episode);
    finish_item (&self, GTOP_ITEM_EPISODE);
  }
  finish_item (&self, GTOP_ITEM_END);
  close_block (&self);
}
