#include "ui/widgets.h"

static int cells_for (GtopPane pane, double percent) {
  return isnan (percent) ? 0 : (int) nearbyint (CLAMP (percent, 0, 100) * pane.columns / 100);
}

void gtop_draw_busy_bar (GtopPane pane, const GtopElement *element) {
  double busy = gtop_read (element, "busy");
  /* Waiting for its own workers is work on a CPU. */
  int cpu_end = cells_for (
      pane, fmin (gtop_read (element, "cpu"), gtop_read (element, "on_cpu") + gtop_read (element, "wait")));
  int wait_end = cells_for (pane, busy - fmax (gtop_read (element, "runnable"), 0));
  for (int column = 0; column < cells_for (pane, busy); column++)
    if (column < cpu_end)
      gtop_pane_put (pane, column, 0, GTOP_STYLE_CPU, U'█');
    else if (column < wait_end)
      gtop_pane_put (pane, column, 0, GTOP_STYLE_WAIT, U'▒');
    else
      gtop_pane_put (pane, column, 0, GTOP_STYLE_RUNNABLE, U'░');
}

void gtop_draw_gauge (GtopPane pane, double percent) {
  for (int column = 0; column < pane.columns && !isnan (percent); column++) {
    gboolean is_filled = column < cells_for (pane, percent);
    gtop_pane_put (pane, column, 0, is_filled ? GTOP_STYLE_QUEUE : GTOP_STYLE_FAINT, is_filled ? U'█' : U'·');
  }
}

void gtop_draw_sparkline (GtopPane pane, const GtopHistory *history, const GtopElement *element,
                          const GtopMetric *metric) {
  static const gunichar levels[] = U"▁▂▃▄▅▆▇"; /* not the full block, which would run into the row above */
  double top = metric->unit == GTOP_UNIT_PERCENT ? 100 : 0;
  for (int ago = 0; ago < pane.columns; ago++)
    top = fmax (top, gtop_history_get (history, element->entity->id, metric, ago));
  for (int ago = 0; ago < pane.columns; ago++) {
    double value = gtop_history_get (history, element->entity->id, metric, ago);
    if (!isnan (value))
      gtop_pane_put (pane, pane.columns - 1 - ago, 0, GTOP_STYLE_HISTORY,
                     levels[value > 0 ? (int) nearbyint (6 * value / top) : 0]);
  }
}
