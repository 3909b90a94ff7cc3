#include "model/model.h"

#include "record/mask.h"

#include <stdlib.h>
#include <string.h>

#define MAX_WINDOW_TICKS 60 /* finer ticks are merged */
#define NEVER G_MAXUINT64

static void entry_free (gpointer data) {
  GtopEntry *entry = data;
  gtop_entity_unref (entry->entity);
  gtop_counters_clear (&entry->run);
  gtop_counters_clear (&entry->steady);
  g_free (entry);
}

GtopModel *gtop_model_new (guint64 window_ns) {
  GtopModel *self = g_new0 (GtopModel, 1);
  self->window_ns = window_ns;
  self->entries = g_ptr_array_new ();
  self->episodes = gtop_episodes_new ();
  self->by_id = g_hash_table_new_full (NULL, NULL, NULL, entry_free);
  return self;
}

void gtop_model_free (GtopModel *self) {
  g_ptr_array_unref (self->entries);
  g_ptr_array_unref (self->episodes);
  g_hash_table_unref (self->by_id);
  g_list_free_full (self->ticks.head, gtop_tick_free);
  g_free (self);
}

GtopEntry *gtop_model_find (const GtopModel *self, guint32 id) {
  return g_hash_table_lookup (self->by_id, GUINT_TO_POINTER (id));
}

static void describe (GtopModel *self, GtopEntity *entity) {
  GtopEntry *entry = gtop_model_find (self, entity->id);
  if (entity->id == 0 || (entry && entry->entity->kind != entity->kind) ||
      (!entry && self->entries->len >= GTOP_MAX_ENTITIES)) {
    self->lost++;
    return;
  }
  if (entry) {
    gtop_entity_unref (entry->entity);
  } else {
    entry = g_new (GtopEntry, 1);
    *entry = (GtopEntry){ .index = self->entries->len, .active_since = NEVER, .steady_since = NEVER };
    g_ptr_array_add (self->entries, entry);
    g_hash_table_insert (self->by_id, GUINT_TO_POINTER (entity->id), entry);
  }
  /* Everything after the model may rely on a name, but for a share or a function. */
  GtopEntity named = *entity;
  named.name = "?";
  entry->entity = entity->name || entity->kind == GTOP_KIND_SHARE || entity->kind == GTOP_KIND_FUNCTION
                      ? gtop_entity_masked (entity)
                      : gtop_entity_new (&named);
  entry->gone_at = entity->flags & GTOP_GONE ? MAX (self->time_ns, 1) : 0;
}

void gtop_model_link (GtopModel *self) {
  GTOP_EACH (GtopEntry, entry, self->entries) {
    entry->parent = gtop_model_find (self, entry->entity->parent);
    entry->thread = gtop_model_find (self, entry->entity->thread);
    entry->peer = gtop_model_find (self, entry->entity->peer);
  }
  GTOP_EACH (GtopEntry, entry, self->entries) {
    GtopEntry *top = entry;
    for (guint depth = 0; depth < GTOP_MAX_NESTING && top->parent; depth++)
      top = top->parent;
    entry->pipeline = top->entity->kind == GTOP_KIND_ELEMENT ? top : NULL;
  }
}

gboolean gtop_entry_is_steady_in (const GtopEntry *entry, const GtopTick *tick) {
  return !(tick->flags & GTOP_TICK_SUSPENDED) &&
         (!entry->pipeline || tick->time_ns > entry->pipeline->steady_since);
}

static gboolean is_at_sink (const GtopEntry *entry) {
  return entry->parent && entry->parent->entity->role == GTOP_ROLE_SINK;
}

