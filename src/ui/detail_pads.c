/* The details' account of where an element stands: its pads and its threads. */
#include "model/links.h"
#include "ui/detail_parts.h"
#include "ui/profile_panel.h"
#include "ui/widgets.h"

static void write_pad (GtopPage *page, const GtopPad *pad) {
  const GtopEntity *entity = pad->entity;
  gboolean is_output = (entity->flags & GTOP_OUTPUT) != 0;
  double fill = is_output ? gtop_level_at (pad, "fill") : NAN;
  g_autoptr (GString) text = g_string_new (NULL);
  if (pad->peer)
    g_string_printf (text, "%s %s.%s", is_output ? "to" : "from", pad->peer->element->label,
                     pad->peer->entity->name);
  else
    g_string_assign (text, "no known link");
  g_string_append_printf (text, "  %s",
                          gtop_format_rate (gtop_pad_rate (pad), gtop_pad_counts (pad), FALSE).text);
  if (gtop_counters_has (&pad->counters, GTOP_BYTES) && pad->element->span > 0)
    g_string_append_printf (text, "  %s/s", gtop_format_bytes (gtop_link_byte_rate (pad)).text);
  const GtopPad *link = is_output || !pad->peer ? pad : pad->peer;
  if (!isnan (gtop_link_pixel_rate (link)))
    g_string_append_printf (text, "  %s", gtop_format_pixel_rate (gtop_link_pixel_rate (link)).text);
  if (*gtop_link_memory (link).text)
    g_string_append_printf (text, "  %s", gtop_link_memory (link).text);
  if (pad->stage)
    g_string_append_printf (text, "  thread %u", pad->stage->number);
  if (!isnan (fill))
    g_string_append_printf (text, "  %s full", gtop_format_percent (fill).text);
  g_string_append_printf (text, "%s%s%s", entity->flags & GTOP_PULLED ? "  pulled" : "",
                          entity->flags & GTOP_PROBED ? "  probed" : "",
                          entity->flags & GTOP_EOS ? "  ended" : "");
  GtopPane row = gtop_pane_row (page->pane, page->row);
  int column =
      gtop_pane_printf (row, 1, 0, GTOP_STYLE_STRONG, "%s %-6s ", is_output ? "→" : "←", entity->name);
  gtop_page_text (page, column, GTOP_STYLE_TEXT, text->str);
  /* Both ends of a link have the same caps, so an input may record them only once. */
  const char *caps = entity->detail                           ? entity->detail
                     : pad->peer && pad->peer->entity->detail ? pad->peer->entity->detail
                                                              : entity->type;
  gtop_page_text (page, 3, caps ? GTOP_STYLE_HISTORY : GTOP_STYLE_FAINT, caps ? caps : "caps not known");
}

void gtop_write_pads (GtopPage *page, const GtopElement *element) {
  gtop_draw_heading (gtop_page_take (page, 1), "Pads");
  int top = page->row;
  GTOP_EACH (GtopPad, pad, element->inputs)
    write_pad (page, pad);
  GTOP_EACH (GtopPad, pad, element->outputs)
    write_pad (page, pad);
  if (page->row == top)
    gtop_page_text (page, 1, GTOP_STYLE_FAINT, "None are known.");
}

void gtop_write_threads (GtopPage *page, const GtopScene *scene, const GtopElement *element) {
  gtop_draw_heading (gtop_page_take (page, 1), "Threads, and who shares them");
  int top = page->row;
  GTOP_EACH (GtopShare, share, element->shares)
    if (gtop_share_is_member (share)) {
      gtop_draw_stage (gtop_page_take (page, 2), scene, share->stage);
      gtop_write_stage_counters (page, scene, share->stage);
    }
  if (page->row == top)
    gtop_page_text (page, 1, GTOP_STYLE_FAINT, "None are known.");
}
