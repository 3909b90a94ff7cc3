/* The pipeline as SVG, coloured by busy share. It has the dashboard's layout on its side: data flows
 * right. */
#include "export/html.h"

#include "model/graph_layout.h"
#include "model/links.h"

#define MAX_ELEMENTS 400
#define MAX_LINKS 1000
#define LOOSE_LANES 6
#define MEMORY_CHARACTERS 12
#define NAME_CHARACTERS 18 /* what fits in a box; its tooltip has the path */

/* Pixels. A row of the layout is a step to the right, and a lane a step down. */
#define BOX_WIDTH 144
#define BOX_HEIGHT 50
#define LABEL_WIDTH 68
#define TURN_WIDTH 16 /* of a row in which links change lanes */
#define LANE 62
#define MARGIN 4

/* Returns: (transfer full): where each row begins, and the last ends. */
static int *place_rows (const GtopFigures *figures, const GtopGraphLayout *layout) {
  int *x = g_new0 (int, layout->n_rows + 1);
  for (guint i = 0; i < layout->links->len; i++)
    x[layout->boxes[g_array_index (layout->links, GtopLink, i).output->element->index].label_row + 1] =
        LABEL_WIDTH;
  GTOP_EACH (GtopElement, element, figures->rows)
    for (int i = 1; i <= GTOP_BOX_ROWS;
         i++) /* those with no links have nothing between them but this margin */
      x[layout->boxes[element->index].row + i] = (BOX_WIDTH + MARGIN) / GTOP_BOX_ROWS;
  x[0] = MARGIN;
  for (int row = 1; row <= layout->n_rows; row++)
    x[row] = x[row - 1] + MAX (x[row], TURN_WIDTH);
  return x;
}

static int y_of (int lane) {
  return MARGIN + lane * LANE + BOX_HEIGHT / 2;
}

static void add_link (GString *out, const GtopGraphLayout *layout, const int *x, const GtopLink *link,
                      gboolean marks_memory) {
  const GtopElement *target = link->output->peer->element;
  const GtopBox *from = &layout->boxes[link->output->element->index], *to = &layout->boxes[target->index];
  g_string_append_printf (out, "<path%s d=\"M%d %dH%dV%d", link->loops_back ? " class=back" : "",
                          x[from->row] + BOX_WIDTH, y_of (from->lane), x[from->fork_row] + MARGIN,
                          y_of (link->lane));
  if (link->loops_back) /* between the lanes */
    g_string_append_printf (out, "h%dv%dH%dV%d\"/>", TURN_WIDTH, LANE / 2, x[to->row] + BOX_WIDTH / 2,
                            y_of (to->lane) + BOX_HEIGHT / 2);
  else
    g_string_append_printf (out, "H%dV%dH%d\"/>", x[to->merge_row] - MARGIN, y_of (to->lane), x[to->row]);
  g_string_append_printf (out, "<text class=middle x=%d y=%d style=font-size:10px>%s</text>\n",
                          x[from->label_row] + (LABEL_WIDTH - MARGIN) / 2, y_of (link->lane) - 6,
                          gtop_link_caption (link->output, TRUE).text);
  if (!marks_memory)
    return;
  g_string_append_printf (out, "<text class=middle x=%d y=%d style=font-size:9px>",
                          x[from->label_row] + (LABEL_WIDTH - MARGIN) / 2, y_of (link->lane) + 13);
  gtop_html_text (out, gtop_link_memory (link->output).text, MEMORY_CHARACTERS);
  g_string_append (out, "</text>\n");
}

static void add_box (GString *out, const GtopReport *report, const GtopElement *element, int x, int y) {
  g_autofree char *caption = gtop_element_caption (element);
  g_string_append_printf (out, "<g transform=\"translate(%d %d)\"%s><title>", x + BOX_WIDTH / 2, y,
                          gtop_verdicts_blame (report->verdicts, element->entity->id) ? " class=blamed" : "");
  gtop_html_text (out, element->path, GTOP_HTML_NAME_CHARACTERS);
  g_string_append_printf (
      out, "</title><rect x=%d y=%d width=%d height=%d rx=6 fill=\"%s\"/><text class=name y=-9>",
      -BOX_WIDTH / 2, -BOX_HEIGHT / 2, BOX_WIDTH, BOX_HEIGHT,
      gtop_busy_colour (gtop_read (element, "busy")).text);
  gtop_html_text (out, element->entity->name, NAME_CHARACTERS);
  gtop_html_text (g_string_append (out, "</text><text y=5>"),
                  element->entity->type ? element->entity->type : "", NAME_CHARACTERS);
  g_string_append_printf (out, "</text><text y=18 style=font-size:10px>%s</text></g>\n", caption);
}

void gtop_html_graph (const GtopReport *report, GString *out) {
  const GtopFigures *figures = report->figures;
  g_auto (GtopGraphLayout) layout = gtop_graph_layout (figures, LOOSE_LANES);
  g_string_append (out, "<h2>Graph</h2>\n");
  if (figures->rows->len > MAX_ELEMENTS || layout.links->len > MAX_LINKS) {
    g_string_append_printf (out,
                            "<p class=note>With %u elements and %u links, it is too large to draw here; "
                            "-f dot has all of it.</p>\n",
                            figures->rows->len, layout.links->len);
    return;
  }
  g_autofree int *x = place_rows (figures, &layout);
  int width = x[layout.n_rows];
  /* It shrinks to fit the page while its text stays readable, and beyond that scrolls. */
  g_string_append_printf (
      out,
      "<p class=note>From pale to red as the busy share goes from 0 to 100%%; grey where it "
      "was not measured.</p>\n<div class=scroll><svg id=graph viewBox=\"0 0 %d %d\" "
      "style=\"max-width:%dpx;min-width:%dpx\"><marker id=arrow viewBox=\"0 0 8 8\" refX=8 "
      "refY=4 markerWidth=8 markerHeight=8 orient=auto><path d=\"M0 0L8 4L0 8\"/></marker>\n",
      width, 2 * MARGIN + layout.n_lanes * LANE, width, width * 3 / 4);
  gboolean marks_memory = gtop_figures_have_device_memory (figures);
  for (guint i = 0; i < layout.links->len; i++)
    add_link (out, &layout, x, &g_array_index (layout.links, GtopLink, i), marks_memory);
  GTOP_EACH (GtopElement, element, figures->rows)
    add_box (out, report, element, x[layout.boxes[element->index].row],
             y_of (layout.boxes[element->index].lane));
  g_string_append (out, "</svg></div>\n");
}
