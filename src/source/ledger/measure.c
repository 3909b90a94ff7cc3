#include "source/ledger/measure.h"

#include <math.h>

#define MAX_NS (1000000 * GTOP_SECOND) /* more is a negative difference, or "none" */
#define ECHO_NS (200 * GTOP_US)
#define LEAST_WAIT_NS (500 * GTOP_US)
#define LEAST_BEAT_NS (4 * GTOP_MS) /* less is too small a part of a frame to be blamed */
#define FIRST_QUESTIONS 64
#define QUESTION_EVERY 256

void gtop_enter_buffer (GtopLedger *ledger, GtopPort *port, guint64 bytes, guint64 duration) {
  if (!port)
    return;
  gtop_enter_sighting (ledger, port, GTOP_SEEN_BUFFER);
  port->bytes += bytes;
  port->media += duration < MAX_NS ? duration : 0;
}

/* A full queue lets a buffer go when the elements after it are done with the one before: their work starts at
 * its previous departure and ends at this one. An element that works leaves in its own time. */
static gboolean is_released (const GtopLedger *ledger, const GtopPart *part, guint64 previous,
                             guint64 departure) {
  guint64 gap = departure - previous, slack = gap / 20;
  gboolean starts = FALSE, ends = FALSE;
  for (guint i = 0; i < GTOP_VISITS_KEPT; i++) {
    const GtopVisit *visit = &ledger->visits[i];
    if (!visit->part || visit->part == part || visit->part->role == GTOP_ROLE_QUEUE ||
        visit->arrival + slack < previous || visit->departure - visit->arrival < gap / 10)
      continue;
    starts |= visit->arrival < previous + slack;
    ends |= visit->departure + slack > departure;
  }
  return starts && ends;
}

static void note_beat (GtopStays *stays, guint64 departure, guint64 ns) {
  if (!stays->beats)
    stays->beats = g_new0 (GtopBeat, 2);
  gtop_beat_add (&stays->beats[0], departure - ns);
  gtop_beat_add (&stays->beats[1], departure);
}

static inline void note_visit (GtopLedger *ledger, const GtopPart *part, GtopStays *stays, guint64 departure,
                               guint64 ns, gboolean is_held) {
  if (is_held) {
    stays->n_held++;
    stays->held_buffers++;
    stays->held_time += ns;
  } else if ((stays->n < FIRST_QUESTIONS || stays->n % QUESTION_EVERY == 0) && stays->n > 0 &&
             ns >= LEAST_WAIT_NS && departure > stays->departure && 2 * ns > departure - stays->departure) {
    stays->n_asked++;
    stays->n_released += is_released (ledger, part, stays->departure, departure);
  }
  if (G_UNLIKELY (ns >= LEAST_BEAT_NS || stays->beats))
    note_beat (stays, departure, ns);
  stays->n++;
  stays->arrival = departure - ns;
  stays->departure = departure;
  ledger->visits[ledger->n_visits++ % GTOP_VISITS_KEPT] = (GtopVisit){ part, stays->arrival, departure };
}

void gtop_enter_proctime (GtopLedger *ledger, GtopPort *output, guint64 ns) {
  if (!output || ns >= MAX_NS)
    return;
  GtopStays *stays = &output->proctimes;
  /* Moved on, here and for a stay, so that no arrival lies before 0. */
  guint64 departure = ledger->now + MAX_NS, gap = departure - stays->departure;
  /* A second output for one input is timed from the same arrival, and so includes what followed the first. */
  gboolean is_repeat = departure - ns - stays->arrival + gap / 4 < gap / 2 && stays->n > 0;
  note_visit (ledger, output->part, stays, departure, ns, is_repeat);
  gtop_tally_add (&output->part->proctime, ns, 1);
  gtop_recent_add (ledger->recent,
                   (GtopRecentEvent){ &output->part->draft.now, ledger->now, ns, GTOP_SLICE_STAY });
  gtop_enter_sighting (ledger, output, GTOP_SEEN_PROCTIME);
}

void gtop_enter_stay (GtopLedger *ledger, GtopPort *output, guint64 departure, guint64 ns) {
  if (!output || ns >= MAX_NS)
    return;
  GtopStays *stays = &output->stays;
  departure += MAX_NS;
  /* It came in before the previous one had left. */
  gboolean overlaps = departure - ns + GTOP_US < stays->departure && departure >= stays->departure;
  note_visit (ledger, output->part, stays, departure, ns, overlaps);
  gtop_tally_add (&output->part->latency, ns, 1);
  if (output->proctimes.n == 0)
    gtop_recent_add (ledger->recent,
                     (GtopRecentEvent){ &output->part->draft.now, departure - MAX_NS, ns, GTOP_SLICE_STAY });
  gtop_enter_sighting (ledger, output, GTOP_SEEN_STAY);
}

