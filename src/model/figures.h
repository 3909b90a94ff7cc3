/* The pipeline as a graph, with its figures over one stretch of time. Everything shown, exported or judged is
 * read from here. Times are ns; NAN means "not measured". Valid until the model's next tick. */
#pragma once

#include "model/sums.h"

#include <math.h>

typedef enum {
  GTOP_SCOPE_TICK,   /* the last one */
  GTOP_SCOPE_RECENT, /* about GTOP_RECENT_NS */
  GTOP_SCOPE_WINDOW,
  GTOP_SCOPE_RUN,
} GtopScope;

typedef struct GtopFigures GtopFigures;
typedef struct GtopElement GtopElement;
typedef struct GtopStage GtopStage;
typedef struct GtopPad GtopPad;
typedef struct GtopCopy GtopCopy;

/* Indexed by GtopField, from GTOP_CPU to GTOP_PAUSED. */
typedef struct {
  double in[GTOP_N_STATES];
} GtopTimes;

struct GtopPad {
  const GtopEntry *entry;
  const GtopEntity *entity;
  GtopElement *element;
  GtopPad *peer;    /* nullable */
  GtopStage *stage; /* nullable: the thread that carries its data */
  guint index;      /* in the figures' list */
  GtopCounters counters;
};

/* One element's part of one stage. */
typedef struct {
  GtopElement *element;
  GtopStage *stage;
  GtopTimes times;
} GtopShare;

/* How often an element was caught in one function. */
typedef struct {
  const GtopEntity *entity;
  double samples;
} GtopHeat;

struct GtopElement {
  const GtopFigures *figures;
  const GtopEntry *entry;
  const GtopEntity *entity;
  guint index;
  GtopElement *bin; /* nullable */
  const char *path;
  const char *label;                 /* its name, or its path where two share a name */
  const GPtrArray *inputs, *outputs; /* of GtopPad */
  const GPtrArray *shares;           /* of GtopShare */
  GArray *functions;                 /* nullable: of GtopHeat */
  double span;                       /* how long it was running */
  GtopTimes times;                   /* over all its threads */
  gboolean has_times, has_runnable;
  double app_time;          /* the part of its busy time that is the application's */
  const GtopPad *probe_pad; /* nullable: where most of that was spent */
  gboolean is_async;
  gboolean is_saturated; /* asynchronous, and its input waits while its output is free */
  double device_wait;    /* of a saturated element: the wait that is its input's queueing, and no work of that
                            thread */
  double deadline_wait;  /* of an aggregator: the starved time that it spent waiting on the clock */
  const GtopCopy *copy, *begun_copy;          /* see links.h, whose functions set and read them */
  GtopHistogram *durations[GTOP_LATENCY + 1]; /* each NULL until it is asked for */
  GtopCounters counters;                      /* its histograms have no bins: see gtop_element_durations */
};

/* A streaming thread, and the elements that share it. */
struct GtopStage {
  const GtopEntry *entry;
  const GtopEntity *entity;
  GtopCounters counters;
  GtopElement *owner;
  const GPtrArray *shares; /* of GtopShare */
  GtopTimes times;
  guint number; /* from 1, for people */
  guint index;
};

/* A device or one of its engines; devices.h makes sense of them. */
typedef struct {
  const GtopEntry *entry;
  GtopCounters counters;
} GtopDevicePart;

struct GtopFigures {
  const GtopModel *model;
  GtopScope scope;
  double duration;
  const GPtrArray *elements; /* bins too, oldest first */
  const GPtrArray *rows;     /* in the order of flow: all but bins with no time of their own */
  const GPtrArray *pads, *stages, *shares;
  const GPtrArray *device_parts;
  const GtopEntity *process; /* nullable */
  GtopCounters process_counters;
  GHashTable *spans;  /* nullable; see spans.h */
  GPtrArray *copies;  /* NULL until they are asked for; see links.h */
  gboolean is_steady; /* they hold no start-up, pause or buffering */
  GtopExtent extent;
  gpointer *of_entry; /* by the entry's index: its element, pad, stage or span */
  GtopArena arena;    /* all of the above is in it, but for @spans, @copies and the elements' functions */
};

/* With @steady_only, start-up, pauses and buffering are left out. */
GtopFigures *gtop_figures_new (const GtopModel *model, GtopScope scope, gboolean steady_only);
void gtop_figures_free (GtopFigures *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopFigures, gtop_figures_free)

/* Returns: (nullable) */
GtopElement *gtop_figures_element (const GtopFigures *self, guint32 id);
/* Returns: (nullable): the element, pad, stage or span, by @kind. */
gpointer gtop_figures_find (const GtopFigures *self, guint32 id, GtopKind kind);
/* With its bins, which are merged when first asked for: most figures are never asked. */
const GtopHistogram *gtop_element_durations (const GtopElement *self, GtopDurations which);
/* The process's CPU time that is no element's. */
double gtop_figures_unattributed_cpu (const GtopFigures *self);

static inline double gtop_busy (const GtopTimes *times) {
  return times->in[GTOP_CPU] + times->in[GTOP_WAIT] + times->in[GTOP_RUNNABLE];
}

/* Whether the element's time in @state was measured, given that it has times at all. */
static inline gboolean gtop_knows_state (const GtopElement *element, GtopField state) {
  return state == GTOP_RUNNABLE ? element->has_runnable
                                : state == GTOP_CPU || !(element->entity->flags & GTOP_CPU_ONLY);
}

static inline double gtop_value (const GtopCounters *counters, GtopField field) {
  return (double) gtop_count (counters, field);
}

/* @amount per second of @span. */
static inline double gtop_per_second (double amount, double span) {
  return span > 0 ? amount * GTOP_SECOND / span : NAN;
}