static void add_sample (GtopModel *self, const GtopTick *tick, guint place) {
  const GtopSample *sample = tick->samples->pdata[place];
  GtopEntry *entry = gtop_model_find (self, sample->id);
  if (!entry)
    return;
  entry->sample_place = place;
  gtop_counters_merge (&entry->run, &sample->counters);
  /* Totals come only after so long that start-up is a small part of them. */
  if ((tick->flags & GTOP_TICK_TOTALS) || gtop_entry_is_steady_in (entry, tick))
    gtop_counters_merge (&entry->steady, &sample->counters);
  if (gtop_count (&sample->counters, GTOP_GAP) > 0 && !(tick->flags & GTOP_TICK_TOTALS))
    entry->gaps[entry->n_gaps++ % GTOP_GAPS_KEPT] = gtop_count (&sample->counters, GTOP_GAP);
  if (entry->pipeline && gtop_count (&sample->counters, GTOP_BUFFERS) > 0 && is_at_sink (entry))
    entry->pipeline->has_delivered = TRUE;
}

/* Time counts as steady from the end of the tick in which the pipeline became so. An input that does not tell
 * states is taken as playing. */
static void update_pipeline (GtopEntry *pipeline, const GtopTick *tick) {
  const GtopEntity *entity = pipeline->entity;
  gboolean buffering = (entity->flags & GTOP_BUFFERING) && !(entity->flags & GTOP_LIVE);
  gboolean playing = entity->state == GTOP_STATE_PLAYING || entity->state == GTOP_STATE_UNKNOWN;
  gboolean active = !buffering && (playing || (entity->flags & GTOP_PREROLLING));
  /* A live pipeline plays while one of its sinks has yet to preroll. */
  gboolean steady = active && (playing || (entity->flags & GTOP_LIVE)) &&
                    (pipeline->has_delivered || entity->state == GTOP_STATE_UNKNOWN);
  if (!active || (tick->flags & GTOP_TICK_SUSPENDED))
    pipeline->active_since = active ? tick->time_ns : NEVER;
  else if (pipeline->active_since == NEVER)
    pipeline->active_since = gtop_count (&pipeline->run, GTOP_SPAN) > tick->duration_ns
                                 ? tick->time_ns
                                 : gtop_minus (tick->time_ns, tick->duration_ns);
  if (!steady || (tick->flags & GTOP_TICK_SUSPENDED))
    pipeline->steady_since = steady ? tick->time_ns : NEVER;
  else if (pipeline->steady_since == NEVER)
    pipeline->steady_since = tick->time_ns;
}

/* A checkpoint lists all that exists: the rest went during records that were lost. */
static void mark_unlisted_gone (GtopModel *self, const GtopTick *tick) {
  g_autoptr (GHashTable) listed = g_hash_table_new (NULL, NULL);
  GTOP_EACH (GtopEntity, entity, tick->entities)
    g_hash_table_add (listed, GUINT_TO_POINTER (entity->id));
  GTOP_EACH (GtopEntry, entry, self->entries)
    if (!entry->gone_at && !g_hash_table_contains (listed, GUINT_TO_POINTER (entry->entity->id)))
      entry->gone_at = MAX (self->time_ns, 1);
}

/* Time on a thread that is long gone stays in the element's totals. */
static void fold_into_element (GtopModel *self, const GtopEntry *entry) {
  GtopEntry *element = gtop_model_find (self, gtop_entity_heir (entry->entity));
  if (element) {
    gtop_counters_merge (&element->run, &entry->run);
    gtop_counters_merge (&element->steady, &entry->steady);
  }
}

static int compare_times (const void *a, const void *b) {
  guint64 x = *(const guint64 *) a, y = *(const guint64 *) b;
  return (x > y) - (x < y);
}

static void forget_gone (GtopModel *self, guint64 before) {
  guint kept = 0;
  GTOP_EACH (GtopEntry, entry, self->entries) {
    if (!entry->gone_at || entry->gone_at >= before) {
      entry->index = kept;
      self->entries->pdata[kept++] = entry;
      continue;
    }
    fold_into_element (self, entry);
    self->forgotten += gtop_entity_is_missed (entry->entity);
    g_hash_table_remove (self->by_id, GUINT_TO_POINTER (entry->entity->id));
  }
  g_ptr_array_set_size (self->entries, (int) kept);
  gtop_model_link (self);
}

