/* The pipeline as boxes and links. */
#include "model/graph_layout.h"
#include "model/links.h"
#include "ui/view.h"
#include "ui/widgets.h"

#include <stdlib.h>

#define LEAST_LANE_WIDTH 26
#define MAX_LANE_WIDTH 40
#define STEM 2       /* the column of a box at which its links meet it */
#define LAYER_ROWS 3 /* in a plain chain */
#define LOOSE_LANES 3
#define FIGURES_WIDTH 16
#define MAX_BAR_WIDTH 10

typedef struct {
  const GtopListing *listing;
  GtopGraphLayout layout;
  GtopPane pane;
  int lane_width, lanes_shown, n_rows;
  gboolean marks_memory; /* some link is not in system memory */
} Drawing;

static void list (GtopListing *listing) {
  GTOP_EACH (GtopElement, element, listing->scene->figures->rows)
    gtop_listing_add_element (listing, element, 0);
}

static int stem_of (const Drawing *self, int lane) {
  return 1 + lane * self->lane_width + STEM;
}

static gboolean has_link (const GPtrArray *pads) {
  GTOP_EACH (GtopPad, pad, pads)
    if (pad->peer)
      return TRUE;
  return FALSE;
}

/* Returns the columns left of it on the upper edge of @box. */
static int draw_copy (GtopPane box, const GtopCopy *copy, int name_width) {
  if (!copy)
    return box.columns;
  const char *kind = gtop_copy_kind (copy);
  g_autofree char *text = g_strdup_printf (" %s %s/s ", kind, gtop_format_bytes (copy->bytes_per_s).text);
  gboolean fits = STEM + 2 + name_width + gtop_text_width (text) <= box.columns;
  g_autofree char *brief = g_strdup_printf (" %s ", kind);
  int column = box.columns - 1 - gtop_text_width (fits ? text : brief);
  gtop_pane_text (box, column, 0, GTOP_STYLE_WARNING, fits ? text : brief);
  return column + 1;
}

/* The bin that @element is in, unless that is the pipeline itself. Returns whether there was room for it. */
static gboolean draw_bin (GtopPane edge, const GtopElement *element, int name_width) {
  g_autofree char *text =
      element->bin && element->bin->bin ? g_strdup_printf (" in %s ", element->bin->entity->name) : NULL;
  if (!text || name_width + gtop_text_width (text) > edge.columns)
    return FALSE;
  gtop_pane_text_right (edge, 0, GTOP_STYLE_FAINT, text);
  return TRUE;
}

static char *title_of (const char *name, gboolean is_blamed, gboolean is_selected) {
  return g_strdup_printf (is_selected ? "[%s%s]" : " %s%s ", is_blamed ? "▶ " : "", name);
}

