#include "source/ledger/roster.h"

#include <math.h>

#define MAX_EMPTY_TICKS 100     /* the rest of a longer silence is one tick */
#define MAX_EMPTY_SAMPLES 20000 /* in them all, since two lines of a log can ask for them */
#define TICKS_PER_DOUBLING 8    /* in a summary */
#define TICKS_PER_CHECKPOINT 60
#define LEAST_QUESTIONS 5

GtopLedger *gtop_ledger_new (const char *name, const GtopReadOptions *options) {
  GtopLedger *self = g_new (GtopLedger, 1);
  *self = (GtopLedger){ .interval = options->interval_ns, .is_summary = options->is_summary };
  self->recent = options->keeps_events ? g_new0 (GtopRecent, 1) : NULL;
  gtop_roster_init (self, name);
  return self;
}

void gtop_ledger_free (GtopLedger *self) {
  gtop_roster_clear (self);
  g_free (self->recent);
  g_free (self);
}

static void describe (GtopDraft *draft, GtopTick *tick) {
  if (draft->told && gtop_entity_equal (draft->told, &draft->now) && !(tick->flags & GTOP_TICK_CHECKPOINT))
    return;
  g_clear_pointer (&draft->told, gtop_entity_unref);
  draft->told = gtop_entity_new (&draft->now);
  g_ptr_array_add (tick->entities, gtop_entity_ref (draft->told));
}

static guint64 buffers_seen (const GtopPort *port) {
  /* The first buffer has no gap before it. */
  guint64 most = port->seen[GTOP_SEEN_GAP] ? port->seen[GTOP_SEEN_GAP] + 1 : 0;
  for (GtopWitness witness = 0; witness < GTOP_N_WITNESSES; witness++)
    most = MAX (most, port->seen[witness]);
  return port->seen[GTOP_SEEN_BUFFER] ? port->seen[GTOP_SEEN_BUFFER] : most;
}

/* Reports do not fall on the ends of ticks, so it is their rate that carries over to @span. */
static void tell_periodic (GtopPeriodic *self, guint64 span, GtopCounters *counters, GtopField field) {
  if (self->period > 0) {
    self->rate = self->amount / self->period;
    self->has_rate = TRUE;
    self->amount = self->period = 0;
  }
  self->unbilled += span;
  if (!self->has_rate)
    return;
  self->total += self->rate * (double) self->unbilled;
  self->unbilled = 0;
  gtop_counters_put (counters, field, gtop_advance (&self->told, (guint64) MIN (self->total + 0.5, 1e19)));
}

static void tell_port (GtopPort *self, guint64 span, guint64 end, GtopTick *tick) {
  GtopCounters *counters = gtop_tick_counters (tick, self->draft.now.id);
  guint64 seen = buffers_seen (self);
  describe (&self->draft, tick);
  if (seen) {
    gtop_counters_put (counters, GTOP_BUFFERS, gtop_advance (&self->counted, seen));
    gtop_counters_put (counters, GTOP_IDLE, end - self->last_at);
  } else {
    tell_periodic (&self->periodic_buffers, span, counters, GTOP_BUFFERS);
  }
  if (self->seen[GTOP_SEEN_BUFFER])
    gtop_counters_put (counters, GTOP_BYTES, self->bytes);
  else
    tell_periodic (&self->periodic_bytes, span, counters, GTOP_BYTES);
  if (self->media)
    gtop_counters_put (counters, GTOP_MEDIA, self->media);
  self->bytes = self->media = 0;
}

/* An element with only periodic reports runs for the time that those cover, which keeps its counts exact. */
static guint64 take_span (GtopPart *self, guint64 end) {
  guint64 elapsed = gtop_advance (&self->billed_to, end), most = 0;
  const GtopPort *busiest = NULL;
  gboolean is_periodic = FALSE;
  double reported = 0;
  GTOP_EACH (GtopPort, port, self->ports) {
    const GtopPeriodic *periodic =
        port->periodic_buffers.has_begun ? &port->periodic_buffers : &port->periodic_bytes;
    is_periodic |= periodic->has_begun;
    reported = MAX (reported, periodic->period);
    if (buffers_seen (port) > most) {
      most = buffers_seen (port);
      busiest = port;
    }
  }
  if (!busiest)
    return is_periodic ? (guint64) reported : elapsed;
  /* It is first heard of when a buffer is done, and N buffers take N gaps. */
  if (!self->has_lead && most > 1) {
    self->lead = (busiest->last_at - busiest->first_at) / (most - 1);
    self->has_lead = TRUE;
  }
  elapsed += self->lead;
  self->lead = 0;
  return elapsed;
}

