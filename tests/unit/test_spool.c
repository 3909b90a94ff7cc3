/* The writer thread, behind a disk that takes a tick only when it is told to. */
#include "record/spool.h"

#define FOREVER G_MAXINT64

typedef struct {
  GAsyncQueue *taken;   /* of GtopTick */
  GAsyncQueue *results; /* for each write to end with: a string, empty for a failure */
} Disk;

static gboolean write_tick (gpointer data, GtopTick *tick) {
  const Disk *disk = data;
  g_async_queue_push (disk->taken, tick);
  return *(const char *) g_async_queue_pop (disk->results) != '\0';
}

static void disk_free (gpointer data) {
  Disk *disk = data;
  g_async_queue_unref (disk->taken);
  g_async_queue_unref (disk->results);
  g_free (disk);
}

static guint add (GtopSpool *spool, guint32 id) {
  g_autoptr (GtopTick) tick = gtop_tick_new ();
  tick->duration_ns = id;
  g_ptr_array_add (tick->entities, gtop_entity_new (&(GtopEntity){ .id = id }));
  return gtop_spool_add (spool, tick);
}

static guint64 next_duration (const Disk *disk) {
  g_autoptr (GtopTick) tick = g_async_queue_pop (disk->taken);
  return tick->duration_ns;
}

/* Its thread is in the middle of a write, with room for two ticks behind it. */
static GtopSpool *stuck_spool (Disk **disk) {
  static const GtopSpoolKind kind = { 2, g_thread_new, "disk", write_tick, NULL, disk_free };
  *disk = g_new (Disk, 1);
  **disk = (Disk){ g_async_queue_new_full (gtop_tick_free), g_async_queue_new () };
  GtopSpool *spool = gtop_spool_new (&kind, *disk);
  add (spool, 1);
  g_assert_cmpuint (next_duration (*disk), ==, 1);
  return spool;
}

static void finish (GtopSpool *spool) {
  while (!gtop_spool_has_ended (spool))
    gtop_spool_close (spool, FOREVER);
  gtop_spool_free (spool);
}

static void test_merges_what_finds_no_room (void) {
  Disk *disk;
  GtopSpool *spool = stuck_spool (&disk);
  g_assert_cmpuint (add (spool, 2), ==, 1);
  g_assert_cmpuint (add (spool, 4), ==, 1);
  gtop_spool_wait_for_room (spool, 0);
  gtop_spool_wait_for_room (spool, FOREVER); /* it has waited in vain once */
  g_assert_cmpuint (add (spool, 8), ==, 2);
  g_assert_false (gtop_spool_close (spool, 0));
  for (guint i = 0; i < 3; i++)
    g_async_queue_push (disk->results, "written");
  gtop_spool_flush (spool, FOREVER);
  g_assert_cmpint (g_async_queue_length (disk->taken), ==, 2);
  g_assert_cmpuint (next_duration (disk), ==, 2);
  g_assert_cmpuint (next_duration (disk), ==, 4 + 8);
  finish (spool);
}

static void test_counts_what_it_discards (void) {
  Disk *disk;
  GtopSpool *spool = stuck_spool (&disk);
  add (spool, 2);
  add (spool, 4);
  g_assert_cmpuint (gtop_spool_discard (spool), ==, 2);
  add (spool, 8);
  g_async_queue_push (disk->results, "written");
  g_async_queue_push (disk->results, "written");
  g_assert_cmpuint (next_duration (disk), ==, 8);
  finish (spool);
}

static void test_ends_at_a_failed_write (void) {
  Disk *disk;
  GtopSpool *spool = stuck_spool (&disk);
  add (spool, 2);
  g_async_queue_push (disk->results, "");
  gtop_spool_flush (spool, FOREVER);
  g_assert_true (gtop_spool_has_ended (spool));
  g_assert_cmpuint (add (spool, 4), ==, 0);
  g_assert_cmpint (g_async_queue_length (disk->taken), ==, 0);
  finish (spool);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/spool/merges-what-finds-no-room", test_merges_what_finds_no_room);
  g_test_add_func ("/spool/counts-what-it-discards", test_counts_what_it_discards);
  g_test_add_func ("/spool/ends-at-a-failed-write", test_ends_at_a_failed_write);
  return g_test_run ();
}
