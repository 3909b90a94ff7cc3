/* What a recording is held to as it is read. tests/live/test_limits.py has the sizes. */
#include "record/codec.h"

#include <string.h>

static GtopTick *tick_at (guint64 time_ns, GtopTickFlags flags) {
  GtopTick *tick = gtop_tick_new ();
  tick->time_ns = tick->duration_ns = time_ns;
  tick->flags = flags;
  return tick;
}

static void list (GtopTick *tick, guint32 id, GtopFlags flags, const char *name) {
  GtopEntity draft = { .id = id, .kind = GTOP_KIND_ELEMENT, .flags = flags, .name = (char *) name };
  g_ptr_array_add (tick->entities, gtop_entity_new (&draft));
  gtop_counters_put (gtop_tick_counters (tick, id), GTOP_SPAN, 1);
}

/* Takes @tick. Returns: (transfer full) (nullable): it, as read back. */
static GtopTick *pass (GtopDecoder *decoder, GtopTick *tick) {
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  gtop_tick_encode (tick, bytes);
  gtop_tick_free (tick);
  gtop_decoder_feed (decoder, bytes->data, bytes->len);
  return gtop_decoder_next_in_run (decoder, NULL);
}

static void test_one_that_goes_makes_room (void) {
  g_autoptr (GtopDecoder) decoder = gtop_decoder_new ();
  GtopTick *first = tick_at (1, GTOP_TICK_CHECKPOINT), *second = tick_at (2, 0);
  for (guint32 id = 2; id < 2 + GTOP_MAX_ELEMENTS; id++)
    list (first, id, 0, "e");
  list (second, 90000, 0, "let in");
  list (second, 90001, 0, "turned away");
  list (second, 2, GTOP_GONE, "e");
  gtop_tick_free (pass (decoder, first));
  g_autoptr (GtopTick) read = pass (decoder, second);
  g_assert_cmpuint (read->entities->len, ==, 2);
  g_assert_true (gtop_tick_find (read, 90000) && gtop_tick_find (read, 2) && !gtop_tick_find (read, 90001));
  g_assert_cmpuint (gtop_count (gtop_tick_find (read, GTOP_PROCESS_ID), GTOP_UNTRACKED), ==, 1);
}

static void test_what_a_checkpoint_lacks_has_gone (void) {
  g_autoptr (GtopDecoder) decoder = gtop_decoder_new ();
  GtopTick *first = tick_at (1, GTOP_TICK_CHECKPOINT), *second = tick_at (2, GTOP_TICK_CHECKPOINT);
  list (first, 2, 0, "stays");
  list (first, 3, 0, "goes");
  list (second, 2, 0, "stays");
  gtop_tick_free (pass (decoder, first));
  g_autoptr (GtopTick) read = pass (decoder, second);
  g_assert_cmpuint (read->entities->len, ==, 2);
  GTOP_EACH (GtopEntity, entity, read->entities)
    g_assert_cmpuint (entity->flags, ==, g_str_equal (entity->name, "goes") ? GTOP_GONE : 0);
}

static void test_a_name_is_cut_between_characters (void) {
  g_autoptr (GtopDecoder) decoder = gtop_decoder_new ();
  g_autofree char *start = g_strnfill (GTOP_MAX_NAME_BYTES - 1, 'a'), *name = g_strconcat (start, "µs", NULL);
  GtopTick *tick = tick_at (1, GTOP_TICK_CHECKPOINT);
  list (tick, 2, 0, name);
  g_autoptr (GtopTick) read = pass (decoder, tick);
  g_assert_cmpstr (((GtopEntity *) read->entities->pdata[0])->name, ==, start);
}

static void test_time_cannot_overflow (void) {
  g_autoptr (GtopDecoder) decoder = gtop_decoder_new ();
  g_assert_null (pass (decoder, tick_at (GTOP_MAX_TIME_NS + 1, GTOP_TICK_CHECKPOINT)));
  guint64 duration_ns = 0, lost = 0;
  for (guint i = 0; i < 20; i++) {
    g_autoptr (GtopTick) read = pass (decoder, tick_at (GTOP_MAX_TIME_NS, GTOP_TICK_CHECKPOINT));
    duration_ns += read->duration_ns;
    lost += read->lost;
  }
  g_assert_cmpuint (duration_ns, ==, GTOP_MAX_TIME_NS);
  g_assert_cmpuint (lost, ==, 1);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/census/one-that-goes-makes-room", test_one_that_goes_makes_room);
  g_test_add_func ("/census/what-a-checkpoint-lacks-has-gone", test_what_a_checkpoint_lacks_has_gone);
  g_test_add_func ("/census/a-name-is-cut-between-characters", test_a_name_is_cut_between_characters);
  g_test_add_func ("/census/time-cannot-overflow", test_time_cannot_overflow);
  return g_test_run ();
}
