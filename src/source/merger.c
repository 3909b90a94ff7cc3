#include "source/merger.h"

#include "source/coverage.h"

/* Something that is gone may still be referred to, as a pad refers to the thread that carried its data. */
#define GONE_IDS_KEPT 8192

struct GtopMember {
  int pid;
  GHashTable *ids;  /* its own to the merged */
  GQueue gone_ids;  /* its own, oldest first */
  GHashTable *live; /* merged id to GtopEntity */
  GtopEntity *process;
  GtopCounters levels; /* of the process: the latest of those that do not add up over time */
  gboolean has_left, is_retiring;
};

struct GtopMerger {
  GPtrArray *members;
  GtopTick *pending;
  guint32 last_id;
  int first_pid; /* of the first process that had an element */
  GtopCoverage streaming, running;
  guint64 time_ns;
  gboolean has_streamed, needs_checkpoint;
  GtopEntity *process; /* as last sent */
  char *missing;
};

static const GtopField process_levels[] = { GTOP_RSS_BYTES, GTOP_UNTRACKED };
static const GtopField machine_times[] = { GTOP_SPAN, GTOP_CORES_IDLE, GTOP_HOT };

static void member_free (gpointer data) {
  GtopMember *member = data;
  g_hash_table_unref (member->ids);
  g_hash_table_unref (member->live);
  g_queue_clear (&member->gone_ids);
  g_clear_pointer (&member->process, gtop_entity_unref);
  gtop_counters_clear (&member->levels);
  g_free (member);
}

GtopMerger *gtop_merger_new (void) {
  GtopMerger *self = g_new0 (GtopMerger, 1);
  self->members = g_ptr_array_new_with_free_func (member_free);
  self->pending = gtop_tick_new ();
  self->last_id = GTOP_PROCESS_ID;
  self->needs_checkpoint = TRUE;
  return self;
}

void gtop_merger_free (GtopMerger *self) {
  g_ptr_array_unref (self->members);
  gtop_tick_free (self->pending);
  g_clear_pointer (&self->process, gtop_entity_unref);
  g_free (self->missing);
  g_free (self);
}

GtopMember *gtop_merger_join (GtopMerger *self, int pid) {
  GtopMember *member = g_new (GtopMember, 1);
  *member = (GtopMember){ .pid = pid,
                          .ids = g_hash_table_new (NULL, NULL),
                          .live = g_hash_table_new_full (NULL, NULL, NULL, gtop_entity_unref) };
  g_ptr_array_add (self->members, member);
  return member;
}

void gtop_merger_leave (GtopMerger *self, GtopMember *member) {
  member->has_left = TRUE;
}

void gtop_merger_set_missing (GtopMerger *self, const char *text) {
  g_free (self->missing);
  self->missing = g_strdup (text);
}

gboolean gtop_merger_has_elements (const GtopMerger *self) {
  return self->first_pid != 0;
}

static guint32 merged_id (GtopMerger *self, GtopMember *member, guint32 id) {
  guint32 merged =
      id > GTOP_PROCESS_ID ? GPOINTER_TO_UINT (g_hash_table_lookup (member->ids, GUINT_TO_POINTER (id))) : id;
  if (id && !merged)
    g_hash_table_insert (member->ids, GUINT_TO_POINTER (id), GUINT_TO_POINTER (merged = ++self->last_id));
  return merged;
}

static GtopEntity *translate (GtopMerger *self, GtopMember *member, const GtopEntity *entity) {
  GtopEntity draft = *entity;
  guint32 *references[] = { &draft.id, &draft.parent, &draft.peer, &draft.thread };
  for (guint i = 0; i < G_N_ELEMENTS (references); i++)
    *references[i] = merged_id (self, member, *references[i]);
  if (entity->kind == GTOP_KIND_ELEMENT && !self->first_pid)
    self->first_pid = member->pid ? member->pid : -1;
  gboolean may_clash = entity->kind == GTOP_KIND_ELEMENT && !entity->parent && entity->name && member->pid &&
                       member->pid != self->first_pid;
  g_autofree char *name = may_clash ? g_strdup_printf ("%s@%d", entity->name, member->pid) : NULL;
  if (name)
    draft.name = name;
  return gtop_entity_new (&draft);
}

