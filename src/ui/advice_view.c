/* Every verdict in full with its advice, and then the changes that were made, the latest first. */
#include "record/mask.h"
#include "ui/header.h"
#include "ui/view.h"

/* An item's depth is its place in its verdict's advice, or one of these. */
enum {
  VERDICT_ALONE = -1,
  CHANGE = -2
};

static const GtopElement *element_labelled (const GtopFigures *figures, const char *label) {
  GTOP_EACH (GtopElement, element, figures->elements)
    if (g_strcmp0 (element->label, label) == 0)
      return element;
  return NULL;
}

static void list (GtopListing *listing) {
  const GtopScene *scene = listing->scene;
  GTOP_EACH (GtopVerdict, verdict, scene->verdicts) {
    for (guint i = 0; i < verdict->advice->len; i++) {
      const GtopAdvice *advice = verdict->advice->pdata[i];
      g_autofree char *identity = g_strjoin (" ", advice->action, advice->element, advice->settings, NULL);
      gtop_listing_add (listing,
                        (GtopItem){ g_str_hash (identity) | 1,
                                    element_labelled (scene->figures, advice->element), verdict, (int) i });
    }
    if (verdict->advice->len == 0)
      gtop_listing_add (listing, (GtopItem){ g_str_hash (verdict->sink ? verdict->sink : "") | 1,
                                             gtop_figures_element (scene->figures, verdict->element_id),
                                             verdict, VERDICT_ALONE });
  }
  for (guint i = scene->changes ? scene->changes->len : 0; i-- > 0;) {
    const GtopChange *change = scene->changes->pdata[i];
    gtop_listing_add (listing, (GtopItem){ 2 * change->number, NULL, change, CHANGE });
  }
}

const GtopAdvice *gtop_advice_at (const GtopListing *listing, int index, const GtopVerdict **verdict) {
  const GtopItem *item = gtop_listing_at (listing, index);
  if (!item || item->depth < 0)
    return NULL;
  *verdict = item->data;
  return (*verdict)->advice->pdata[item->depth];
}

static void write_verdict (GtopPage *page, const GtopVerdict *verdict) {
  gtop_pane_put (page->pane, 1, page->row, gtop_verdict_style (verdict), verdict->element ? U'▶' : U'·');
  gtop_page_text (page, 3, gtop_verdict_style (verdict), verdict->text);
  for (guint i = GTOP_NOTES_IN_TEXT; i < verdict->notes->len; i++)
    gtop_page_text (page, 3, GTOP_STYLE_TEXT, verdict->notes->pdata[i]);
}

static void write_advice (GtopPage *page, const GtopAdvice *advice, gboolean is_selected,
                          const GtopScene *scene) {
  int top = ++page->row;
  gtop_pane_put (page->pane, 2, top, GTOP_STYLE_STRONG, U'→');
  gtop_page_text (page, 5, is_selected ? GTOP_STYLE_STRONG : GTOP_STYLE_TEXT, advice->text);
  if (is_selected)
    gtop_pane_text (page->pane, 1, top, GTOP_STYLE_SELECTED, "[→]");
  if (is_selected && advice->pipeline) {
    g_autofree char *one_line = g_strdelimit (gtop_mask_secrets (advice->pipeline), "\r\n\t", ' ');
    gtop_page_text (page, 7, GTOP_STYLE_HISTORY, one_line);
  }
  if (is_selected && gtop_can_apply (scene, advice))
    gtop_page_text (page, 5, GTOP_STYLE_GOOD, "Press a to apply it.");
}

static void write_items (GtopPage *page, gpointer data) {
  const GtopListing *listing = data;
  const GtopItem *item;
  for (int i = 0; (item = gtop_listing_at (listing, i)); i++) {
    gboolean is_selected = i == MAX (listing->selected, 0);
    gboolean opens_changes = item->depth == CHANGE && item[-1].depth != CHANGE; /* a verdict comes first */
    page->row += i > 0 && (opens_changes || item->depth == 0 || item->depth == VERDICT_ALONE);
    int top = page->row;
    const GtopVerdict *verdict;
    const GtopAdvice *advice = gtop_advice_at (listing, i, &verdict);
    if (opens_changes)
      gtop_draw_heading (gtop_page_take (page, 1), "Changes");
    if (item->depth == CHANGE) {
      const GtopChange *change = item->data;
      g_autofree char *text = gtop_change_sentence (change);
      gtop_pane_text (page->pane, 1, page->row, is_selected ? GTOP_STYLE_SELECTED : GTOP_STYLE_FAINT,
                      gtop_format_clock (change->time_ns).text);
      gtop_page_text (page, 9, GTOP_STYLE_TEXT, text);
    } else if (item->depth <= 0) {
      write_verdict (page, item->data);
    }
    if (advice)
      write_advice (page, advice, is_selected, listing->scene);
    gtop_page_item (page, top, i, is_selected);
  }
}

static void draw (GtopListing *listing, GtopPane pane) {
  if (listing->selected < 0)
    gtop_listing_select (listing, 0);
  listing->cursor->page_items = pane.rows / 4;
  gtop_page_show (pane, &listing->cursor->first_row, write_items, listing);
}

const GtopView gtop_advice_view = { "Advice",     .needs_room = TRUE,           .shows_all = TRUE,
                                    .list = list, .matches = gtop_item_matches, .draw = draw };
