/* Turns the events of other people's tracers into ticks. A reader moves the ledger's time, finds what an
 * event names (roster.h) and enters what it measured (measure.h). Times are ns. Belongs to one thread. */
#pragma once

#include "source/ledger/beat.h"
#include "source/ledger/names.h"
#include "source/ledger/recent.h"
#include "source/reader.h"

/* Several tracers may each see every buffer on a pad, so each keeps its own count. */
typedef enum {
  GTOP_SEEN_BUFFER, /* exact, so it alone counts where there is one */
  GTOP_SEEN_GAP,
  GTOP_SEEN_PROCTIME,
  GTOP_SEEN_STAY,
  GTOP_SEEN_TRANSIT,
  GTOP_SEEN_LEVEL,
  GTOP_N_WITNESSES
} GtopWitness;

/* An amount that is reported now and then, as what was added since the last report. */
typedef struct {
  gboolean has_begun;
  guint64 reported_at;
  double amount, period; /* in this tick */
  double rate;           /* the latest, per ns */
  guint64 unbilled;      /* time that passed before any rate was known */
  gboolean has_rate;
  double total;
  guint64 told;
} GtopPeriodic;

/* How the timed buffers of one pad lie in time, which tells work from waiting. */
typedef struct {
  guint64 arrival, departure; /* of the last one */
  guint64 n, n_held;
  guint64 held_buffers, held_time; /* in this tick */
  guint n_asked, n_released;       /* how often it left just as other elements made room */
  GtopBeat *beats; /* nullable: two, of arrivals and departures, since a buffer first took long */
} GtopStays;

/* An entity as it is now, and as the last tick described it. */
typedef struct {
  GtopEntity now; /* owns its texts */
  GtopEntity *told;
} GtopDraft;

typedef struct GtopPart GtopPart;

/* A pad. */
typedef struct {
  GtopPart *part;
  guint64 seen[GTOP_N_WITNESSES], counted;
  guint64 first_at, last_at;
  guint64 bytes, media; /* in this tick */
  guint64 last_transit;
  GtopStays proctimes, stays;
  GtopPeriodic periodic_buffers, periodic_bytes;
  GtopDraft draft;
} GtopPort;

enum {
  GTOP_LEVEL_OF_BUFFERS,
  GTOP_LEVEL_OF_BYTES,
  GTOP_LEVEL_OF_TIME,
  GTOP_N_LEVELS
};

/* An element. */
struct GtopPart {
  GtopPort *output; /* nullable: its first */
  GPtrArray *ports;
  GtopTally proctime, latency;
  double levels[GTOP_N_LEVELS], fill, level_weight; /* sums over this tick, each reading times its weight */
  guint64 level_at;
  guint64 dropped, dropped_told;
  gboolean counts_drops;
  GtopRole role;       /* as declared, or as its name suggests */
  gboolean is_blurred; /* so far its name has only been seen with '-' turned into '_' */
  char *address;       /* nullable: tells it from others of its name */
  guint64 billed_to;   /* its running time has been told up to here */
  guint64 lead;        /* running time before its first event, yet to be told */
  gboolean has_lead;
  GtopDraft draft;
};

/* A thread, or the process. */
typedef struct {
  guint64 cpu_total, read_at; /* the last reading */
  gboolean has_reading;
  GtopCounters counters; /* of this tick */
  GtopDraft draft;
  GtopDraft stand_in, share; /* a thread's CPU time is no one element's, so it gets a row of its own */
} GtopRunner;

typedef struct {
  const GtopPart *part;
  guint64 arrival, departure;
} GtopVisit;

#define GTOP_VISITS_KEPT 32

typedef struct {
  guint64 now; /* on the trace's clock, as are the next three */
  guint64 origin, tick_start, tick_end;
  guint64 interval, n_ticks, n_empty_ticks, lost;
  gboolean is_summary, has_begun, has_news;
  GPtrArray *parts, *threads;
  guint n_ports;
  GtopRunner process;
  GHashTable *parts_by_name, *parts_by_blur, *threads_by_name, *untracked;
  GtopNames spellings[4];             /* by GtopSpelling */
  GtopVisit visits[GTOP_VISITS_KEPT]; /* the latest timed buffers of all elements */
  guint n_visits;
  GtopRecent *recent; /* nullable */
} GtopLedger;

/* @name stands for the pipeline's, which such traces do not give. */
GtopLedger *gtop_ledger_new (const char *name, const GtopReadOptions *options);
void gtop_ledger_free (GtopLedger *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopLedger, gtop_ledger_free)

GtopTick *gtop_ledger_cut (GtopLedger *self, guint64 time);

/* As the next, for a @time before the tick's end. */
static inline void gtop_ledger_move (GtopLedger *self, guint64 time) {
  self->now = MAX (self->now, time);
  self->has_news = TRUE;
}

/* To be called before each event is entered; time never goes back.
 * Returns: (transfer full) (nullable): a tick that ended before @time, in which case call it again. */
static inline GtopTick *gtop_ledger_reach (GtopLedger *self, guint64 time) {
  GtopTick *tick = G_UNLIKELY (time >= self->tick_end) ? gtop_ledger_cut (self, time) : NULL;
  if (G_LIKELY (!tick))
    gtop_ledger_move (self, time);
  return tick;
}

/* Returns: (transfer full) (nullable): what has been entered since the last tick. */
GtopTick *gtop_ledger_flush (GtopLedger *self);
