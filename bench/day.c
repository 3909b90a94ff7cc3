/* Writes a made-up day to standard output, a tick a second, for soak.py: one pipeline that lasts, and beside
 * it always another, which lives for ten seconds. */
#include "record/recorder.h"
#include "source/merger.h"
#include "support/rig.h"

#include <stdio.h>

#define DAY_S 86400
#define VISIT_S 10

static void add_second (GtopMerger *merger, GtopMember *member, Rig *rig, guint second, GRand *dice) {
  rig_spend (rig, "work", GTOP_CPU, g_rand_double_range (dice, 10, 900));
  GtopTick *tick = rig_tick (rig);
  tick->time_ns = (second + 1) * GTOP_SECOND;
  if (second % VISIT_S)
    g_ptr_array_set_size (tick->entities, 0);
  tick->flags = second % 60 ? 0 : GTOP_TICK_CHECKPOINT;
  gtop_merger_add (merger, member, tick);
}

int main (void) {
  g_autoptr (Rig) lasting =
      rig_new ("src ! decode ! q1 ! work ! tee ! q2 ! encode ! sink1  tee ! q3 ! sink2");
  g_autoptr (Rig) brief = rig_new ("src ! q ! work ! sink");
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  g_autoptr (GtopRecorder) recorder = gtop_recorder_new ();
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  GtopMerger *merger = gtop_merger_new ();
  GtopMember *host = gtop_merger_join (merger, 1), *visitor = NULL;
  rig_rate (lasting, 30);
  rig_rate (brief, 30);
  for (guint second = 0; second < DAY_S; second++) {
    if (second % VISIT_S == 0)
      visitor = gtop_merger_join (merger, (int) second + 2);
    add_second (merger, host, lasting, second, dice);
    add_second (merger, visitor, brief, second, dice);
    if (second % VISIT_S == VISIT_S - 1)
      gtop_merger_leave (merger, visitor);
    g_autoptr (GtopTick) tick = gtop_merger_take (merger, 0, 0);
    gtop_recorder_add (recorder, tick, g_byte_array_set_size (bytes, 0));
    (void) fwrite (bytes->data, 1, bytes->len, stdout);
  }
  gtop_merger_free (merger);
  return fclose (stdout) != 0;
}
