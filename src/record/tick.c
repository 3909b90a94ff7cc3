#include "record/tick.h"

static void sample_clear (gpointer data) {
  GtopSample *sample = data;
  gtop_counters_clear (&sample->counters);
}

static void init_samples (GtopTick *self) {
  self->samples = g_ptr_array_new_with_free_func (sample_clear);
  self->sample_index = g_hash_table_new (NULL, NULL);
  self->arena = (GtopArena){ 0 };
}

static void clear_samples (GtopTick *self) {
  g_ptr_array_unref (self->samples);
  g_hash_table_unref (self->sample_index);
  gtop_arena_clear (&self->arena);
}

GtopTick *gtop_tick_new (void) {
  GtopTick *self = g_new0 (GtopTick, 1);
  self->entities = g_ptr_array_new_with_free_func (gtop_entity_unref);
  init_samples (self);
  self->episodes = gtop_episodes_new ();
  return self;
}

void gtop_tick_free (gpointer data) {
  GtopTick *self = data;
  g_ptr_array_unref (self->entities);
  clear_samples (self);
  g_ptr_array_unref (self->episodes);
  g_free (self);
}

const GtopCounters *gtop_tick_find (const GtopTick *self, guint32 id) {
  return g_hash_table_lookup (self->sample_index, GUINT_TO_POINTER (id));
}

GtopCounters *gtop_tick_counters (GtopTick *self, guint32 id) {
  GtopCounters *found = (GtopCounters *) gtop_tick_find (self, id);
  if (found)
    return found;
  GtopSample *sample = gtop_arena_new (&self->arena, GtopSample, 1);
  sample->id = id;
  g_ptr_array_add (self->samples, sample);
  g_hash_table_insert (self->sample_index, GUINT_TO_POINTER (id), &sample->counters);
  return &sample->counters;
}

void gtop_tick_keep_samples (GtopTick *self, gboolean (*is_kept) (guint32 id, gconstpointer data),
                             gconstpointer data) {
  guint n_kept = 0;
  GTOP_EACH (GtopSample, sample, self->samples)
    n_kept += is_kept (sample->id, data) != FALSE;
  if (n_kept == self->samples->len)
    return;
  /* The arena lets go of all or nothing. */
  GtopTick old = *self;
  init_samples (self);
  GTOP_EACH (GtopSample, sample, old.samples)
    if (is_kept (sample->id, data))
      gtop_counters_merge (gtop_tick_counters (self, sample->id), &sample->counters);
  clear_samples (&old);
}

static int compare_ids (gconstpointer a, gconstpointer b) {
  guint32 x = (*(GtopEntity *const *) a)->id, y = (*(GtopEntity *const *) b)->id;
  return (x > y) - (x < y);
}

void gtop_tick_sort_entities (GtopTick *self) {
  g_ptr_array_sort (self->entities, compare_ids);
}

GtopEntity *gtop_tick_set_launch_text (GtopTick *self, const char *text) {
  GtopEntity *process = NULL;
  for (guint i = 0; i < self->entities->len; i++) {
    GtopEntity *entity = self->entities->pdata[i], draft = *entity;
    if (entity->kind != GTOP_KIND_PROCESS)
      continue;
    draft.detail = (char *) text;
    self->entities->pdata[i] = process = gtop_entity_new (&draft);
    gtop_entity_unref (entity);
  }
  return process;
}

/* Keeps one description of each id: the latest, in the place of the first. */
static void merge_entities (GPtrArray *entities, const GPtrArray *later) {
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  for (guint i = 0; later->len > 0 && i < entities->len; i++)
    g_hash_table_insert (places, GUINT_TO_POINTER (((GtopEntity *) entities->pdata[i])->id),
                         GUINT_TO_POINTER (i));
  GTOP_EACH (GtopEntity, entity, later) {
    gpointer place;
    if (g_hash_table_lookup_extended (places, GUINT_TO_POINTER (entity->id), NULL, &place)) {
      gtop_entity_unref (entities->pdata[GPOINTER_TO_UINT (place)]);
      entities->pdata[GPOINTER_TO_UINT (place)] = gtop_entity_ref (entity);
    } else {
      g_hash_table_insert (places, GUINT_TO_POINTER (entity->id), GUINT_TO_POINTER (entities->len));
      g_ptr_array_add (entities, gtop_entity_ref (entity));
    }
  }
}

void gtop_tick_merge (GtopTick *self, const GtopTick *later) {
  if (later->flags & GTOP_TICK_RESTART) {
    g_ptr_array_set_size (self->entities, 0);
    g_ptr_array_set_size (self->samples, 0);
    g_ptr_array_set_size (self->episodes, 0);
    g_hash_table_remove_all (self->sample_index);
    gtop_arena_clear (&self->arena);
    self->duration_ns = self->lost = self->flags = 0;
  }
  gtop_episodes_merge (self->episodes, later->episodes, gtop_minus (later->time_ns, self->time_ns));
  self->time_ns = later->time_ns;
  self->duration_ns += later->duration_ns;
  self->lost += later->lost;
  gboolean was_due = self->samples->len > 0 && !(self->flags & GTOP_TICK_EXTRA);
  self->flags = (self->flags | later->flags) & ~GTOP_TICK_EXTRA;
  if (!was_due)
    self->flags |= later->flags & GTOP_TICK_EXTRA;
  merge_entities (self->entities, later->entities);
  GTOP_EACH (GtopSample, sample, later->samples)
    gtop_counters_merge (gtop_tick_counters (self, sample->id), &sample->counters);
}
