/* The streaming threads, each with all of its time in one bar; and then the spans that are no element's. */
#include "model/spans.h"
#include "ui/view.h"
#include "ui/widgets.h"

#define NUMBER_WIDTH 4
#define NAME_WIDTH 15 /* the kernel's limit */
#define BAR_LEFT (NUMBER_WIDTH + NAME_WIDTH + 2)
#define FIGURES_WIDTH 20
#define STAGE_ROWS 2

static int compare_shares (gconstpointer a, gconstpointer b) {
  double x = gtop_busy (&(*(GtopShare *const *) a)->times), y = gtop_busy (&(*(GtopShare *const *) b)->times);
  return (x < y) - (x > y);
}

/* Returns: (transfer container): the busiest first. */
static GPtrArray *members_of (const GtopStage *stage) {
  GPtrArray *members = g_ptr_array_new ();
  GTOP_EACH (GtopShare, share, stage->shares)
    if (gtop_share_is_member (share))
      g_ptr_array_add (members, share);
  g_ptr_array_sort (members, compare_shares);
  return members;
}

static int compare_numbers (gconstpointer a, gconstpointer b) {
  return (int) ((const GtopStage *) ((const GtopItem *) a)->data)->number -
         (int) ((const GtopStage *) ((const GtopItem *) b)->data)->number;
}

static void list (GtopListing *listing) {
  GTOP_EACH (GtopStage, stage, listing->scene->figures->stages) {
    g_autoptr (GPtrArray) members = members_of (stage);
    const GtopElement *busiest =
        members->len ? ((const GtopShare *) members->pdata[0])->element : stage->owner;
    gtop_listing_add (listing, (GtopItem){ .key = stage->entity->id, .element = busiest, .data = stage });
  }
  g_array_sort (listing->items, compare_numbers);
  /* A span's depth is its line in their table. Its key is past every entity's id. */
  const GPtrArray *spans = gtop_figures_spans (listing->scene->figures, NULL);
  for (guint i = 0; spans && i < spans->len; i++)
    gtop_listing_add (listing, (GtopItem){ G_MAXUINT32 - i, NULL, spans->pdata[i], (int) i + 1 });
}

static gboolean matches (const GtopItem *item, const char *text) {
  if (item->depth > 0)
    return gtop_text_matches (((const GtopSpan *) item->data)->name, text);
  const GtopStage *stage = item->data;
  GTOP_EACH (GtopShare, share, stage->shares)
    if (gtop_share_is_member (share) && gtop_element_matches (share->element, text))
      return TRUE;
  return gtop_text_matches (stage->entity->name, text);
}

static GtopText format_busy (const GtopStage *stage, const GtopTimes *times) {
  return gtop_format_percent (
      gtop_knows_state (stage->owner, GTOP_WAIT) ? gtop_stage_percent (stage, gtop_busy (times)) : NAN);
}

void gtop_draw_stage (GtopPane pane, const GtopScene *scene, const GtopStage *stage) {
  if (!gtop_pane_is_visible (pane))
    return;
  g_autoptr (GPtrArray) members = members_of (stage);
  gboolean is_blamed =
      members->len && gtop_is_blamed (scene, ((const GtopShare *) members->pdata[0])->element);
  GtopStyle style = is_blamed ? GTOP_STYLE_WARNING : GTOP_STYLE_STRONG;
  int bar_width = pane.columns - BAR_LEFT - FIGURES_WIDTH;
  gtop_pane_printf (pane, 0, 0, style, "%s%2u", is_blamed ? "▶" : " ", stage->number);
  gtop_pane_name (gtop_pane_part (pane, NUMBER_WIDTH + 1, 0, NAME_WIDTH, 1), style, stage->entity->name);
  gtop_draw_stacked_bar (gtop_pane_part (pane, BAR_LEFT, 0, bar_width, 1), stage);
  gtop_pane_printf (pane, BAR_LEFT + MAX (bar_width, 0), 0, is_blamed ? style : GTOP_STYLE_TEXT,
                    " busy %4s  cpu %4s", format_busy (stage, &stage->times).text,
                    gtop_format_percent (gtop_stage_percent (stage, stage->times.in[GTOP_CPU])).text);
  if (stage->entity->system_id)
    gtop_pane_printf (pane, NUMBER_WIDTH + 1, 1, GTOP_STYLE_FAINT, "tid %u", stage->entity->system_id);
  g_autoptr (GString) text = g_string_new (NULL);
  GTOP_EACH (GtopShare, share, members)
    if ((int) text->len < 4 * pane.columns)
      g_string_append_printf (text, "%s%s %s", text->len ? ", " : "", share->element->label,
                              format_busy (stage, &share->times).text);
  gtop_pane_text (pane, BAR_LEFT, 1, GTOP_STYLE_TEXT, text->str);
}

static void write_spans (GtopPage *page, const GtopListing *listing, int first) {
  g_auto (GStrv) lines = gtop_spans_table (gtop_figures_spans (listing->scene->figures, NULL));
  gtop_draw_heading (gtop_page_take (page, 1), "The application's spans, outside every element");
  gtop_pane_text (gtop_page_take (page, 1), 1, 0, GTOP_STYLE_FAINT, lines[0]);
  const GtopItem *item;
  for (int i = first; (item = gtop_listing_at (listing, i)); i++) {
    gtop_pane_text (gtop_page_take (page, 1), 1, 0,
                    i == listing->selected ? GTOP_STYLE_SELECTED : GTOP_STYLE_TEXT, lines[item->depth]);
    gtop_page_item (page, page->row - 1, i, i == listing->selected);
  }
}

static void write_stages (GtopPage *page, gpointer data) {
  const GtopListing *listing = data;
  const GtopItem *item;
  for (int i = 0; (item = gtop_listing_at (listing, i)); i++) {
    if (item->depth > 0) {
      write_spans (page, listing, i);
      return;
    }
    GtopPane pane = gtop_page_take (page, STAGE_ROWS);
    gtop_draw_stage (pane, listing->scene, item->data);
    gtop_page_item (page, page->row - STAGE_ROWS, i, i == listing->selected);
    if (i == listing->selected)
      gtop_pane_restyle (gtop_pane_part (pane, 0, 0, BAR_LEFT - 1, 1), GTOP_STYLE_SELECTED);
  }
}

static void draw (GtopListing *listing, GtopPane pane) {
  gtop_draw_state_legend (pane, 1, listing->items->len ? GTOP_N_STATES : 0);
  listing->cursor->page_items = (pane.rows - 1) / STAGE_ROWS;
  gtop_page_show (gtop_pane_part (pane, 0, 1, pane.columns, pane.rows), &listing->cursor->first_row,
                  write_stages, listing);
  gtop_draw_emptiness (listing, pane, "This input shows no threads.");
}

const GtopView gtop_threads_view = { "Threads", .list = list, .matches = matches, .draw = draw };