/* The name is in its upper edge, and the busy share and proctime in its lower. */
static void draw_box (const Drawing *self, int index) {
  static const gunichar edges[2][GTOP_BOX_ROWS][5] = { { U"┌─┴┐", U"└─┬┘" }, { U"╔═╧╗", U"╚═╤╝" } };
  const GtopListing *listing = self->listing;
  const GtopElement *element = gtop_listing_at (listing, index)->element;
  const GtopBox *box = &self->layout.boxes[element->index];
  GtopPane place =
      gtop_pane_part (self->pane, box->lane * self->lane_width, box->row, self->lane_width, GTOP_BOX_ROWS);
  if (!gtop_pane_is_visible (place))
    return;
  GtopPane pane = gtop_pane_part (place, 1, 0, place.columns, GTOP_BOX_ROWS);
  gboolean is_blamed = gtop_is_blamed (listing->scene, element), is_selected = index == listing->selected;
  gboolean is_left_out = *listing->filter && !gtop_element_matches (element, listing->filter);
  GtopStyle style = is_blamed ? GTOP_STYLE_WARNING : is_left_out ? GTOP_STYLE_FAINT : GTOP_STYLE_TEXT;
  for (int row = 0; row < GTOP_BOX_ROWS; row++)
    for (int column = 0; column < pane.columns; column++) {
      gboolean is_stem = column == STEM && has_link (row ? element->outputs : element->inputs);
      gtop_pane_put (pane, column, row, style,
                     edges[is_blamed][row][column == 0                  ? 0
                                           : column == pane.columns - 1 ? 3
                                                                        : 1 + is_stem]);
    }
  g_autofree char *name = title_of (element->entity->name, is_blamed, is_selected),
                  *label = title_of (element->label, is_blamed, is_selected);
  int room = draw_copy (pane, gtop_copy_by (element), gtop_text_width (name));
  GtopPane top = gtop_pane_part (pane, STEM + 1, 0, room - STEM - 2, 1);
  gboolean shows_bin = draw_bin (top, element, gtop_text_width (name));
  gtop_pane_name (top,
                  is_selected                ? GTOP_STYLE_SELECTED
                  : style == GTOP_STYLE_TEXT ? GTOP_STYLE_STRONG
                                             : style,
                  shows_bin ? name : label);
  gtop_pane_set_target (pane, GTOP_TARGET_ROW, index);
  if (is_left_out)
    return;
  g_autofree char *figures =
      g_strdup_printf (" %s  %s ", gtop_format_percent (gtop_read (element, "busy")).text,
                       gtop_format_time (gtop_read (element, "mean")).text);
  GtopPane edge = gtop_pane_part (pane, STEM + 1, 1, pane.columns - STEM - 2, 1);
  int column = gtop_pane_text (edge, 0, 0, style, figures);
  gtop_draw_busy_bar (gtop_pane_part (edge, column, 0, MIN (edge.columns - FIGURES_WIDTH, MAX_BAR_WIDTH), 1),
                      element);
}

static void draw_down (const Drawing *self, int lane, int from_row, int to_row) {
  GtopPane pane = self->pane;
  for (int row = MAX (from_row, pane.visible.top - pane.top);
       row < MIN (to_row, pane.visible.bottom - pane.top); row++)
    gtop_pane_join (pane, stem_of (self, lane), row, GTOP_STYLE_TEXT, GTOP_NORTH | GTOP_SOUTH);
}

/* Comes down one lane, and goes on down another. */
static void draw_across (const Drawing *self, int row, int from_lane, int to_lane) {
  GtopPane pane = self->pane;
  int from = stem_of (self, from_lane), to = stem_of (self, to_lane);
  if (!gtop_pane_is_visible (gtop_pane_row (pane, row)))
    return;
  gtop_pane_join (pane, from, row, GTOP_STYLE_TEXT, GTOP_NORTH | (to > from ? GTOP_EAST : GTOP_WEST));
  gtop_pane_join (pane, to, row, GTOP_STYLE_TEXT, GTOP_SOUTH | (to > from ? GTOP_WEST : GTOP_EAST));
  for (int column = MAX (MIN (from, to) + 1, pane.visible.left - pane.left);
       column < MIN (MAX (from, to), pane.visible.right - pane.left); column++)
    gtop_pane_join (pane, column, row, GTOP_STYLE_TEXT, GTOP_EAST | GTOP_WEST);
}

/* Each whole or not at all. */
static void draw_traffic (const Drawing *self, GtopPane pane, int column, const GtopPad *output) {
  GtopText memory = gtop_link_memory (output),
           pixels = gtop_format_pixel_rate (gtop_link_pixel_rate (output));
  g_autofree char *bytes = g_strconcat (gtop_format_bytes (gtop_link_byte_rate (output)).text, "/s", NULL);
  gboolean is_video = !isnan (gtop_link_pixel_rate (output));
  const char *parts[] = { self->marks_memory && (is_video || !g_str_equal (memory.text, "system"))
                              ? memory.text
                              : "",
                          is_video ? bytes : "", is_video ? pixels.text : "" };
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    if (*parts[i] && column + 1 + gtop_text_width (parts[i]) <= pane.columns)
      column =
          gtop_pane_text (pane, column + 1, 0, i == 0 ? GTOP_STYLE_TEXT : GTOP_STYLE_FAINT, parts[i]) + 1;
}