static void tell_levels (GtopPart *self, GtopCounters *counters) {
  if (self->level_weight <= 0)
    return;
  double ms = ceil (self->level_weight / GTOP_MS), scale = ms / self->level_weight;
  const struct {
    GtopField field;
    double value;
  } sums[] = { { GTOP_LEVEL_MS, ms },
               { GTOP_LEVEL_BUFFERS, scale * self->levels[GTOP_LEVEL_OF_BUFFERS] },
               { GTOP_LEVEL_BYTES, scale * self->levels[GTOP_LEVEL_OF_BYTES] },
               { GTOP_LEVEL_TIME_US, scale * self->levels[GTOP_LEVEL_OF_TIME] / GTOP_US },
               { GTOP_LEVEL_PERMILLE, scale * self->fill * 1000 } };
  for (guint i = 0; i < G_N_ELEMENTS (sums); i++)
    if (sums[i].value < 1e19)
      gtop_counters_put (counters, sums[i].field, (guint64) nearbyint (sums[i].value));
  memset (self->levels, 0, sizeof self->levels);
  self->fill = self->level_weight = 0;
}

/* Over all its pads. The counts for this tick start again. */
static GtopStays take_stays (GtopPart *self, gboolean of_proctime) {
  GtopStays sum = { 0 };
  GTOP_EACH (GtopPort, port, self->ports) {
    GtopStays *kinds[] = { &port->stays, &port->proctimes }, *stays = kinds[of_proctime];
    sum.n += stays->n;
    sum.n_held += stays->n_held;
    sum.n_asked += stays->n_asked;
    sum.n_released += stays->n_released;
    sum.held_buffers += stays->held_buffers;
    sum.held_time += stays->held_time;
    stays->held_buffers = stays->held_time = 0;
  }
  return sum;
}

static gboolean keeps_beat (const GtopPart *self, gboolean of_proctime) {
  GtopBeat *beats = !self->output ? NULL
                    : of_proctime ? self->output->proctimes.beats
                                  : self->output->stays.beats;
  return beats && (gtop_beat_is_kept (&beats[0]) || gtop_beat_is_kept (&beats[1]));
}

static void tell_times (GtopPart *self, GtopCounters *counters) {
  GtopEntity *entity = &self->draft.now;
  GtopStays timed = take_stays (self, TRUE);
  gboolean has_proctime = timed.n > 0;
  if (!has_proctime)
    timed = take_stays (self, FALSE);
  gboolean acts_as_queue = timed.n_asked >= LEAST_QUESTIONS && timed.n_released >= 0.7 * timed.n_asked;
  /* Proctime repeats whenever an element drains, which even the busiest encoder does at the end. */
  gboolean holds = timed.n_held * (has_proctime ? 2 : 10) > timed.n;
  entity->role = acts_as_queue && !entity->type                   ? GTOP_ROLE_QUEUE
                 : has_proctime && self->role == GTOP_ROLE_MERGER ? GTOP_ROLE_FILTER
                                                                  : self->role;
  entity->flags = (entity->flags & ~(GTOP_HOLDS | GTOP_ON_BEAT)) | (holds ? GTOP_HOLDS : 0) |
                  (keeps_beat (self, has_proctime) ? GTOP_ON_BEAT : 0);

  gtop_tally_drain (&self->proctime, &counters->proctime);
  gtop_tally_drain (&self->latency, &counters->latency);
  /* Where buffers pass one at a time, and wait for nothing else, their stay is the element's own time. */
  if (!has_proctime && timed.n > 0 && !holds && entity->role == GTOP_ROLE_FILTER &&
      !(entity->flags & GTOP_SYNCS))
    gtop_histogram_merge (&counters->proctime, &counters->latency);
  if (timed.held_buffers && timed.held_buffers <= counters->proctime.count) {
    gtop_counters_put (counters, GTOP_HELD_BUFFERS, timed.held_buffers);
    gtop_counters_put (counters, GTOP_HELD_TIME, timed.held_time);
  }
}

