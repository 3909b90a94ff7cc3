/* The one record that every input yields: what changed and what was measured over a stretch of time. */
#pragma once

#include "record/arena.h"
#include "record/counters.h"
#include "record/entity.h"
#include "record/episode.h"

/* Stored in recordings: append only. */
typedef enum {
  GTOP_TICK_CHECKPOINT = 1 << 0, /* lists every live entity, so a reader can start here */
  GTOP_TICK_EXTRA = 1 << 1,      /* cut early to set start-up apart; no occasion to show figures */
  GTOP_TICK_SUSPENDED = 1 << 2,  /* the whole process stood still for part of it */
  GTOP_TICK_LAST = 1 << 3,
  GTOP_TICK_RESTART = 1 << 4, /* the first of another run: all before it is to be forgotten */
  GTOP_TICK_TOTALS = 1 << 5,  /* all the ticks before it, merged; read it or them, not both */
} GtopTickFlags;

typedef struct {
  guint32 id;
  GtopCounters counters;
} GtopSample;

/* Belongs to one thread at a time. */
typedef struct {
  guint64 time_ns; /* its end, since the start of the input */
  guint64 duration_ns;
  guint64 lost;        /* records before this one that could be neither kept nor merged */
  guint flags;         /* GtopTickFlags */
  GPtrArray *entities; /* of GtopEntity: new, changed or gone, oldest first */
  GPtrArray *samples;  /* of GtopSample, one per id */
  GHashTable *sample_index;
  GtopArena arena;     /* the samples lie in it, in the order in which they are read */
  GPtrArray *episodes; /* of GtopEpisode, oldest first */
} GtopTick;

GtopTick *gtop_tick_new (void);
void gtop_tick_free (gpointer self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopTick, gtop_tick_free)

/* Returns: (transfer none): the counters of entity @id, made empty if the tick has none yet. */
GtopCounters *gtop_tick_counters (GtopTick *self, guint32 id);
/* Returns: (transfer none) (nullable) */
const GtopCounters *gtop_tick_find (const GtopTick *self, guint32 id);
/* Frees the others. */
void gtop_tick_keep_samples (GtopTick *self, gboolean (*is_kept) (guint32 id, gconstpointer data),
                             gconstpointer data);
/* By id, which is by age. */
void gtop_tick_sort_entities (GtopTick *self);
/* Sets the pipeline as typed, or with NULL removes it. Returns: (transfer none) (nullable): the process, if
 * the tick lists it. */
GtopEntity *gtop_tick_set_launch_text (GtopTick *self, const char *text);
/* Extends @self by the tick that follows it. Nothing is lost but the boundary between them. */
void gtop_tick_merge (GtopTick *self, const GtopTick *later);
