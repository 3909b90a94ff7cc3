/* The late frames, the newest first. The selected one, or else the newest, is open at its timeline. */
#include "ui/tracks.h"
#include "ui/view.h"

#define TIME_WIDTH 11

/* Its time stays the same as ticks pass. */
static guint32 key_of (const GtopLateFrame *frame) {
  return (guint32) (frame->time_ns / GTOP_US) | 1;
}

static void list (GtopListing *listing) {
  g_autoptr (GArray) frames = gtop_figures_late_frames (listing->scene->figures, TRUE);
  for (guint i = frames->len; i-- > 0;) {
    const GtopLateFrame *frame = &g_array_index (frames, GtopLateFrame, i);
    gtop_listing_add (listing, (GtopItem){ key_of (frame), frame->culprit, frame->episode, (int) i });
  }
}

static gboolean matches (const GtopItem *item, const char *text) {
  const GtopEpisode *episode = item->data;
  return gtop_item_matches (item, text) ||
         (episode->sink_name && gtop_text_matches (episode->sink_name, text));
}

static void write_frames (GtopPage *page, gpointer data) {
  const GtopListing *listing = data;
  g_autoptr (GArray) frames = gtop_figures_late_frames (listing->scene->figures, TRUE);
  const GtopItem *item;
  for (int i = 0; (item = gtop_listing_at (listing, i)); i++) {
    const GtopLateFrame *frame = &g_array_index (frames, GtopLateFrame, item->depth);
    g_autofree char *text = gtop_late_frame_describe (frame);
    gboolean is_open = i == MAX (listing->selected, 0);
    int top = page->row;
    GtopPane margin = gtop_pane_part (page->pane, 0, top, TIME_WIDTH, 1);
    gtop_pane_printf (margin, 0, 0, GTOP_STYLE_FAINT, "%c%s.%u", is_open ? '>' : ' ',
                      gtop_format_clock (frame->time_ns).text,
                      (guint) (frame->time_ns / (100 * GTOP_MS) % 10));
    gtop_page_text (page, TIME_WIDTH, is_open ? GTOP_STYLE_STRONG : GTOP_STYLE_TEXT, text);
    if (is_open)
      gtop_write_tracks (page, listing->scene, frame);
    gtop_page_item (page, top, i, i == listing->selected);
    if (i == listing->selected)
      gtop_pane_restyle (margin, GTOP_STYLE_SELECTED);
  }
}

static void draw (GtopListing *listing, GtopPane pane) {
  listing->cursor->page_items = MAX (pane.rows / 4, 1);
  gtop_page_show (pane, &listing->cursor->first_row, write_frames, listing);
  gtop_draw_emptiness (listing, pane,
                       isnan (gtop_figures_late_count (listing->scene->figures))
                           ? "This input does not show late frames; only gst-top's own tracer finds them."
                           : "No frame has been late.");
}

const GtopView gtop_late_view = { "Late", .needs_room = TRUE, .list = list, .matches = matches,
                                  .draw = draw };