/* Appends to @entities, as gone, those in @live that are not in @spared, which may be NULL. */
static void retire (GHashTable *live, GHashTable *spared, GPtrArray *entities) {
  GHashTableIter iter;
  gpointer id, entity;
  for (g_hash_table_iter_init (&iter, live); g_hash_table_iter_next (&iter, &id, &entity);)
    if (!spared || !g_hash_table_contains (spared, id)) {
      GtopEntity last = *(GtopEntity *) entity;
      last.flags |= GTOP_GONE;
      g_ptr_array_add (entities, gtop_entity_new (&last));
      g_hash_table_iter_remove (&iter);
    }
}

static void translate_entities (GtopMerger *self, GtopMember *member, GtopTick *tick) {
  g_autoptr (GPtrArray) own = g_steal_pointer (&tick->entities);
  g_autoptr (GHashTable) listed = g_hash_table_new (NULL, NULL);
  tick->entities = g_ptr_array_new_with_free_func (gtop_entity_unref);
  GTOP_EACH (GtopEntity, entity, own)
    merged_id (self, member, entity->id); /* in order of age, whatever refers to what */
  GTOP_EACH (GtopEntity, entity, own) {
    if (entity->id == GTOP_PROCESS_ID) {
      g_clear_pointer (&member->process, gtop_entity_unref);
      member->process = gtop_entity_ref (entity);
      continue;
    }
    GtopEntity *merged = translate (self, member, entity);
    gpointer id = GUINT_TO_POINTER (merged->id);
    g_ptr_array_add (tick->entities, merged);
    g_hash_table_add (listed, id);
    if (entity->flags & GTOP_GONE) {
      g_hash_table_remove (member->live, id);
      g_queue_push_tail (&member->gone_ids, GUINT_TO_POINTER (entity->id));
    } else {
      g_hash_table_insert (member->live, id, gtop_entity_ref (merged));
    }
  }
  if (tick->flags & GTOP_TICK_CHECKPOINT)
    retire (member->live, listed, tick->entities);
}

static void translate_process (GtopMerger *self, GtopMember *member, GtopCounters *counters,
                               guint64 time_ns) {
  for (guint i = 0; i < G_N_ELEMENTS (process_levels); i++)
    if (gtop_counters_has (counters, process_levels[i]))
      gtop_counters_put (&member->levels, process_levels[i], gtop_count (counters, process_levels[i]));
  guint64 span = gtop_count (counters, GTOP_SPAN), fresh = gtop_coverage_add (&self->running, time_ns, span);
  for (guint i = 0; i < G_N_ELEMENTS (machine_times) && fresh < span; i++)
    gtop_counters_replace (
        counters, machine_times[i],
        (guint64) ((double) gtop_count (counters, machine_times[i]) * (double) fresh / (double) span));
}

void gtop_merger_add (GtopMerger *self, GtopMember *member, GtopTick *tick) {
  translate_entities (self, member, tick);
  GTOP_EACH (GtopSample, sample, tick->samples) {
    sample->id = merged_id (self, member, sample->id); /* the tick's index is not used again */
    if (sample->id == GTOP_PROCESS_ID)
      translate_process (self, member, &sample->counters, tick->time_ns);
  }
  GTOP_EACH (GtopEpisode, episode, tick->episodes) {
    episode->sink = merged_id (self, member, (guint32) episode->sink);
    episode->element = merged_id (self, member, (guint32) episode->element);
  }
  while (member->gone_ids.length > GONE_IDS_KEPT)
    g_hash_table_remove (member->ids, g_queue_pop_head (&member->gone_ids));
  self->needs_checkpoint |= (tick->flags & GTOP_TICK_CHECKPOINT) != 0;
  self->has_streamed |= tick->duration_ns > 0;
  tick->duration_ns = gtop_coverage_add (&self->streaming, tick->time_ns, tick->duration_ns);
  tick->time_ns = MAX (tick->time_ns, self->pending->time_ns);
  tick->flags &= GTOP_TICK_SUSPENDED;
  gtop_tick_merge (self->pending, tick);
  gtop_tick_free (tick);
}

