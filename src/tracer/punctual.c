#include "tracer/punctual.h"

#define PERIOD_NS (250 * GTOP_MS)
#define LEAST_LATE_NS (40 * GTOP_MS) /* above what a scheduler adds on a machine that is merely busy */
#define SPREADS 4                    /* late is also this many times the spread of the usual gaps */
#define LEAST_BUFFERS 10             /* the pace is known after these, or after SETTLED_PERIODS */
#define SETTLED_PERIODS 8
#define DROP_RUN_NS (500 * GTOP_MS) /* drops closer together than this are one event */
#define WARM_UP_NS (250 * GTOP_MS)

gboolean gtop_has_alarms;

static void raise_alarm (GtopFlight *flight, const GtopAlarm *alarm) {
  GTOP_RING_PUT (flight->alarms, flight->n_alarms, alarm);
  GTOP_PUBLISH (gtop_has_alarms, TRUE);
}

static gboolean has_played_since (const GtopNode *sink, guint64 time) {
  guint64 playing_since = GTOP_LOAD (sink->playing_since);
  return playing_since > GTOP_LOAD (sink->paused_since) && playing_since <= time;
}

void gtop_pace_restart (GtopPace *self, guint64 now, guint64 buffers) {
  self->longest[self->n_periods = 0] = 0;
  self->period_start = now;
  self->first_buffer = buffers;
}

/* Periods in which no gap was notable are closed only now. */
static void close_periods (GtopPace *self, guint64 until) {
  guint64 passed = gtop_minus (until, self->period_start) / PERIOD_NS;
  for (guint i = 0; i < MIN (passed, GTOP_PACE_PERIODS); i++)
    self->longest[++self->n_periods % GTOP_PACE_PERIODS] = 0;
  self->period_start += passed * PERIOD_NS;
}

/* Not qsort, which may allocate. */
static guint sort_periods (const GtopPace *self, guint64 *sorted) {
  guint n = CLAMP (self->n_periods, 1, GTOP_PACE_PERIODS - 1);
  for (guint i = 0; i < n; i++) {
    guint64 gap = self->longest[self->n_periods ? (self->n_periods - 1 - i) % GTOP_PACE_PERIODS : 0];
    guint at = i;
    for (; at > 0 && sorted[at - 1] > gap; at--)
      sorted[at] = sorted[at - 1];
    sorted[at] = gap;
  }
  return n;
}

void gtop_pace_check (GtopPace *self, GtopFlight *flight, const GtopNode *sink, guint64 now, guint64 gap,
                      guint64 buffers) {
  if (!has_played_since (sink, now - gap)) {
    gtop_pace_restart (self, now, buffers);
    return;
  }
  close_periods (self, now - gap);
  gboolean is_settled = self->n_periods >= SETTLED_PERIODS;
  if (gap > LEAST_LATE_NS && (is_settled || buffers >= self->first_buffer + LEAST_BUFFERS)) {
    guint64 sorted[GTOP_PACE_PERIODS];
    guint n = sort_periods (self, sorted);
    guint64 usual = sorted[(n - 1) / 2], spread = sorted[(n - 1) * 3 / 4] - usual;
    if (gap > usual + MAX (MAX (LEAST_LATE_NS, usual / 4), SPREADS * spread))
      raise_alarm (flight, &(GtopAlarm){ now, gap - usual, gap, usual, .last_at = now, .sink = sink->id,
                                         .is_settled = is_settled });
  }
  guint64 *longest = &self->longest[self->n_periods % GTOP_PACE_PERIODS];
  *longest = MAX (*longest, gap);
  /* A gap of several periods is one. */
  self->period_start = MAX (self->period_start, gtop_minus (now, PERIOD_NS));
}

void gtop_note_drop (GtopFlight *flight, const GtopNode *sink, guint64 now, guint64 late) {
  if (!has_played_since (sink, gtop_minus (now, WARM_UP_NS)))
    return;
  for (gsize back = 1; back <= MIN (flight->n_alarms, GTOP_ALARMS); back++) {
    GtopAlarm *alarm = &flight->alarms[(flight->n_alarms - back) % GTOP_ALARMS];
    if (alarm->sink == sink->id && now < alarm->last_at + DROP_RUN_NS) {
      GTOP_ADD (alarm->dropped, 1);
      GTOP_STORE (alarm->last_at, now);
      return;
    }
  }
  raise_alarm (flight, &(GtopAlarm){ now, late, .dropped = 1, .last_at = now, .sink = sink->id });
}
