#include "record/census.h"

#include <string.h>

#define MAX_DEVICES 256

typedef enum {
  ELEMENTS,
  THREADS,
  STAND_INS, /* elements that are threads seen from outside */
  DEVICES,
  OTHERS,
  N_GROUPS,
  TURNED_AWAY = N_GROUPS,
  GONE,
} Group;

static const guint limits[N_GROUPS] = { GTOP_MAX_ELEMENTS, GTOP_MAX_THREADS, GTOP_MAX_THREADS, MAX_DEVICES,
                                        GTOP_MAX_ENTITIES };

typedef struct {
  GtopEntity *entity;
  Group group;
  guint64 described_in; /* the number of a tick */
} Member;

struct GtopCensus {
  GHashTable *members; /* id to Member */
  guint sizes[GONE + 1];
  guint64 n_ticks;
};

static void member_free (gpointer self) {
  gtop_entity_unref (((Member *) self)->entity);
  g_free (self);
}

GtopCensus *gtop_census_new (void) {
  GtopCensus *self = g_new0 (GtopCensus, 1);
  self->members = g_hash_table_new_full (NULL, NULL, NULL, member_free);
  return self;
}

void gtop_census_free (GtopCensus *self) {
  g_hash_table_unref (self->members);
  g_free (self);
}

static Member *find (const GtopCensus *self, guint32 id) {
  return g_hash_table_lookup (self->members, GUINT_TO_POINTER (id));
}

static Group group_of (const GtopEntity *entity) {
  switch (entity->kind) {
  case GTOP_KIND_ELEMENT: return entity->flags & GTOP_CPU_ONLY ? STAND_INS : ELEMENTS;
  case GTOP_KIND_THREAD: return THREADS;
  case GTOP_KIND_DEVICE: return DEVICES;
  default: return OTHERS;
  }
}

static void move (GtopCensus *self, Member *member, Group group) {
  self->sizes[member->group]--;
  self->sizes[member->group = group]++;
  member->described_in = self->n_ticks;
}

/* An element's name is repeated in the path of all that is inside it. */
static void cut_name (GtopEntity *entity) {
  if (entity->kind != GTOP_KIND_FUNCTION && entity->name && strlen (entity->name) > GTOP_MAX_NAME_BYTES)
    *g_utf8_find_prev_char (entity->name, entity->name + GTOP_MAX_NAME_BYTES + 1) = '\0';
}

static gboolean admit (GtopCensus *self, GtopEntity *entity, GtopTick *tick) {
  Member *member = find (self, entity->id);
  if (member ? member->entity->kind != entity->kind
             : g_hash_table_size (self->members) >= GTOP_MAX_ENTITIES) {
    tick->lost++;
    return FALSE;
  }
  if (!member) {
    member = g_new (Member, 1);
    *member = (Member){ .group = GONE };
    self->sizes[GONE]++;
    g_hash_table_insert (self->members, GUINT_TO_POINTER (entity->id), member);
  }
  cut_name (entity);
  g_clear_pointer (&member->entity, gtop_entity_unref);
  member->entity = gtop_entity_ref (entity);
  Group group = group_of (entity);
  gboolean has_room = member->group == group || self->sizes[group] < limits[group];
  move (self, member, entity->flags & GTOP_GONE ? GONE : has_room ? group : TURNED_AWAY);
  return member->group != TURNED_AWAY;
}

/* Those that go in this tick make room for those that come in it, in whatever order they are listed. */
static void let_leave (GtopCensus *self, const GtopTick *tick) {
  GTOP_EACH (GtopEntity, entity, tick->entities) {
    Member *member = find (self, entity->id);
    if (member && member->entity->kind == entity->kind)
      move (self, member, entity->flags & GTOP_GONE ? GONE : member->group);
  }
}

/* With @farewells, the tick is a checkpoint: what it does not list went during records that were lost. */
static void sweep (GtopCensus *self, GPtrArray *farewells) {
  gboolean is_crowded = self->sizes[GONE] > 2 * GTOP_MAX_GONE;
  GHashTableIter iter;
  Member *member;
  g_hash_table_iter_init (&iter, self->members);
  while ((farewells || is_crowded) && g_hash_table_iter_next (&iter, NULL, (gpointer *) &member)) {
    if (is_crowded && member->group == GONE && member->described_in + 1 < self->n_ticks) {
      self->sizes[GONE]--;
      g_hash_table_iter_remove (&iter);
    } else if (farewells && member->group != GONE && member->described_in < self->n_ticks) {
      GtopEntity gone = *member->entity;
      gone.flags |= GTOP_GONE;
      if (member->group != TURNED_AWAY)
        g_ptr_array_add (farewells, gtop_entity_new (&gone));
      move (self, member, GONE);
    }
  }
}

static gboolean is_admitted (guint32 id, gconstpointer self) {
  const Member *member = find (self, id);
  return member && member->group != TURNED_AWAY;
}

static void check_samples (const GtopCensus *self, GtopTick *tick) {
  gtop_tick_keep_samples (tick, is_admitted, self);
  if (self->sizes[TURNED_AWAY] > 0) {
    GtopCounters *process = gtop_tick_counters (tick, GTOP_PROCESS_ID);
    gtop_counters_put (process, GTOP_UNTRACKED,
                       gtop_count (process, GTOP_UNTRACKED) + self->sizes[TURNED_AWAY]);
  }
}

void gtop_census_check (GtopCensus *self, GtopTick *tick) {
  self->n_ticks++;
  if (tick->flags & GTOP_TICK_RESTART) {
    g_hash_table_remove_all (self->members);
    memset (self->sizes, 0, sizeof self->sizes);
  }
  g_autoptr (GPtrArray) listed = NULL;
  if (tick->entities->len > 0 || (tick->flags & GTOP_TICK_CHECKPOINT)) {
    let_leave (self, tick);
    listed = tick->entities;
    tick->entities = g_ptr_array_new_full (listed->len, gtop_entity_unref);
    sweep (self, tick->flags & GTOP_TICK_CHECKPOINT ? tick->entities : NULL);
    GTOP_EACH (GtopEntity, entity, listed)
      if (admit (self, entity, tick))
        g_ptr_array_add (tick->entities, gtop_entity_ref (entity));
  }
  check_samples (self, tick);
}
