#include "diagnose/vigil.h"

#include "diagnose/estimate.h"
#include "diagnose/stall.h"

typedef struct {
  gboolean has_ends;        /* of a stream, whose silences are measured */
  gboolean is_silent;       /* one of them still is, and for too long */
  const GtopEntry *resumed; /* nullable: one whose overlong silence ended within the tick */
  guint64 gap;
} Findings;

static const GtopTick *last_tick (const GtopModel *model) {
  return model->ticks.tail->data;
}

static gboolean is_sparse (const GtopEntry *pad) {
  return ((pad->entity->flags | (pad->peer ? pad->peer->entity->flags : 0)) & GTOP_SPARSE) != 0;
}

static void look_at (Findings *found, const GtopModel *model, const GtopSample *sample) {
  const GtopEntry *entry = gtop_model_find (model, sample->id);
  const GtopEntry *element = entry ? entry->parent : NULL;
  if (!element || !entry->pipeline ||
      !(element->entity->role == GTOP_ROLE_SINK ||
        (element->entity->role == GTOP_ROLE_SOURCE && (element->entity->flags & GTOP_LIVE))))
    return;
  found->has_ends = TRUE;
  guint64 idle = gtop_count (&sample->counters, GTOP_IDLE), gap = gtop_count (&sample->counters, GTOP_GAP);
  if ((double) MAX (idle, gap) < GTOP_STALL_NS || is_sparse (entry))
    return;
  GtopEntry earlier = *entry; /* a gap must not vouch for itself */
  GtopPad pad = { .entry = entry,
                  .entity = entry->entity,
                  .counters = sample->counters,
                  .element = &(GtopElement){ .figures = &(GtopFigures){ .model = model },
                                             .entity = element->entity } };
  found->is_silent |= gtop_pad_is_overdue (&pad);
  earlier.gaps[(earlier.n_gaps + GTOP_GAPS_KEPT - 1) % GTOP_GAPS_KEPT] = 0;
  pad.entry = &earlier;
  if (!found->resumed && !gtop_bin_gathers (element->parent) && (double) gap >= gtop_pad_patience (&pad) &&
      gap <= gtop_minus (model->time_ns, entry->pipeline->steady_since)) {
    found->resumed = entry;
    found->gap = gap;
  }
}

static Findings look (const GtopModel *model) {
  Findings found = { 0 };
  if (!(last_tick (model)->flags & GTOP_TICK_TOTALS) && !gtop_model_is_threadless (model))
    GTOP_EACH (GtopSample, sample, last_tick (model)->samples)
      if (gtop_counters_has (&sample->counters, GTOP_IDLE))
        look_at (&found, model, sample);
  return found;
}

gboolean gtop_vigil_suspects (const GtopModel *model) {
  Findings found = look (model);
  return found.is_silent || found.resumed;
}

/* A pause that begins and ends within one tick shows only in the threads' time. */
static gboolean was_paused (const GtopModel *model, const GtopEntry *pad, guint64 gap) {
  guint64 paused = 0;
  GTOP_EACH (GtopSample, sample, last_tick (model)->samples) {
    const GtopEntry *share = gtop_model_find (model, sample->id);
    if (share && share->entity->kind == GTOP_KIND_SHARE && share->entity->thread == pad->entity->thread)
      paused += gtop_count (&sample->counters, GTOP_PAUSED);
  }
  return (double) gtop_minus (gap, paused) < GTOP_STALL_NS;
}

void gtop_vigil_watch (GtopVigil *self, const GtopModel *model) {
  Findings found = self->stall ? (Findings){ 0 } : look (model);
  self->can_tell |= found.has_ends;
  /* The verdict never sees a stall that falls between two ticks. */
  gboolean was_judged =
      self->excused_at && self->excused_at >= gtop_minus (model->time_ns, last_tick (model)->duration_ns);
  g_autoptr (GPtrArray) verdicts = found.is_silent ? gtop_diagnose (model, FALSE, NULL) : NULL;
  const GtopVerdict *worst = verdicts ? verdicts->pdata[0] : NULL;
  if (worst && worst->kind == GTOP_VERDICT_STALLED)
    self->stall = g_strdup_printf ("at %s. %s", gtop_format_clock (model->time_ns).text, worst->text);
  else if (found.resumed && !was_judged && !was_paused (model, found.resumed, found.gap))
    self->stall =
        g_strdup_printf ("before %s. %s went without data for %s.", gtop_format_clock (model->time_ns).text,
                         found.resumed->parent->entity->name, gtop_format_time ((double) found.gap).text);
  else if (worst)
    self->excused_at = model->time_ns;
}

void gtop_vigil_clear (GtopVigil *self) {
  g_clear_pointer (&self->stall, g_free);
}