static void forget_oldest_gone (GtopModel *self) {
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (guint64));
  GTOP_EACH (GtopEntry, entry, self->entries)
    if (entry->gone_at)
      g_array_append_val (times, entry->gone_at);
  guint kept = gtop_gone_to_keep (&self->gone_to_keep, self->entries->len - times->len);
  if (times->len <= kept)
    return;
  g_array_sort (times, compare_times);
  /* What went in one tick stays or goes together. */
  guint64 cutoff = g_array_index (times, guint64, times->len - kept);
  forget_gone (self, cutoff);
}

const GList *gtop_model_ticks_covering (const GtopModel *self, guint64 span_ns) {
  const GList *oldest = self->ticks.tail;
  for (guint64 covered = 0; oldest && oldest->prev; oldest = oldest->prev) {
    covered += ((const GtopTick *) oldest->data)->duration_ns;
    if (covered + ((const GtopTick *) oldest->prev->data)->duration_ns / 2 >= span_ns)
      break;
  }
  return oldest;
}

static void keep_tick (GtopModel *self, GtopTick *tick) {
  guint64 kept_ns = MAX (self->window_ns, GTOP_RECENT_NS);
  GtopTick *last = g_queue_peek_tail (&self->ticks);
  g_ptr_array_set_size (tick->entities, 0);
  g_ptr_array_set_size (tick->episodes, 0);
  /* The newest tick stays whole, for the history; the one before it joins its elder if that is small. */
  GtopTick *elder = self->ticks.length > 1 ? self->ticks.tail->prev->data : NULL;
  if (elder && elder->duration_ns < kept_ns / MAX_WINDOW_TICKS &&
      (!(elder->flags & GTOP_TICK_EXTRA) || self->ticks.length > 2 * MAX_WINDOW_TICKS)) {
    gtop_tick_merge (elder, last);
    gtop_tick_free (g_queue_pop_tail (&self->ticks));
  }
  g_queue_push_tail (&self->ticks, tick);
  const GList *oldest = gtop_model_ticks_covering (self, kept_ns);
  while (self->ticks.head != oldest)
    gtop_tick_free (g_queue_pop_head (&self->ticks));
}

static void forget_all (GtopModel *self) {
  GTOP_EACH (GtopEntry, entry, self->entries)
    entry->gone_at = 1;
  gtop_model_reset (self);
  self->lost = 0;
}

void gtop_model_apply (GtopModel *self, GtopTick *tick) {
  if (tick->flags & GTOP_TICK_RESTART)
    forget_all (self);
  gtop_episodes_merge (self->episodes, tick->episodes, gtop_minus (tick->time_ns, self->time_ns));
  self->has_ended = (tick->flags & GTOP_TICK_LAST) != 0;
  self->time_ns = tick->time_ns;
  self->duration_ns += tick->duration_ns;
  self->lost += tick->lost;
  GTOP_EACH (GtopEntity, entity, tick->entities)
    describe (self, entity);
  if (tick->flags & GTOP_TICK_CHECKPOINT)
    mark_unlisted_gone (self, tick);
  if (tick->entities->len > 0)
    gtop_model_link (self);
  for (guint place = 0; place < tick->samples->len; place++)
    add_sample (self, tick, place);
  GTOP_EACH (GtopEntry, entry, self->entries)
    if (entry->pipeline == entry)
      update_pipeline (entry, tick);
  if (tick->entities->len > 0)
    forget_oldest_gone (self);
  keep_tick (self, tick);
}

void gtop_model_reset (GtopModel *self) {
  GTOP_EACH (GtopEntry, entry, self->entries) {
    gtop_counters_clear (&entry->run);
    gtop_counters_clear (&entry->steady);
  }
  forget_gone (self, G_MAXUINT64);
  while (self->ticks.length > 0)
    gtop_tick_free (g_queue_pop_head (&self->ticks));
  g_ptr_array_set_size (self->episodes, 0);
  self->duration_ns = self->forgotten = 0;
}

guint64 gtop_entry_usual_gap (const GtopEntry *pad) {
  guint64 sorted[GTOP_GAPS_KEPT];
  guint n = MIN (pad->n_gaps, GTOP_GAPS_KEPT);
  memcpy (sorted, pad->gaps, sizeof sorted);
  qsort (sorted, n, sizeof *sorted, compare_times);
  return n ? sorted[n / 2] : 0;
}
