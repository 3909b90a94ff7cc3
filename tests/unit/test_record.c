#include "record/codec.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_values (const void *a, const void *b) {
  return (*(const guint64 *) a > *(const guint64 *) b) - (*(const guint64 *) a < *(const guint64 *) b);
}

static void test_percentiles_within_two_percent (void) {
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  for (guint round = 0; round < 50; round++) {
    guint64 values[1000], sum = 0;
    guint n = g_rand_int_range (dice, 1, G_N_ELEMENTS (values));
    GtopTally tally = { 0 };
    GtopHistogram histogram = { 0 };
    for (guint i = 0; i < n; i++) {
      sum += values[i] = (guint64) exp (g_rand_double_range (dice, 0, 28));
      gtop_tally_add (&tally, values[i], 1);
      if (i % 97 == 0)
        gtop_tally_drain (&tally, &histogram);
    }
    gtop_tally_drain (&tally, &histogram);
    qsort (values, n, sizeof *values, compare_values);
    g_assert_cmpuint (histogram.count, ==, n);
    g_assert_cmpuint (histogram.sum, ==, sum);
    g_assert_cmpuint (histogram.max, ==, values[n - 1]);
    for (guint percent = 1; percent <= 100; percent++) {
      guint rank = (n * percent + 99) / 100;
      double truth = (double) values[rank - 1];
      g_assert_cmpfloat (fabs (gtop_histogram_quantile (&histogram, percent / 100.0) - truth), <=,
                         0.02 * truth);
    }
    gtop_tally_clear (&tally);
    gtop_histogram_clear (&histogram);
  }
}

static void test_histogram_edges (void) {
  GtopHistogram histogram = { 0 };
  g_assert_true (isnan (gtop_histogram_mean (&histogram)) &&
                 isnan (gtop_histogram_quantile (&histogram, 0.5)) &&
                 isnan (gtop_histogram_max (&histogram)));
  gtop_histogram_add (&histogram, 933000, 1);
  g_assert_cmpfloat (gtop_histogram_quantile (&histogram, 0.99), ==, 933000);
  gtop_histogram_clear (&histogram);
  g_assert_cmpuint (gtop_bucket_of (G_MAXUINT64), ==, GTOP_BUCKETS - 1);
  for (guint bucket = 1; bucket < GTOP_BUCKETS; bucket++) {
    g_assert_cmpuint (gtop_bucket_of (gtop_bucket_floor (bucket)), ==, bucket);
    g_assert_cmpuint (gtop_bucket_of (gtop_bucket_floor (bucket) - 1), ==, bucket - 1);
  }
}

static GtopTick *random_tick (GRand *dice, guint n_entities) {
  GtopTick *tick = gtop_tick_new ();
  tick->time_ns = (guint64) g_rand_int (dice) << 20;
  tick->duration_ns = g_rand_int (dice);
  for (guint32 id = 1; id <= n_entities; id++) {
    g_autofree char *name = g_strdup_printf ("é%u", g_rand_int (dice));
    g_ptr_array_add (tick->entities,
                     gtop_entity_new (&(GtopEntity){ .id = id,
                                                     .flags = g_rand_int (dice),
                                                     .threads = id % 3,
                                                     .name = name,
                                                     .thread_property = id % 2 ? "" : NULL }));
    GtopCounters *counters = gtop_tick_counters (tick, id);
    for (guint i = 0; i < 4; i++) {
      gtop_counters_put (counters, g_rand_int_range (dice, 0, GTOP_N_FIELDS),
                         (guint64) g_rand_int (dice) << g_rand_int_range (dice, 0, 30));
      gtop_histogram_add (id % 2 ? &counters->proctime : &counters->latency, g_rand_int (dice),
                          g_rand_int_range (dice, 1, 1000));
    }
  }
  return tick;
}

static void assert_same_histogram (const GtopHistogram *a, const GtopHistogram *b) {
  g_assert_true (a->count == b->count && a->sum == b->sum && a->max == b->max);
  g_assert_cmpmem (a->bins, a->n_bins * sizeof (GtopBin), b->bins, b->n_bins * sizeof (GtopBin));
}

static void assert_same_tick (const GtopTick *a, const GtopTick *b) {
  g_assert_true (a->time_ns == b->time_ns && a->duration_ns == b->duration_ns && a->flags == b->flags);
  g_assert_cmpuint (a->entities->len, ==, b->entities->len);
  g_assert_cmpuint (a->samples->len, ==, b->samples->len);
  for (guint i = 0; i < a->entities->len; i++)
    g_assert_true (gtop_entity_equal (a->entities->pdata[i], b->entities->pdata[i]));
  GTOP_EACH (GtopSample, sample, a->samples) {
    const GtopCounters *other = gtop_tick_find (b, sample->id);
    g_assert_cmpuint (sample->counters.known, ==, other->known);
    for (GtopField field = 0; field < GTOP_N_FIELDS; field++)
      g_assert_cmpuint (gtop_count (&sample->counters, field), ==, gtop_count (other, field));
    assert_same_histogram (&sample->counters.proctime, &other->proctime);
    assert_same_histogram (&sample->counters.latency, &other->latency);
  }
}

