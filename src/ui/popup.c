#include "ui/popup.h"

#include "ui/header.h"
#include "ui/keys.h"

#define TERM_WIDTH 11
#define MAX_PAGE_ROWS 2000

/* A page is drawn whole on a canvas of its own, and a part of that is shown. */
typedef struct {
  GtopPane pane;
  int row;
} Page;

static void add_text (Page *page, int indent, GtopStyle style, const char *text) {
  int rows = gtop_pane_paragraph (
      gtop_pane_part (page->pane, indent, page->row, page->pane.columns, page->pane.rows), style, text);
  page->row += MAX (rows, 1);
}

static void add_definition (Page *page, const char *term, const char *text) {
  gtop_pane_text (page->pane, 0, page->row, GTOP_STYLE_STRONG, term);
  add_text (page, TERM_WIDTH, GTOP_STYLE_TEXT, text);
}

static void add_heading (Page *page, const char *text) {
  page->row += page->row > 0;
  add_text (page, 0, GTOP_STYLE_TITLE, text);
}

static void write_help (Page *page) {
  add_heading (page, "Keys");
  for (const GtopBinding *binding = gtop_bindings; binding->action; binding++) {
    g_autoptr (GString) keys = g_string_new (NULL);
    for (guint i = 0; i < G_N_ELEMENTS (binding->keys) && binding->keys[i]; i++) {
      g_autofree char *name = gtop_key_name (binding->keys[i]);
      g_string_append_printf (keys, "%s ", name);
    }
    add_definition (page, keys->str, binding->help);
  }
  add_heading (page, "Marks");
  add_definition (page, "▶", "The element that the verdict names");
  add_definition (page, "█ ▒ ░", "In a bar: on a CPU, waiting off it, without a free core");
  add_definition (page, "-", "Not measured");
  add_heading (page, "Columns");
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
    add_definition (page, metric->title, metric->help);
  add_definition (page, "HISTORY",
                  "The sorted column at each tick where that is BUSY, CPU, MEAN, RATE/S, LATENCY or QUEUE; "
                  "otherwise BUSY");
}

static void write_advice (Page *page, const GtopScene *scene) {
  GTOP_EACH (GtopVerdict, verdict, scene->verdicts) {
    page->row += page->row > 0;
    add_text (page, 0, gtop_verdict_style (verdict), verdict->text);
    for (guint i = GTOP_NOTES_IN_TEXT; i < verdict->notes->len; i++)
      add_text (page, 0, GTOP_STYLE_TEXT, verdict->notes->pdata[i]);
    GTOP_EACH (GtopAdvice, advice, verdict->advice) {
      gtop_pane_put (page->pane, 0, ++page->row, GTOP_STYLE_STRONG, U'→');
      add_text (page, 2, GTOP_STYLE_TEXT, advice->text);
      if (advice->pipeline) {
        g_autofree char *one_line = g_strdelimit (g_strdup (advice->pipeline), "\r\n\t", ' ');
        add_text (page, 4, GTOP_STYLE_HISTORY, one_line);
      }
    }
  }
}

static void draw_page (GtopPopup *self, GtopPane frame, GtopPane pane, const GtopScene *scene) {
  g_autofree GtopCanvas *canvas = gtop_canvas_new (pane.columns, MAX_PAGE_ROWS, pane.canvas->ascii);
  Page page = { gtop_canvas_pane (canvas), 0 };
  if (self->kind == GTOP_POPUP_HELP)
    write_help (&page);
  else
    write_advice (&page, scene);
  int n_rows = MIN (page.row, MAX_PAGE_ROWS);
  self->position = CLAMP (self->position, 0, MAX (n_rows - pane.rows, 0));
  for (int row = 0; row < pane.rows && self->position + row < n_rows; row++)
    for (int column = 0; column < pane.columns; column++) {
      const GtopCanvasCell *cell = &canvas->cells[(self->position + row) * pane.columns + column];
      if (cell->character)
        gtop_pane_put (pane, column, row, cell->style, cell->character);
    }
  if (self->position + pane.rows < n_rows)
    gtop_pane_text (frame, 2, frame.rows - 1, GTOP_STYLE_STRONG, " ↓ more ");
}

static int count_metrics (void) {
  int count = 0;
  while (gtop_metrics[count].key)
    count++;
  return count;
}

const GtopMetric *gtop_popup_metric (const GtopPopup *self) {
  return &gtop_metrics[CLAMP (self->position, 0, count_metrics () - 1)];
}

static void draw_metrics (GtopPopup *self, GtopPane pane) {
  self->position = (int) (gtop_popup_metric (self) - gtop_metrics);
  int first = CLAMP (self->position - pane.rows / 2, 0, MAX (count_metrics () - pane.rows, 0));
  for (int row = 0; row < pane.rows && gtop_metrics[first + row].key; row++) {
    const GtopMetric *metric = &gtop_metrics[first + row];
    gtop_pane_text (pane, 2, row, GTOP_STYLE_STRONG, metric->title);
    gtop_pane_text (pane, 1 + TERM_WIDTH, row, GTOP_STYLE_TEXT, metric->help);
    if (first + row == self->position) {
      gtop_pane_put (pane, 0, row, GTOP_STYLE_TEXT, U'▶');
      gtop_pane_restyle (gtop_pane_part (pane, 0, row, pane.columns, 1), GTOP_STYLE_SELECTED);
    }
  }
}

void gtop_popup_draw (GtopPopup *self, GtopPane pane, const GtopScene *scene) {
  static const char *const titles[] = { [GTOP_POPUP_HELP] = "Help (Esc closes)",
                                        [GTOP_POPUP_ADVICE] = "Verdict and advice (Esc closes)",
                                        [GTOP_POPUP_SORT] = "Sort by (Enter chooses, Esc closes)" };
  GtopPane inside = gtop_pane_frame (pane, titles[self->kind]);
  self->page_rows = MAX (inside.rows, 1);
  if (self->kind == GTOP_POPUP_SORT)
    draw_metrics (self, inside);
  else
    draw_page (self, pane, inside, scene);
}
