#include "ui/tracks.h"

#include "ui/widgets.h"

#define LEFT 3
#define LABEL_WIDTH 16

typedef struct {
  GtopPage *page;
  gint64 start;
  double ns_per_column;
  int columns;
  const char *culprit; /* nullable */
} Axis;

static double column_at (const Axis *axis, gint64 time) {
  return (double) (time - axis->start) / axis->ns_per_column;
}

/* Returns the part of the next row that is over the axis. */
static GtopPane take_row (const Axis *axis, GtopStyle style, const char *label) {
  GtopPane row = gtop_page_take (axis->page, 1);
  gtop_pane_name (gtop_pane_part (row, LEFT, 0, LABEL_WIDTH - 1, 1), style, label);
  return gtop_pane_part (row, LEFT + LABEL_WIDTH, 0, axis->columns, 1);
}

/* Fills @cells with the slice of @kind that takes most of each column; of nested spans, the innermost.
 * Returns FALSE if there is none. */
static gboolean rasterise (const Axis *axis, const GtopSliceTrack *track, GtopSliceKind kind,
                           const GtopSlice **cells) {
  g_autofree double *covered = g_new0 (double, axis->columns);
  gboolean has_any = FALSE;
  for (guint i = 0; i < track->slices->len; i++) {
    const GtopSlice *slice = &g_array_index (track->slices, GtopSlice, i);
    double left = column_at (axis, slice->start),
           right = column_at (axis, slice->start + (gint64) slice->length);
    for (int column = (int) left; slice->kind == kind && column < axis->columns && column < right; column++) {
      double share = MIN (MIN (right, column + 1) - MAX (left, column), 0.5);
      if (share > covered[column]) {
        covered[column] = share;
        cells[column] = slice;
        has_any = TRUE;
      }
    }
  }
  return has_any;
}

static void draw_names (const Axis *axis, GtopPane row, const GtopSlice **cells) {
  for (int left = 0, right = 1; left < axis->columns; left = right++) {
    const char *name = cells[left] ? cells[left]->name : NULL;
    while (name && right < axis->columns && cells[right] && cells[right]->name == name)
      right++;
    if (!name)
      continue;
    GtopStyle style = g_strcmp0 (name, axis->culprit) == 0 ? GTOP_STYLE_WARNING : GTOP_STYLE_TEXT;
    gtop_pane_put (row, left, 0, GTOP_STYLE_FAINT, U'│');
    if (right - left > 2)
      gtop_pane_text (gtop_pane_part (row, left + 1, 0, right - left - 1, 1), 0, 0, style, name);
  }
}

static void write_thread (const Axis *axis, const GtopSliceTrack *track) {
  g_autofree const GtopSlice **own = g_new0 (const GtopSlice *, axis->columns);
  g_autofree const GtopSlice **spans = g_new0 (const GtopSlice *, axis->columns);
  if (!rasterise (axis, track, GTOP_SLICE_OWN, own))
    return;
  GtopPane row = take_row (axis, GTOP_STYLE_STRONG, track->name);
  for (int column = 0; column < axis->columns; column++)
    if (own[column])
      gtop_pane_put (row, column, 0, gtop_state_style (gtop_slice_state (own[column])),
                     gtop_state_symbol (gtop_slice_state (own[column])));
  draw_names (axis, take_row (axis, GTOP_STYLE_FAINT, "  in"), own);
  if (rasterise (axis, track, GTOP_SLICE_SPAN, spans))
    draw_names (axis, take_row (axis, GTOP_STYLE_FAINT, "  spans"), spans);
}

static void write_scale (const Axis *axis) {
  GtopPane row = take_row (axis, GTOP_STYLE_FAINT, "THREAD");
  int arrival = MIN ((int) column_at (axis, 0), axis->columns - 1);
  for (int column = 0; column < axis->columns; column++)
    gtop_pane_put (row, column, 0, GTOP_STYLE_FAINT, U'─');
  gtop_pane_printf (row, 0, 0, GTOP_STYLE_FAINT, "-%s ", gtop_format_time ((double) -axis->start).text);
  gtop_pane_text (row, MAX (arrival - 9, 0), 0, GTOP_STYLE_WARNING, " arrival ▼");
}

/* Devices are read once a tick, so a column has the load of the tick that it lies in. */
static void write_device (const Axis *axis, const GtopHistory *history, guint64 moment) {
  double load = gtop_history_device_mean (history, GTOP_PROCESS_ID, GTOP_TRACK_LOAD,
                                          gtop_minus (moment, (guint64) -axis->start), moment + 1);
  if (isnan (load))
    return;
  g_autofree char *label = g_strconcat ("device ", gtop_format_percent (load).text, NULL);
  GtopPane row = take_row (axis, GTOP_STYLE_STRONG, label);
  for (int column = 0; column < axis->columns; column++) {
    guint64 at = (guint64) MAX ((double) moment + (double) axis->start + column * axis->ns_per_column, 0);
    load = gtop_history_device_mean (history, GTOP_PROCESS_ID, GTOP_TRACK_LOAD, at, at + 1);
    if (!isnan (load))
      gtop_pane_put (row, column, 0, GTOP_STYLE_HISTORY, U"▁▂▃▄▅▆▇█"[(int) CLAMP (load * 8 / 100, 0, 7)]);
  }
}

void gtop_write_tracks (GtopPage *page, const GtopScene *scene, const GtopLateFrame *frame) {
  g_autoptr (GtopTracks) tracks = gtop_tracks_read (frame->episode->timeline);
  int columns = page->pane.columns - LEFT - LABEL_WIDTH - 1;
  if (tracks->end <= tracks->start) {
    gtop_page_text (page, LEFT, GTOP_STYLE_FAINT,
                    "Its timeline was not kept: many frames were late just before.");
    return;
  }
  if (columns < 1)
    return;
  Axis axis = { page, tracks->start, (double) (tracks->end - tracks->start) / columns, columns,
                frame->episode->element_name };
  write_scale (&axis);
  GTOP_EACH (GtopSliceTrack, track, tracks->list)
    write_thread (&axis, track);
  write_device (&axis, scene->history, frame->time_ns);
  gtop_draw_state_legend (gtop_page_take (page, 1), LEFT, GTOP_PAUSED);
}
