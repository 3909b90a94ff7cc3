#include "model/summary.h"

static const char *state_of (const GtopEntity *pipeline) {
  static const char *const names[] = { "", "STOPPED", "STOPPED", "PAUSED", "PLAYING" };
  if ((pipeline->flags & GTOP_BUFFERING) && pipeline->state != GTOP_STATE_PLAYING)
    return "BUFFERING";
  if (pipeline->flags & GTOP_PREROLLING)
    return "PREROLLING";
  return pipeline->state < G_N_ELEMENTS (names) ? names[pipeline->state] : "";
}

GtopSummary gtop_summary_of (const GtopFigures *figures) {
  const GtopCounters *counters = &figures->process_counters;
  double span = gtop_counters_get (counters, GTOP_SPAN);
  const GtopEntity *pipeline = NULL, *process = figures->process;
  guint n_pipelines = 0;
  GTOP_EACH (GtopElement, element, figures->elements)
    if (!element->bin && element->entity->role == GTOP_ROLE_BIN) {
      n_pipelines++;
      if (!pipeline || element->entity->state > pipeline->state)
        pipeline = element->entity;
    }
  const GtopEntity *named = n_pipelines == 1 || !process ? pipeline : process;
  return (GtopSummary){
    .name = named && named->name ? named->name : "",
    .state = pipeline ? state_of (pipeline) : "",
    .cpu_pct = 100 * gtop_counters_get (counters, GTOP_CPU) / span,
    .cpu_limit_pct = process && process->millicores ? process->millicores / 10.0 : NAN,
    .unattributed_pct = 100 * gtop_figures_unattributed_cpu (figures) / span,
    .rss_bytes = gtop_counters_get (counters, GTOP_RSS_BYTES),
    .not_shown = gtop_count (counters, GTOP_UNTRACKED) + gtop_count (counters, GTOP_FORGOTTEN) +
                 (figures->scope == GTOP_SCOPE_RUN ? figures->model->forgotten : 0),
  };
}

GtopText gtop_summary_cpu (const GtopSummary *self) {
  GtopText result, used = gtop_format_percent (self->cpu_pct),
                   limit = gtop_format_percent (self->cpu_limit_pct);
  gboolean has_limit = !isnan (self->cpu_limit_pct);
  g_snprintf (result.text, sizeof result.text, "cpu %s%s%s", used.text, has_limit ? " of " : "",
              has_limit ? limit.text : "");
  return result;
}

GPtrArray *gtop_figures_sinks (const GtopFigures *figures) {
  GPtrArray *sinks = g_ptr_array_new ();
  GTOP_EACH (GtopElement, element, figures->rows)
    if (element->entity->role == GTOP_ROLE_SINK)
      g_ptr_array_add (sinks, element);
  return sinks;
}

double gtop_stage_percent (const GtopStage *stage, double ns) {
  double span = gtop_value (&stage->counters, GTOP_SPAN);
  return span > 0 && stage->owner->has_times ? 100 * ns / span : NAN;
}
