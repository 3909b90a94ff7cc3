#include "model/spans.h"

#include "model/format.h"

#define MAX_SPANS 1024 /* of an element */

static void span_free (gpointer span) {
  gtop_histogram_clear (&((GtopSpan *) span)->durations);
  g_free (span);
}

static GPtrArray *list_of (GtopFigures *figures, guint32 element_id) {
  if (!figures->spans)
    figures->spans = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  GPtrArray *list = g_hash_table_lookup (figures->spans, GUINT_TO_POINTER (element_id));
  if (!list)
    g_hash_table_insert (figures->spans, GUINT_TO_POINTER (element_id),
                         list = g_ptr_array_new_with_free_func (span_free));
  return list;
}

/* Returns NULL past the limit. */
static GtopSpan *find_or_insert (GPtrArray *list, const GtopSpan *outer, const char *name) {
  guint at = 0;
  if (outer && g_ptr_array_find (list, outer, &at))
    at++;
  else
    outer = NULL;
  guint depth = outer ? outer->depth + 1 : 0;
  for (GtopSpan *span; at < list->len && (span = list->pdata[at])->depth >= depth; at++)
    if (span->outer == outer && g_str_equal (span->name, name))
      return span;
  if (list->len >= MAX_SPANS)
    return NULL;
  GtopSpan *span = g_new (GtopSpan, 1);
  *span = (GtopSpan){ name, outer, .depth = depth };
  g_ptr_array_insert (list, (int) at, span);
  return span;
}

GtopSpan *gtop_figures_add_span (GtopFigures *figures, const GtopEntity *entity,
                                 const GtopHistogram *durations) {
  GtopSpan *span = find_or_insert (list_of (figures, entity->parent),
                                   gtop_figures_find (figures, entity->peer, GTOP_KIND_SPAN), entity->name);
  if (span)
    gtop_histogram_merge (&span->durations, durations);
  return span;
}

const GPtrArray *gtop_figures_spans (const GtopFigures *figures, const GtopElement *element) {
  return figures->spans
             ? g_hash_table_lookup (figures->spans, GUINT_TO_POINTER (element ? element->entity->id : 0))
             : NULL;
}

static char *table_line (const char *name, int width, const GtopText cells[4]) {
  GString *line = g_string_new (name);
  g_string_append_printf (line, "%*s", width - gtop_text_width (name), "");
  for (guint i = 0; i < 4; i++)
    g_string_append_printf (line, "  %*s%s", MAX (8 - gtop_text_width (cells[i].text), 0), "", cells[i].text);
  return g_string_free (line, FALSE);
}

GStrv gtop_spans_table (const GPtrArray *spans) {
  GStrv lines = g_new0 (char *, spans->len + 2);
  int width = 16;
  GTOP_EACH (GtopSpan, span, spans)
    width = MAX (width, 2 * (int) span->depth + gtop_text_width (span->name));
  lines[0] = table_line ("SPAN", width, (GtopText[]){ { "COUNT" }, { "MEAN" }, { "P99" }, { "MAX" } });
  for (guint i = 0; i < spans->len; i++) {
    const GtopSpan *span = spans->pdata[i];
    const GtopHistogram *times = &span->durations;
    g_autofree char *name = g_strdup_printf ("%*s%s", 2 * (int) span->depth, "", span->name);
    lines[i + 1] = table_line (name, width,
                               (GtopText[]){ gtop_format_count ((double) times->count),
                                             gtop_format_time (gtop_histogram_mean (times)),
                                             gtop_format_time (gtop_histogram_quantile (times, 0.99)),
                                             gtop_format_time (gtop_histogram_max (times)) });
  }
  return lines;
}
