/* Folds ticks into a rolling window and whole-run totals. Belongs to one thread; reads no clock. */
#pragma once

#include "record/tick.h"

#define GTOP_MAX_NESTING 256 /* of bins; a damaged input can even have a loop of them */
#define GTOP_GAPS_KEPT 5

/* All that is known of one entity. */
typedef struct GtopEntry GtopEntry;
struct GtopEntry {
  GtopEntity *entity;
  guint64 gone_at;                   /* 0 while it exists */
  GtopEntry *pipeline;               /* the outermost element around it; as of the last tick */
  GtopEntry *parent, *thread, *peer; /* nullable: those that @entity names; as of the last tick */
  guint index;                       /* in the model's list */
  guint sample_place;  /* among the last tick's samples, and so most likely in the other ticks too */
  GtopCounters run;    /* since the start */
  GtopCounters steady; /* the same, less start-up, pauses and buffering */

  /* A pad: the longest gap between buffers in each of its last few ticks with data. */
  guint64 gaps[GTOP_GAPS_KEPT];
  guint n_gaps;

  /* A pipeline. These are G_MAXUINT64 while it is not so. */
  guint64 active_since; /* it is meant to be moving data */
  guint64 steady_since; /* it is playing, and data has reached a sink */
  gboolean has_delivered;
};

typedef struct {
  guint64 window_ns;
  guint64 time_ns, duration_ns, lost;
  gboolean has_ended; /* the latest tick was the input's last */
  guint gone_to_keep;
  guint64 forgotten;  /* elements that have been gone so long that they were let go */
  GPtrArray *entries; /* of GtopEntry, oldest first */
  GHashTable *by_id;
  GQueue ticks;        /* of GtopTick: enough for the window and for a verdict, oldest first */
  GPtrArray *episodes; /* of GtopEpisode, with ages from @time_ns */
} GtopModel;

/* The least history that is kept, whatever the window. */
#define GTOP_RECENT_NS (2 * GTOP_SECOND)

GtopModel *gtop_model_new (guint64 window_ns);
void gtop_model_free (GtopModel *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopModel, gtop_model_free)

/* Takes @tick. */
void gtop_model_apply (GtopModel *self, GtopTick *tick);
/* Forgets all that was measured, and keeps the graph. */
void gtop_model_reset (GtopModel *self);
/* Returns: (transfer none) (nullable): valid until the next tick. */
GtopEntry *gtop_model_find (const GtopModel *self, guint32 id);
/* Points the entries at each other again, after their list or their entities have changed. */
void gtop_model_link (GtopModel *self);
/* Returns: (nullable): the oldest of the latest ticks that come closest to covering @span_ns. */
const GList *gtop_model_ticks_covering (const GtopModel *self, guint64 span_ns);
gboolean gtop_entry_is_steady_in (const GtopEntry *entry, const GtopTick *tick);
/* Returns 0 where the pad has had no data. */
guint64 gtop_entry_usual_gap (const GtopEntry *pad);
