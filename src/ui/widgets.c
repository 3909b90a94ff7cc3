#include "ui/widgets.h"

#include "ui/keys.h"

static int cells_for (GtopPane pane, double percent) {
  return isnan (percent) ? 0 : (int) nearbyint (CLAMP (percent, 0, 100) * pane.columns / 100);
}

gunichar gtop_state_symbol (GtopField state) {
  return U"█▒░~×·_"[state];
}

GtopStyle gtop_state_style (GtopField state) {
  static const GtopStyle styles[GTOP_N_STATES] = { GTOP_STYLE_CPU,   GTOP_STYLE_WAIT,    GTOP_STYLE_RUNNABLE,
                                                   GTOP_STYLE_CLOCK, GTOP_STYLE_BLOCKED, GTOP_STYLE_STARVED,
                                                   GTOP_STYLE_FAINT };
  return styles[state];
}

static void put_state (GtopPane pane, int column, GtopField state) {
  gtop_pane_put (pane, column, 0, gtop_state_style (state), gtop_state_symbol (state));
}

void gtop_draw_state_legend (GtopPane pane, int column, GtopField n_states) {
  for (GtopField state = 0; state < n_states; state++) {
    put_state (pane, column, state);
    column = gtop_pane_printf (pane, column + 1, 0, GTOP_STYLE_TEXT, " %s  ", gtop_state_name (state));
  }
}

void gtop_draw_busy_bar (GtopPane pane, const GtopElement *element) {
  double busy = gtop_read (element, "busy");
  /* Waiting for its own workers is work on a CPU. */
  int cpu_end = cells_for (
      pane, fmin (gtop_read (element, "cpu"), gtop_read (element, "on_cpu") + gtop_read (element, "wait")));
  int wait_end = cells_for (pane, busy - fmax (gtop_read (element, "runnable"), 0));
  gboolean knows_cause = !isnan (gtop_read (element, "wait"));
  for (int column = 0; column < cells_for (pane, busy); column++)
    if (!knows_cause)
      gtop_pane_put (pane, column, 0, GTOP_STYLE_HISTORY, U'▓');
    else
      put_state (pane, column, column < cpu_end ? GTOP_CPU : column < wait_end ? GTOP_WAIT : GTOP_RUNNABLE);
}

void gtop_draw_state_bar (GtopPane pane, GtopField state, double percent) {
  for (int column = 0; column < cells_for (pane, percent); column++)
    put_state (pane, column, state);
}

void gtop_draw_stacked_bar (GtopPane pane, const GtopStage *stage) {
  const GtopTimes *times = &stage->times;
  double total = 0, so_far = 0;
  for (GtopField state = 0; state < GTOP_N_STATES; state++)
    total += times->in[state];
  total = gtop_knows_state (stage->owner, GTOP_WAIT) ? total : gtop_value (&stage->counters, GTOP_SPAN);
  int column = 0;
  for (GtopField state = 0; state < GTOP_N_STATES && total > 0; state++) {
    so_far += times->in[state];
    for (; column < cells_for (pane, 100 * so_far / total); column++)
      put_state (pane, column, state);
  }
}

void gtop_draw_gauge (GtopPane pane, double percent) {
  for (int column = 0; column < pane.columns && !isnan (percent); column++) {
    gboolean is_filled = column < cells_for (pane, percent);
    gtop_pane_put (pane, column, 0, is_filled ? GTOP_STYLE_QUEUE : GTOP_STYLE_FAINT, is_filled ? U'█' : U'·');
  }
}

double gtop_level_at (const GtopPad *output, const char *key) {
  GtopElement lane = { .counters = output->counters };
  return gtop_read (gtop_counters_has (&output->counters, GTOP_LEVEL_MS) ? &lane : output->element, key);
}

void gtop_draw_points (GtopPane pane, const double *values, double least_top) {
  static const gunichar levels[] = U"▁▂▃▄▅▆▇"; /* not the full block, which would run into the row above */
  double top = least_top;
  for (int ago = 0; ago < pane.columns; ago++)
    top = fmax (top, values[ago]);
  for (int ago = 0; ago < pane.columns; ago++)
    if (!isnan (values[ago]))
      gtop_pane_put (pane, pane.columns - 1 - ago, 0, GTOP_STYLE_HISTORY,
                     levels[values[ago] > 0 ? (int) nearbyint (6 * values[ago] / top) : 0]);
}

void gtop_draw_sparkline (GtopPane pane, const GtopHistory *history, const GtopElement *element,
                          const GtopMetric *metric) {
  g_autofree double *values = g_new0 (double, MAX (pane.columns, 1));
  for (int ago = 0; ago < pane.columns; ago++)
    values[ago] = gtop_history_get (history, element->entity->id, metric, ago);
  gtop_draw_points (pane, values, metric->unit == GTOP_UNIT_PERCENT ? 100 : 0);
}

int gtop_key_width (int key, const char *label) {
  g_autofree char *name = gtop_key_name (key);
  return gtop_text_width (name) + gtop_text_width (label) + 3;
}

int gtop_draw_key (GtopPane pane, int column, int end, int key, const char *label) {
  g_autofree char *name = gtop_key_name (key);
  GtopPane place = gtop_pane_part (pane, column, 0, gtop_key_width (key, label), 1);
  if (column + gtop_key_width (key, label) > end)
    return column;
  gtop_pane_printf (place, gtop_pane_printf (place, 0, 0, GTOP_STYLE_KEY, " %s ", name), 0,
                    GTOP_STYLE_KEY_LABEL, "%s ", label);
  gtop_pane_set_target (place, GTOP_TARGET_KEY, key);
  return column + place.columns;
}
