#include "record/episode.h"

#include "record/mask.h"

G_STATIC_ASSERT (offsetof (GtopEpisode, sink_name) == GTOP_EPISODE_NUMBERS * sizeof (guint64));

static void episode_free (gpointer data) {
  GtopEpisode *self = data;
  g_free (self->sink_name);
  g_free (self->element_name);
  g_clear_pointer (&self->timeline, g_bytes_unref);
  g_free (self);
}

GPtrArray *gtop_episodes_new (void) {
  return g_ptr_array_new_with_free_func (episode_free);
}

/* Returns: (nullable): the episode whose place @newcomer takes. */
static GtopEpisode *find_ousted (const GPtrArray *self, const GtopEpisode *newcomer) {
  gboolean is_late = newcomer->kind == GTOP_EPISODE_LATE;
  GtopEpisode *least = NULL;
  guint n = 0;
  GTOP_EACH (GtopEpisode, episode, self) {
    if (episode->kind != newcomer->kind)
      continue;
    if (!is_late && episode->subject == newcomer->subject)
      return episode;
    if (n++ <= GTOP_MAX_LATE_FRAMES / 2 && (!least || episode->late < least->late))
      least = episode;
  }
  return n >= (is_late ? GTOP_MAX_LATE_FRAMES : GTOP_MAX_TAILS) ? least : NULL;
}

void gtop_episodes_add (GPtrArray *self, const GtopEpisode *episode) {
  if (episode->kind > GTOP_EPISODE_TAIL)
    return;
  g_ptr_array_remove (self, find_ousted (self, episode));
  GtopEpisode *copy = g_new (GtopEpisode, 1);
  *copy = *episode;
  copy->sink_name = gtop_mask_secrets (episode->sink_name);
  copy->element_name = gtop_mask_secrets (episode->element_name);
  copy->timeline = episode->timeline ? g_bytes_ref (episode->timeline) : NULL;
  g_ptr_array_add (self, copy);
}

void gtop_episodes_merge (GPtrArray *self, const GPtrArray *later, guint64 elapsed_ns) {
  GTOP_EACH (GtopEpisode, episode, self)
    episode->age += elapsed_ns;
  GTOP_EACH (GtopEpisode, episode, later)
    gtop_episodes_add (self, episode);
}