static void draw_label (const Drawing *self, const GtopLink *link, int row) {
  const GtopPad *output = link->output;
  int width = link->lane == self->layout.n_lanes - 1 ? self->pane.columns : self->lane_width - STEM - 2;
  GtopPane pane = gtop_pane_part (self->pane, stem_of (self, link->lane) + 2, row, width, 1);
  if (!gtop_pane_is_visible (pane))
    return;
  double fill = gtop_level_at (output, "fill"), buffers = gtop_level_at (output, "queue_buffers");
  int column =
      gtop_pane_printf (pane, 0, 0, GTOP_STYLE_HISTORY, "%s%s ",
                        gtop_format_rate (gtop_pad_rate (output), gtop_pad_counts (output), TRUE).text,
                        gtop_pad_counts (output) == GTOP_COUNTS_FRAMES ? "" : "/s");
  if (link->loops_back) {
    column = gtop_pane_printf (pane, column, 0, GTOP_STYLE_TEXT, "to %s", output->peer->element->label) + 1;
  } else if (!isnan (fill)) {
    gtop_draw_gauge (gtop_pane_part (pane, column + 1, 0, 5, 1), fill);
    column = gtop_pane_text (pane, column + 7, 0, GTOP_STYLE_QUEUE, gtop_format_percent (fill).text) + 1;
  } else if (!isnan (buffers)) {
    column = gtop_pane_printf (pane, column + 1, 0, GTOP_STYLE_QUEUE, "%s queued",
                               gtop_format_number (buffers).text) +
             1;
  }
  draw_traffic (self, pane, column, output);
}

static void draw_link (const Drawing *self, const GtopLink *link) {
  const GtopBox *from = &self->layout.boxes[link->output->element->index],
                *to = &self->layout.boxes[link->output->peer->element->index];
  gboolean forks = link->lane != from->lane, merges = !link->loops_back && link->lane != to->lane;
  if (forks)
    draw_across (self, from->fork_row, from->lane, link->lane);
  draw_down (self, link->lane, from->fork_row + forks,
             link->loops_back ? from->label_row
             : merges         ? to->merge_row
                              : to->row);
  if (link->loops_back)
    gtop_pane_put (self->pane, stem_of (self, link->lane), from->label_row, GTOP_STYLE_TEXT, U'↑');
  if (merges) {
    draw_across (self, to->merge_row, link->lane, to->lane);
    draw_down (self, to->lane, to->merge_row + 1, to->row);
  }
  draw_label (self, link, from->label_row);
}

/* Where a link only crosses another, it passes over it, so that every junction that is drawn is one. */
static void draw_crossings (const Drawing *self, const GtopLink *link) {
  const GtopBox *from = &self->layout.boxes[link->output->element->index],
                *to = &self->layout.boxes[link->output->peer->element->index];
  GtopPane pane = self->pane;
  int end = link->loops_back ? 0 : link->lane == to->lane ? to->row : to->merge_row;
  for (int row = MAX (from->label_row, pane.visible.top - pane.top);
       row < MIN (end, pane.visible.bottom - pane.top); row++)
    if (row != to->merge_row)
      gtop_pane_put (pane, stem_of (self, link->lane), row, GTOP_STYLE_TEXT, U'│');
}

/* The layout ends with a row for labels, which only a loop has a use for. */
static int rows_in_use (const GtopGraphLayout *layout, const GtopFigures *figures) {
  int rows = 0;
  GTOP_EACH (GtopElement, element, figures->rows) {
    const GtopBox *box = &layout->boxes[element->index];
    rows = MAX (rows, has_link (element->outputs) ? box->label_row + 1 : box->row + GTOP_BOX_ROWS);
  }
  return rows;
}

/* Keeps the selection in sight with its neighbours; with none, the bottleneck is. */
static void scroll (const Drawing *self, GtopPane window) {
  const GtopListing *listing = self->listing;
  GtopCursor *cursor = listing->cursor;
  const GtopItem *item = gtop_listing_at (listing, listing->selected);
  const GtopVerdict *worst = listing->scene->verdicts->pdata[0];
  const GtopElement *focus =
      item ? item->element : gtop_figures_element (listing->scene->figures, worst->element_id);
  if (focus) {
    const GtopBox *box = &self->layout.boxes[focus->index];
    int margin = CLAMP ((window.rows - GTOP_BOX_ROWS) / 2, 0, LAYER_ROWS + 1);
    cursor->first_row =
        MIN (MAX (cursor->first_row, box->row + GTOP_BOX_ROWS + margin - window.rows), box->row - margin);
    cursor->first_lane = MIN (MAX (cursor->first_lane, box->lane + 1 - self->lanes_shown), box->lane);
  }
  cursor->first_row = CLAMP (cursor->first_row, 0, MAX (self->n_rows - window.rows, 0));
  cursor->first_lane = CLAMP (cursor->first_lane, 0, MAX (self->layout.n_lanes - self->lanes_shown, 0));
}

