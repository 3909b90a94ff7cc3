#include "ui/profile_panel.h"

#include "model/profile.h"
#include "ui/widgets.h"

#define MAX_ROWS 12
#define BAR_LEFT 8
#define BAR_WIDTH 10
#define MAX_MODULE_WIDTH 30
#define FEW_SAMPLES 100
#define COUNTERS_INDENT 5

static void draw_function (GtopPane row, const GtopFunction *function, int module_width) {
  g_autofree char *label = gtop_function_label (function);
  int module_left = BAR_LEFT + BAR_WIDTH + 1;
  gtop_pane_printf (row, 1, 0, GTOP_STYLE_TEXT, "%6s", gtop_function_share (function).text);
  gtop_draw_state_bar (gtop_pane_part (row, BAR_LEFT, 0, BAR_WIDTH, 1), GTOP_CPU, function->percent);
  gtop_pane_name (gtop_pane_part (row, module_left, 0, module_width, 1), GTOP_STYLE_TEXT, function->module);
  gtop_pane_text (row, module_left + module_width + 2, 0,
                  function->name ? GTOP_STYLE_STRONG : GTOP_STYLE_FAINT, label);
}

void gtop_write_functions (GtopPage *page, const GtopScene *scene, const GtopElement *element) {
  gboolean was_sampled = gtop_was_sampled (scene->figures);
  if (!was_sampled && !scene->can_sample)
    return;
  double samples;
  g_autoptr (GArray) functions = gtop_element_functions (element, &samples);
  g_autofree char *title =
      g_strdup_printf ("Hot functions, of %.0f sample%s%s", samples, samples == 1 ? "" : "s",
                       samples < FEW_SAMPLES ? ": a rough guide" : "");
  gtop_draw_heading (gtop_page_take (page, 1), samples > 0 ? title : "Hot functions");
  if (samples == 0)
    gtop_page_text (page, 1, GTOP_STYLE_FAINT,
                    was_sampled          ? "It was not caught on a CPU."
                    : scene->is_sampling ? "Waiting for the first samples."
                                         : "Press f to sample them.");
  if (gtop_functions_caveat (element))
    gtop_page_text (page, 1, GTOP_STYLE_WARNING, gtop_functions_caveat (element));
  guint n_rows = MIN (functions->len, MAX_ROWS);
  int width = 0;
  for (guint i = 0; i < n_rows; i++) {
    int own = gtop_text_width (g_array_index (functions, GtopFunction, i).module);
    width = MAX (width, MIN (own, MIN (MAX_MODULE_WIDTH, page->pane.columns / 3)));
  }
  for (guint i = 0; i < n_rows; i++)
    draw_function (gtop_page_take (page, 1), &g_array_index (functions, GtopFunction, i), width);
  if (functions->len > n_rows)
    gtop_pane_printf (gtop_page_take (page, 1), BAR_LEFT, 0, GTOP_STYLE_FAINT, "and %u more",
                      functions->len - n_rows);
}

void gtop_write_stage_counters (GtopPage *page, const GtopScene *scene, const GtopStage *stage) {
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_hardware = FALSE;
  for (const GtopStageCounter *counter = gtop_stage_counters; counter->title; counter++) {
    double value = gtop_stage_counter_read (counter, stage);
    if (isnan (value))
      continue;
    g_autofree char *title = g_ascii_strdown (counter->title, -1);
    g_string_append_printf (text, "%s%s %s", text->len ? "  " : "", title, gtop_format_number (value).text);
    has_hardware |= counter->is_hardware;
  }
  if (text->len)
    gtop_page_text (page, COUNTERS_INDENT, GTOP_STYLE_TEXT, text->str);
  if (!has_hardware && gtop_was_sampled (scene->figures))
    gtop_page_text (page, COUNTERS_INDENT, GTOP_STYLE_FAINT,
                    "No hardware counters: the kernel or the processor gives none.");
}
