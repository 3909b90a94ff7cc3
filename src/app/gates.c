#include "app/gates.h"

#include "app/complain.h"
#include "source/recording.h"

/* Before a suspect tick, so that the verdict knows the recent past and the usual gaps. */
#define LEAD_NS (60 * GTOP_SECOND)

static gboolean asks_for_stall (const GPtrArray *gates) {
  GTOP_EACH (GtopGate, gate, gates)
    if (!gate->metric)
      return TRUE;
  return FALSE;
}

void gtop_gates_watch (const GPtrArray *gates, GtopWatch *watch, const GtopModel *model) {
  if (!asks_for_stall (gates))
    return;
  if (((const GtopTick *) model->ticks.tail->data)->flags & GTOP_TICK_TOTALS)
    watch->skipped_ns = model->time_ns;
  gtop_vigil_watch (&watch->vigil, model);
}

/* The whole of every tick, read only around the suspect ones. */
typedef struct {
  GtopTapeReader *reader;
  GtopModel *model;
  guint64 patience, n_passed; /* in chances to skip */
} Replay;

static void replay_clear (Replay *self) {
  g_clear_pointer (&self->reader, gtop_tape_reader_free);
  g_clear_pointer (&self->model, gtop_model_free);
}

/* A search for totals can cost as much as the file is long, so those that find none ahead become rarer. */
static void skip_towards (Replay *self, const GtopTape *tape, guint64 time_ns) {
  if (self->model && self->n_passed++ < self->patience)
    return;
  GtopTapeMark mark = gtop_tape_find (tape, time_ns);
  gboolean is_ahead = !self->model || mark.time_ns > self->model->time_ns;
  self->patience = is_ahead ? 0 : 2 * self->patience + 1;
  self->n_passed = 0;
  if (!is_ahead)
    return;
  replay_clear (self);
  self->reader = gtop_tape_read (tape, mark);
  self->model = gtop_model_new (GTOP_RECENT_NS);
}

static void replay_until (Replay *self, const GtopTape *tape, guint64 time_ns) {
  if (!self->model || gtop_minus (time_ns, self->model->time_ns) > 2 * LEAD_NS)
    skip_towards (self, tape, gtop_minus (time_ns, LEAD_NS));
  for (GtopTick *tick; self->model->time_ns < time_ns && (tick = gtop_tape_next (self->reader));)
    gtop_model_apply (self->model, tick);
}

/* Skims a recording for long silences, several times faster than it can be read. */
static void look_back (GtopVigil *vigil, const GtopTape *tape, guint64 until_ns) {
  g_autoptr (GtopTapeReader) skimmer = gtop_tape_read (tape, (GtopTapeMark){ 0 });
  g_autoptr (GtopModel) outline = gtop_model_new (GTOP_RECENT_NS);
  Replay replay = { 0 };
  gtop_tape_keep_only (skimmer, GTOP_IDLE);
  for (GtopTick *tick; !vigil->stall && outline->time_ns < until_ns && (tick = gtop_tape_next (skimmer));) {
    gtop_model_apply (outline, tick);
    if (!gtop_vigil_suspects (outline)) {
      gtop_vigil_watch (vigil, outline);
      continue;
    }
    replay_until (&replay, tape, outline->time_ns);
    if (replay.model->ticks.length > 0)
      gtop_vigil_watch (vigil, replay.model);
  }
  replay_clear (&replay);
}

gboolean gtop_gates_pass (const GPtrArray *gates, const GtopWatch *watch, const GtopModel *model,
                          const char *path, const GtopComparison *comparison) {
  g_auto (GtopVigil) earlier = { 0 };
  g_autoptr (GtopTape) tape = watch->skipped_ns && path ? gtop_recording_tape (path) : NULL;
  if (tape) /* past the totals too, since a reader that starts there knows no usual gaps at first */
    look_back (&earlier, tape, model->time_ns);
  g_autoptr (GtopFigures) figures = gates->len ? gtop_figures_new (model, GTOP_SCOPE_RUN, FALSE) : NULL;
  /* With a part that was skipped and cannot be read again, only a stall that was seen is certain. */
  gboolean is_seen = !watch->skipped_ns || (!tape && watch->vigil.stall);
  GtopGateFacts facts = { figures, is_seen ? &watch->vigil : &earlier, comparison };
  gboolean passes = TRUE;
  GTOP_EACH (GtopGate, gate, gates) {
    g_autofree char *failure = gtop_gate_judge (gate, &facts);
    if (failure)
      gtop_complain ("gate failed: %s", failure);
    passes &= !failure;
  }
  return passes;
}