void gtop_enter_transit (GtopLedger *ledger, GtopPort *from, GtopPort *to, guint64 ns) {
  if (from)
    from->part->role = GTOP_ROLE_SOURCE;
  if (!to || ns >= MAX_NS)
    return;
  if (!(to->draft.now.flags & GTOP_OUTPUT)) {
    /* GstShark reports twice a buffer that goes from a source straight to a sink. */
    if (ns == to->last_transit && ledger->now - to->last_at < ECHO_NS && to->seen[GTOP_SEEN_TRANSIT] > 0) {
      to->last_transit = GTOP_NO_TIME;
      return;
    }
    to->last_transit = ns;
    to->part->role = GTOP_ROLE_SINK;
    gtop_tally_add (&to->part->latency, ns, 1);
  }
  gtop_enter_sighting (ledger, to, GTOP_SEEN_TRANSIT);
}

void gtop_enter_level (GtopLedger *ledger, GtopPort *output, const guint64 levels[GTOP_N_LEVELS],
                       const guint64 limits[GTOP_N_LEVELS]) {
  if (!output)
    return;
  GtopPart *queue = output->part;
  /* A reading stands for the time since the last, so that a burst does not outweigh a long wait. */
  double weight = output->seen[GTOP_SEEN_LEVEL] ? (double) (ledger->now - queue->level_at + 1) : 1;
  double fill = NAN;
  for (guint i = 0; i < GTOP_N_LEVELS; i++) {
    queue->levels[i] += weight * (double) levels[i];
    double share = limits[i] ? (double) MIN (levels[i], limits[i]) / (double) limits[i] : NAN;
    fill = share > fill || isnan (fill) ? share : fill;
  }
  queue->fill += weight * fill;
  queue->level_weight += weight;
  queue->level_at = ledger->now;
  gtop_recent_add (ledger->recent, (GtopRecentEvent){ &queue->draft.now, ledger->now,
                                                      levels[GTOP_LEVEL_OF_BUFFERS], GTOP_SLICE_LEVEL });
  queue->role = GTOP_ROLE_QUEUE;
  gtop_enter_sighting (ledger, output, GTOP_SEEN_LEVEL);
}

static void enter_periodic (const GtopLedger *ledger, GtopPeriodic *self, double amount) {
  if (self->has_begun && amount >= 0 && amount < 1e15) {
    self->amount += amount;
    self->period += (double) (ledger->now - self->reported_at);
  }
  self->has_begun = TRUE;
  self->reported_at = ledger->now;
}

void gtop_enter_frame_count (GtopLedger *ledger, GtopPort *port, double frames) {
  if (port)
    enter_periodic (ledger, &port->periodic_buffers, frames);
}

void gtop_enter_bit_count (GtopLedger *ledger, GtopPort *port, double bits) {
  if (port)
    enter_periodic (ledger, &port->periodic_bytes, bits / 8);
}

void gtop_enter_core_loads (GtopLedger *ledger, const float *loads, guint n_cores) {
  double sum = 0, peak = 0;
  guint n = 0;
  for (guint i = 0; i < n_cores; i++)
    if (loads[i] >= 0 && loads[i] <= 101) { /* a core that is offline reads as NaN */
      sum += loads[i];
      peak = MAX (peak, loads[i]);
      n++;
    }
  if (n == 0)
    return;
  GtopCounters *counters = &ledger->process.counters;
  gtop_counters_put (counters, GTOP_LOAD_READINGS, 1);
  gtop_counters_put (counters, GTOP_LOAD_PERMILLE, (guint64) nearbyint (10 * sum / n));
  gtop_counters_put (counters, GTOP_LOAD_PEAK_PERMILLE, (guint64) nearbyint (10 * peak));
  ledger->process.draft.now.millicores = 1000 * n_cores;
}

static void enter_cpu (const GtopLedger *ledger, GtopRunner *runner, guint64 used) {
  if (runner->has_reading) {
    gtop_counters_put (&runner->counters, GTOP_CPU, used);
    gtop_counters_put (&runner->counters, GTOP_SPAN, ledger->now - runner->read_at);
  }
  runner->has_reading = TRUE;
  runner->read_at = ledger->now;
}

void gtop_enter_cpu_time (GtopLedger *ledger, GtopRunner *runner, guint64 total) {
  if (!runner)
    return;
  /* Lines come slightly out of order; a long step back is a new thread or process under the old id. */
  if (total + GTOP_SECOND / 10 < runner->cpu_total)
    runner->cpu_total = total;
  enter_cpu (ledger, runner, gtop_advance (&runner->cpu_total, total));
}

void gtop_enter_cpu_load (GtopLedger *ledger, GtopRunner *runner, double percent) {
  if (runner && percent >= 0 && percent < 1e6)
    enter_cpu (ledger, runner, (guint64) (percent / 100 * (double) (ledger->now - runner->read_at)));
}
