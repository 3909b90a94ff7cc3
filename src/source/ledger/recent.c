#include "source/ledger/recent.h"

void gtop_recent_tell (const GtopRecent *self, GtopTick *tick, guint64 end) {
  if (self->count == 0)
    return;
  GtopTracksWriter *writer = gtop_tracks_begin ();
  gtop_tracks_open (writer, "elements", 0);
  for (guint64 i = gtop_minus (self->count, GTOP_RECENT_EVENTS); i < self->count; i++) {
    const GtopRecentEvent *event = &self->events[i % GTOP_RECENT_EVENTS];
    guint64 start = event->end - (event->kind == GTOP_SLICE_LEVEL ? 0 : event->value);
    gtop_tracks_add (writer,
                     &(GtopSlice){ (gint64) (start - end), event->value,
                                   event->element->name ? event->element->name : "?", .kind = event->kind });
  }
  g_autoptr (GBytes) timeline = gtop_tracks_finish (writer);
  gtop_episodes_add (tick->episodes, &(GtopEpisode){ .kind = GTOP_EPISODE_TAIL, .timeline = timeline });
}