static void tell_part (GtopPart *self, guint64 end, GtopTick *tick) {
  GtopCounters *counters = gtop_tick_counters (tick, self->draft.now.id);
  guint64 span = take_span (self, end);
  gtop_counters_put (counters, GTOP_SPAN, span);
  tell_times (self, counters);
  tell_levels (self, counters);
  if (self->counts_drops)
    gtop_counters_put (counters, GTOP_DROPPED, gtop_advance (&self->dropped_told, self->dropped));
  describe (&self->draft, tick);
  GTOP_EACH (GtopPort, port, self->ports)
    tell_port (port, span, end, tick);
}

static void tell_runner (GtopRunner *self, GtopTick *tick) {
  describe (&self->draft, tick);
  if (self->counters.known)
    gtop_counters_merge (gtop_tick_counters (tick, self->draft.now.id), &self->counters);
  gtop_counters_clear (&self->counters);
}

static void tell_thread (GtopRunner *self, GtopTick *tick) {
  if (self->counters.known || self->stand_in.told) {
    self->draft.now.parent = self->stand_in.now.id;
    describe (&self->stand_in, tick);
    describe (&self->share, tick);
    gtop_counters_put (gtop_tick_counters (tick, self->stand_in.now.id), GTOP_SPAN,
                       gtop_count (&self->counters, GTOP_SPAN));
    gtop_counters_put (gtop_tick_counters (tick, self->share.now.id), GTOP_CPU,
                       gtop_count (&self->counters, GTOP_CPU));
  }
  tell_runner (self, tick);
}

static GtopTick *tick_until (GtopLedger *self, guint64 end) {
  GtopTick *tick = gtop_tick_new ();
  tick->time_ns = end - self->origin;
  tick->duration_ns = end - self->tick_start;
  tick->lost = self->lost;
  tick->flags = self->n_ticks++ % TICKS_PER_CHECKPOINT == 0 ? GTOP_TICK_CHECKPOINT : 0;
  if (g_hash_table_size (self->untracked))
    gtop_counters_put (&self->process.counters, GTOP_UNTRACKED, g_hash_table_size (self->untracked));
  tell_runner (&self->process, tick);
  GTOP_EACH (GtopRunner, thread, self->threads)
    tell_thread (thread, tick);
  GTOP_EACH (GtopPart, part, self->parts)
    tell_part (part, end, tick);
  self->now = self->tick_start = end;
  self->lost = 0;
  self->has_news = FALSE;
  return tick;
}

GtopTick *gtop_ledger_cut (GtopLedger *self, guint64 time) {
  if (!self->has_begun) {
    self->has_begun = TRUE;
    self->origin = self->tick_start = time;
    self->tick_end = time + self->interval;
    return NULL;
  }
  self->n_empty_ticks = self->has_news ? 0 : self->n_empty_ticks + 1;
  guint n_entities = self->parts->len + self->n_ports + self->threads->len;
  if (self->n_empty_ticks > MAX_EMPTY_TICKS || self->n_empty_ticks * n_entities > MAX_EMPTY_SAMPLES)
    self->tick_end = time - (time - self->tick_end) % self->interval;
  GtopTick *tick = tick_until (self, self->tick_end);
  if (self->is_summary && self->n_ticks % TICKS_PER_DOUBLING == 0)
    self->interval *= 2;
  self->tick_end += self->interval;
  return tick;
}

GtopTick *gtop_ledger_flush (GtopLedger *self) {
  GtopTick *tick = self->has_news || (self->has_begun && self->lost) ? tick_until (self, self->now) : NULL;
  if (tick && self->recent)
    gtop_recent_tell (self->recent, tick, self->now);
  return tick;
}