/* The oldest that has a pipeline, or else the oldest. */
static const GtopMember *leading_member (const GtopMerger *self) {
  const GtopMember *lead = NULL;
  GTOP_EACH (GtopMember, member, self->members)
    if (member->process &&
        (!lead || (g_hash_table_size (lead->ids) == 0 && g_hash_table_size (member->ids) > 0)))
      lead = member;
  return lead;
}

static void describe_process (GtopMerger *self, GtopTick *changes) {
  const GtopMember *lead = leading_member (self);
  GtopEntity draft = lead ? *lead->process : self->process ? *self->process : (GtopEntity){ .name = "" };
  draft.id = GTOP_PROCESS_ID;
  draft.kind = GTOP_KIND_PROCESS;
  draft.missing = self->missing;
  if (lead)
    draft.system_id = (guint32) lead->pid;
  GtopEntity *process = gtop_entity_new (&draft);
  if (self->needs_checkpoint || !gtop_entity_equal (process, self->process))
    g_ptr_array_add (changes->entities, gtop_entity_ref (process));
  g_clear_pointer (&self->process, gtop_entity_unref);
  self->process = process;
}

static void add_up_levels (const GtopMerger *self, GtopCounters *counters) {
  for (guint i = 0; i < G_N_ELEMENTS (process_levels); i++) {
    guint64 sum = 0;
    GTOP_EACH (GtopMember, member, self->members)
      sum += gtop_count (&member->levels, process_levels[i]);
    gtop_counters_replace (counters, process_levels[i], sum);
  }
}

static void describe_members (GtopMerger *self, GtopTick *changes, gboolean is_last) {
  for (guint i = self->members->len; i-- > 0;) {
    GtopMember *member = self->members->pdata[i];
    if (member->is_retiring && !is_last) {
      retire (member->live, NULL, changes->entities);
      g_ptr_array_remove_index (self->members, i);
      continue;
    }
    member->is_retiring = member->has_left;
    g_autoptr (GList) live = self->needs_checkpoint ? g_hash_table_get_values (member->live) : NULL;
    for (const GList *l = live; l; l = l->next)
      g_ptr_array_add (changes->entities, gtop_entity_ref (l->data));
  }
}

GtopTick *gtop_merger_take (GtopMerger *self, guint64 time_ns, GtopTickFlags flags) {
  GtopTick *tick = self->pending;
  g_autoptr (GtopTick) changes = gtop_tick_new ();
  gboolean is_empty = tick->time_ns == 0;
  changes->time_ns = MAX (is_empty ? time_ns : tick->time_ns, self->time_ns);
  /* Time goes on between one process and the next, or old figures would never leave the window. */
  if (is_empty && self->has_streamed && !(flags & GTOP_TICK_LAST))
    changes->duration_ns =
        gtop_coverage_add (&self->streaming, changes->time_ns, changes->time_ns - self->time_ns);
  describe_members (self, changes, (flags & GTOP_TICK_LAST) != 0);
  describe_process (self, changes);
  gtop_tick_merge (tick, changes);
  gtop_tick_sort_entities (tick);
  if (gtop_tick_find (tick, GTOP_PROCESS_ID))
    add_up_levels (self, gtop_tick_counters (tick, GTOP_PROCESS_ID));
  tick->flags |= flags | (self->needs_checkpoint ? GTOP_TICK_CHECKPOINT : 0);
  self->needs_checkpoint = FALSE;
  self->time_ns = tick->time_ns;
  self->pending = gtop_tick_new ();
  return tick;
}