static void test_round_trip_in_any_pieces (void) {
  g_autoptr (GRand) dice = g_rand_new_with_seed (2);
  const guint sizes[] = { 0, 1, 7, 20000 }; /* the last is over the limit for one block */
  g_autoptr (GtopDecoder) decoder = gtop_decoder_new ();
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (GtopTick) tick = random_tick (dice, sizes[i]), decoded = NULL;
    g_autoptr (GByteArray) bytes = g_byte_array_new ();
    gtop_tick_encode (tick, bytes);
    for (guint at = 0, size; at < bytes->len; at += size) {
      g_assert_null (decoded);
      size = g_rand_int_range (dice, 1, 2 + (int) sizes[i]);
      size = MIN (size, bytes->len - at);
      gtop_decoder_feed (decoder, bytes->data + at, size);
      decoded = gtop_decoder_next (decoder, NULL);
    }
    g_assert_nonnull (decoded);
    assert_same_tick (tick, decoded);
  }
}

static void test_damage_is_skipped_and_counted (void) {
  g_autoptr (GRand) dice = g_rand_new_with_seed (3);
  g_autoptr (GtopTick) first = random_tick (dice, 2), second = random_tick (dice, 2);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  gtop_tick_encode (first, bytes);
  guint first_size = bytes->len;
  gtop_tick_encode (second, bytes);
  for (guint at = 0; at < first_size; at++) {
    g_autoptr (GtopDecoder) decoder = gtop_decoder_new ();
    g_autoptr (GError) error = NULL;
    bytes->data[at] ^= 0x04;
    gtop_decoder_feed (decoder, bytes->data, bytes->len);
    bytes->data[at] ^= 0x04;
    g_autoptr (GtopTick) decoded = gtop_decoder_next (decoder, &error);
    if (at == GTOP_BLOCK_MAGIC_BYTES) {
      g_assert_nonnull (strstr (error->message, "version 5"));
      continue;
    }
    g_assert_no_error (error);
    g_assert_nonnull (decoded);
    assert_same_tick (second, decoded);
    g_assert_cmpuint (decoded->lost, ==, 1);
  }
}

static void test_merging (void) {
  g_autoptr (GtopTick) early = gtop_tick_new (), late = gtop_tick_new ();
  GtopTick *ticks[] = { early, late };
  for (guint i = 0; i < 2; i++) {
    ticks[i]->time_ns = 10 * (guint64) (i + 1);
    ticks[i]->duration_ns = 10;
    g_ptr_array_add (ticks[i]->entities,
                     gtop_entity_new (&(GtopEntity){ .id = 5, .name = i ? "new" : "old" }));
    const GtopField fields[] = { GTOP_BUFFERS, GTOP_GAP, GTOP_IDLE };
    for (guint j = 0; j < G_N_ELEMENTS (fields); j++)
      gtop_counters_put (gtop_tick_counters (ticks[i], 5), fields[j], i ? 3 : 4);
  }
  late->flags = GTOP_TICK_EXTRA;
  gtop_tick_merge (early, late);
  const GtopCounters *merged = gtop_tick_find (early, 5);
  g_assert_true (early->time_ns == 20 && early->duration_ns == 20 && early->flags == 0);
  g_assert_true (gtop_count (merged, GTOP_BUFFERS) == 7 && gtop_count (merged, GTOP_GAP) == 4 &&
                 gtop_count (merged, GTOP_IDLE) == 3);
  g_assert_true (isnan (gtop_counters_get (merged, GTOP_BYTES)));
  g_assert_cmpuint (early->entities->len, ==, 1);
  g_assert_cmpstr (((GtopEntity *) early->entities->pdata[0])->name, ==, "new");
}

/* Against a plain array, with few fields and with many, in any order. */
static void test_counters_keep_any_fields (void) {
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  for (guint round = 0; round < 500; round++) {
    GtopCounters sum = { 0 };
    guint64 expected[GTOP_N_FIELDS] = { 0 };
    for (guint i = 0; i < 3; i++) {
      GtopCounters part = { 0 };
      for (int n = g_rand_int_range (dice, 0, 2 * GTOP_FEW_FIELDS); n > 0; n--) {
        GtopField field = g_rand_int_range (dice, 0, GTOP_N_FIELDS);
        guint64 value = 1 + (guint64) g_rand_int (dice);
        gboolean is_level = field == GTOP_IDLE || field == GTOP_RSS_BYTES || field == GTOP_UNTRACKED;
        gtop_counters_put (&part, field, value);
        expected[field] = is_level            ? value
                          : field == GTOP_GAP ? MAX (expected[field], value)
                                              : expected[field] + value;
      }
      gtop_counters_merge (&sum, &part);
      gtop_counters_clear (&part);
    }
    for (GtopField field = 0; field < GTOP_N_FIELDS; field++) {
      g_assert_cmpuint (gtop_count (&sum, field), ==, expected[field]);
      g_assert_cmpint (gtop_counters_has (&sum, field), ==, expected[field] > 0);
    }
    gtop_counters_clear (&sum);
  }
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/record/percentiles-within-two-percent", test_percentiles_within_two_percent);
  g_test_add_func ("/record/histogram-edges", test_histogram_edges);
  g_test_add_func ("/record/round-trip-in-any-pieces", test_round_trip_in_any_pieces);
  g_test_add_func ("/record/damage-is-skipped-and-counted", test_damage_is_skipped_and_counted);
  g_test_add_func ("/record/counters-keep-any-fields", test_counters_keep_any_fields);
  g_test_add_func ("/record/merging", test_merging);
  return g_test_run ();
}
