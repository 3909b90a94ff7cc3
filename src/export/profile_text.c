#include "export/profile_text.h"

#include "export/wording.h"
#include "model/profile.h"

#define THREAD_WIDTH 15 /* the kernel's limit */
#define MAX_MODULE_WIDTH 32

static gboolean is_measured (const GtopStageCounter *counter, const GtopFigures *figures) {
  GTOP_EACH (GtopStage, stage, figures->stages)
    if (!isnan (gtop_stage_counter_read (counter, stage)))
      return TRUE;
  return FALSE;
}

static int compare_numbers (gconstpointer a, gconstpointer b) {
  return (int) (*(GtopStage *const *) a)->number - (int) (*(GtopStage *const *) b)->number;
}

void gtop_append_stage_counters (GString *out, const GtopReport *report) {
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();
  g_autoptr (GPtrArray) stages = g_ptr_array_new ();
  for (const GtopStageCounter *counter = gtop_stage_counters; counter->title; counter++)
    if (is_measured (counter, report->figures))
      g_ptr_array_add (columns, (gpointer) counter);
  if (columns->len == 0)
    return;
  g_string_append_printf (out, "\n  %-*s", THREAD_WIDTH + 4, "THREAD");
  GTOP_EACH (const GtopStageCounter, counter, columns)
    g_string_append_printf (out, "  %12s", counter->title);
  GTOP_EACH (GtopStage, stage, report->figures->stages)
    g_ptr_array_add (stages, stage);
  g_ptr_array_sort (stages, compare_numbers);
  GTOP_EACH (GtopStage, stage, stages) {
    g_string_append_printf (out, "\n  %-3u ", stage->number);
    gtop_append_padded (out, stage->entity->name, THREAD_WIDTH, report->ascii);
    GTOP_EACH (const GtopStageCounter, counter, columns)
      g_string_append_printf (out, "  %12s",
                              gtop_format_number (gtop_stage_counter_read (counter, stage)).text);
  }
  g_string_append_c (out, '\n');
}

static void append_profile (GString *out, const GArray *functions, guint n_rows, gboolean ascii) {
  int width = 0;
  for (guint i = 0; i < n_rows; i++) {
    int own = gtop_text_width (g_array_index (functions, GtopFunction, i).module);
    width = MAX (width, MIN (own, MAX_MODULE_WIDTH));
  }
  for (guint i = 0; i < n_rows; i++) {
    const GtopFunction *function = &g_array_index (functions, GtopFunction, i);
    g_autofree char *label = gtop_function_label (function);
    g_string_append_printf (out, "    %6s  ", gtop_function_share (function).text);
    gtop_append_padded (out, function->module, width, ascii);
    gtop_append_padded (g_string_append (out, "  "), label, 0, ascii);
    g_string_append_c (out, '\n');
  }
  if (functions->len > n_rows)
    g_string_append_printf (out, "            and %u more\n", functions->len - n_rows);
}

void gtop_append_functions (GString *out, const GtopReport *report, guint max_rows) {
  if (!gtop_was_sampled (report->figures))
    return;
  g_autoptr (GPtrArray) rows = gtop_metric_sort (report->sort, report->figures, FALSE);
  gsize before = out->len;
  GTOP_EACH (GtopElement, element, rows) {
    double samples;
    g_autoptr (GArray) functions = gtop_element_functions (element, &samples);
    if (functions->len == 0)
      continue;
    g_autofree char *title = g_strdup_printf (
        "Hot functions of %s: %.0f sample%s; a buffer takes %s of CPU in %s", element->label, samples,
        samples == 1 ? "" : "s", gtop_format_time (gtop_read (element, "cpu_per_buffer")).text,
        gtop_format_time (gtop_read (element, "mean")).text);
    gtop_append_padded (g_string_append (out, "\n  "), title, 0, report->ascii);
    append_profile (g_string_append_c (out, '\n'), functions, MIN (functions->len, max_rows), report->ascii);
    if (gtop_functions_caveat (element))
      g_string_append_printf (out, "    %s\n", gtop_functions_caveat (element));
  }
  if (out->len == before)
    g_string_append (out, "\n  Hot functions: no element was caught on a CPU.\n");
}