static void draw (GtopListing *listing, GtopPane pane) {
  g_auto (GtopGraphLayout) layout = gtop_graph_layout (listing->scene->figures, LOOSE_LANES);
  GtopPane window = gtop_pane_part (pane, 0, 0, pane.columns - 1, pane.rows - 1);
  GtopCursor *cursor = listing->cursor;
  int lanes_shown = CLAMP (window.columns / LEAST_LANE_WIDTH, 1, MAX (layout.n_lanes, 1));
  g_autoptr (GPtrArray) copies = gtop_figures_copies (listing->scene->figures);
  Drawing self = { listing,
                   layout,
                   .marks_memory = gtop_figures_have_device_memory (listing->scene->figures),
                   .lanes_shown = lanes_shown,
                   .n_rows = rows_in_use (&layout, listing->scene->figures),
                   .lane_width = CLAMP (window.columns / lanes_shown, LEAST_LANE_WIDTH, MAX_LANE_WIDTH) };
  scroll (&self, window);
  cursor->page_items = window.rows / LAYER_ROWS;
  self.pane = gtop_pane_scrolled (window, cursor->first_lane * self.lane_width, cursor->first_row,
                                  MAX (layout.n_lanes * self.lane_width + 1, window.columns), layout.n_rows);
  for (guint i = 0; i < layout.links->len; i++)
    draw_link (&self, &g_array_index (layout.links, GtopLink, i));
  for (guint i = 0; i < layout.links->len; i++)
    draw_crossings (&self, &g_array_index (layout.links, GtopLink, i));
  for (int i = 0; i < (int) listing->items->len; i++)
    draw_box (&self, i);

  g_autofree char *beyond =
      g_strconcat (cursor->first_lane > 0 ? " ←" : "", cursor->first_row > 0 ? " ↑" : "",
                   cursor->first_row + window.rows < self.n_rows ? " ↓" : "",
                   cursor->first_lane + lanes_shown < layout.n_lanes ? " →" : "", NULL);
  g_autofree char *more = *beyond ? g_strdup_printf (" more%s ", beyond) : g_strdup ("");
  gtop_pane_text (gtop_pane_part (pane, 0, window.rows, pane.columns - gtop_text_width (more), 1), 1, 0,
                  GTOP_STYLE_FAINT,
                  copies->len         ? "Boxes: busy share, proctime, likely copy. Links: rate, memory."
                  : layout.links->len ? "Boxes: busy share, proctime. Links: rate, queue level."
                                      : "This input shows no links.");
  gtop_pane_text_right (pane, window.rows, GTOP_STYLE_STRONG, more);
}

/* To the nearest box in the nearest lane on that side. */
static void act (GtopListing *listing, GtopAction action) {
  g_auto (GtopGraphLayout) layout = gtop_graph_layout (listing->scene->figures, LOOSE_LANES);
  const GtopItem *item = gtop_listing_at (listing, MAX (listing->selected, 0));
  if (!item || action == GTOP_ACTION_FOLD)
    return;
  GtopBox from = layout.boxes[item->element->index];
  gint64 least = G_MAXINT64;
  for (int i = 0; (item = gtop_listing_at (listing, i)); i++) {
    const GtopBox *box = &layout.boxes[item->element->index];
    int lanes = (box->lane - from.lane) * (action == GTOP_ACTION_LEFT ? -1 : 1);
    gint64 distance = (gint64) lanes * layout.n_rows + abs (box->row - from.row);
    if (lanes > 0 && distance < least) {
      least = distance;
      gtop_listing_select (listing, i);
    }
  }
}

const GtopView gtop_graph_view = {
  "Graph",      .keys_are_elements = TRUE,    .needs_room = TRUE, .shows_all = TRUE,
  .list = list, .matches = gtop_item_matches, .draw = draw,       .act = act
};
