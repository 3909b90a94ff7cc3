#include "ui/device_panes.h"

#include "model/devices.h"
#include "model/links.h"
#include "ui/chart.h"
#include "ui/widgets.h"

#define SPARKLINE_COLUMNS 12
#define LEAST_SPARKLINE_COLUMNS 4
#define CHART_ROWS 6

static void draw_device (GtopPane row, const GtopScene *scene, const GtopDevice *device) {
  double loads[SPARKLINE_COLUMNS];
  for (guint ago = 0; ago < SPARKLINE_COLUMNS; ago++)
    loads[ago] = gtop_history_device_get (scene->history, device->entity->id, GTOP_TRACK_LOAD, ago);
  g_autofree char *figures = gtop_device_describe (device);
  int column = gtop_pane_printf (row, 0, 0, GTOP_STYLE_STRONG, "gpu ");
  int width = CLAMP (row.columns - column - 1 - gtop_text_width (figures), LEAST_SPARKLINE_COLUMNS,
                     SPARKLINE_COLUMNS);
  gtop_draw_points (gtop_pane_part (row, column, 0, width, 1), loads, 100);
  column = gtop_pane_text (row, column + width + 1, 0, GTOP_STYLE_TEXT, figures) + 2;
  if (column + gtop_text_width (device->entity->name) <= row.columns)
    gtop_pane_text (row, column, 0, GTOP_STYLE_FAINT, device->entity->name);
}

int gtop_draw_devices (GtopPane pane, const GtopScene *scene) {
  g_autoptr (GPtrArray) devices = gtop_figures_devices (scene->figures);
  int row = 0;
  GTOP_EACH (GtopDevice, device, devices)
    if (row < pane.rows)
      draw_device (gtop_pane_row (pane, row++), scene, device);
  g_autofree char *more = g_strdup_printf (" %d more not shown", (int) devices->len - row);
  if (row > 0 && row < (int) devices->len)
    gtop_pane_text_right (pane, row - 1, GTOP_STYLE_WARNING, more);
  return row;
}

void gtop_write_copies (GtopPage *page, const GtopElement *element) {
  g_autoptr (GPtrArray) copies = gtop_figures_copies (element->figures);
  GTOP_EACH (GtopCopy, copy, copies) {
    g_autofree char *text = copy->element == element ? gtop_copy_describe (copy) : NULL;
    if (text)
      gtop_page_text (page, 1, GTOP_STYLE_WARNING, text);
  }
}

static void write_device (GtopPage *page, const GtopScene *scene, const GtopDevice *device) {
  g_autofree char *title = gtop_device_title (device);
  int count = 1, index = 0;
  gtop_draw_heading (gtop_page_take (page, 1), title);
  for (GtopEngine engine = 0; engine < GTOP_N_ENGINES; engine++)
    count += device->engine_ids[engine] != 0;
  for (GtopEngine engine = 0; engine < GTOP_N_ENGINES; engine++) {
    g_autofree char *name = engine == GTOP_ENGINE_WHOLE
                                ? g_strdup ("GPU, all processes")
                                : g_strconcat ("GPU ", gtop_engine_name (engine), NULL);
    if (device->engine_ids[engine])
      gtop_draw_device_chart (gtop_page_panel (page, index++, count, CHART_ROWS), scene,
                              device->engine_ids[engine], GTOP_TRACK_LOAD, name, device->engine_pct[engine]);
  }
  gtop_draw_device_chart (gtop_page_panel (page, index, count, CHART_ROWS), scene, device->entity->id,
                          GTOP_TRACK_MEMORY, "GPU memory", device->memory_bytes);
}

void gtop_write_devices (GtopPage *page, const GtopScene *scene) {
  g_autoptr (GPtrArray) devices = gtop_figures_devices (scene->figures);
  GTOP_EACH (GtopDevice, device, devices)
    write_device (page, scene, device);
}
