/* The help page, made from the tables of keys and metrics. */
#include "ui/popup.h"
#include "ui/widgets.h"

#define TERM_WIDTH 13

static void add_definition (GtopPage *page, const char *term, const char *text) {
  gtop_pane_text (page->pane, 1, page->row, GTOP_STYLE_STRONG, term);
  gtop_page_text (page, TERM_WIDTH, GTOP_STYLE_TEXT, text);
}

static void add_heading (GtopPage *page, const char *text) {
  page->row += page->row > 0;
  gtop_draw_heading (gtop_page_take (page, 1), text);
}

static void add_keys (GtopPage *page, gboolean that_tune) {
  for (const GtopBinding *binding = gtop_bindings; binding->action; binding++) {
    g_autoptr (GString) keys = g_string_new (NULL);
    for (guint i = 0; i < G_N_ELEMENTS (binding->keys) && binding->keys[i]; i++) {
      g_autofree char *name = gtop_key_name (binding->keys[i]);
      g_string_append_printf (keys, "%s ", name);
    }
    if (binding->action == GTOP_ACTION_VIEW)
      g_string_printf (keys, "1 to %d", GTOP_N_VIEWS);
    if (binding->tunes == that_tune)
      add_definition (page, keys->str, binding->help);
  }
}

void gtop_write_help (GtopPage *page, gpointer unused) {
  add_heading (page, "Keys");
  add_keys (page, FALSE);
  add_definition (page, "Mouse",
                  "Click a row, and again to open it; click a heading, a tab or a key; scroll");
  add_heading (page, "Keys that tune a pipeline which gst-top launched");
  add_keys (page, TRUE);
  add_heading (page, "Marks");
  add_definition (page, "▶", "The element that the verdict names");
  add_definition (page, "[a]", "Advice that the key a applies");
  for (GtopField state = 0; state < GTOP_N_STATES; state++) {
    g_autofree char *json = g_strconcat ("time_pct.", gtop_state_name (state), NULL);
    g_autoptr (GString) term = g_string_append_unichar (g_string_new (NULL), gtop_state_symbol (state));
    g_string_append_printf (term, " %s", gtop_state_name (state));
    add_definition (page, term->str, gtop_metric_find (json)->help);
  }
  add_definition (page, "▓", "Busy, where the input does not show the cause");
  add_definition (page, "┊", "In a chart: a change to the pipeline, under its number");
  add_definition (page, "-", "Not measured");
  add_heading (page, "Columns");
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
    add_definition (page, metric->title, metric->help);
  add_definition (page, "HISTORY",
                  "The sorted column at each tick where that is BUSY, CPU, MEAN, RATE/S, LATENCY or QUEUE; "
                  "otherwise BUSY");
}
