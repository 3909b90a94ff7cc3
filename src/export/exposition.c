#include "export/exposition.h"

#include <string.h>

#define MAX_LABEL_CHARACTERS 200

void gtop_label_append (GString *labels, const char *name, const char *value) {
  g_autofree char *text = gtop_printable_text (value ? value : "", FALSE, TRUE);
  g_string_append_printf (labels, "%s%s=\"", labels->len ? "," : "", name);
  const char *at = text;
  for (guint n = 0; *at && n < MAX_LABEL_CHARACTERS; at = g_utf8_next_char (at), n++) {
    if (strchr ("\\\"\n", *at))
      g_string_append_c (labels, '\\');
    g_string_append_unichar (labels, *at == '\n' ? 'n' : g_utf8_get_char (at));
  }
  if (*at) /* two names that are cut stay apart */
    g_string_append_printf (labels, "~%08x", g_str_hash (text));
  g_string_append_c (labels, '"');
}

static void append_all (GString *out, const char *const *parts) {
  for (; *parts; parts++)
    g_string_append (out, *parts);
}

void gtop_family_write (GtopFamily *self, GString *out, const char *suffix, const char *labels,
                        const char *more_labels, double value) {
  if (!isfinite (value))
    return;
  if (!self->has_begun)
    g_string_append_printf (out, "# HELP gst_top_%s %s\n# TYPE gst_top_%s %s\n", self->name, self->help,
                            self->name, self->type);
  self->has_begun = TRUE;
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  gboolean has_labels = *labels || *more_labels;
  append_all (out, (const char *[]){ "gst_top_", self->name, suffix, has_labels ? "{" : "", labels,
                                     *labels && *more_labels ? "," : "", more_labels, has_labels ? "} " : " ",
                                     g_ascii_formatd (number, sizeof number, "%.15g", value), "\n", NULL });
}

static void exposed_free (gpointer data) {
  GtopExposed *self = data;
  g_free (self->name);
  g_free (self->help);
  g_free (self->label);
  g_free (self);
}

static GtopServed how_served (const GtopMetric *metric) {
  static const char *const flows[] = { "bytes_per_s", "busy", "cpu", "app", NULL };
  if (!metric->json || metric->unit == GTOP_UNIT_TEXT || g_str_has_prefix (metric->json, "proctime_ns.") ||
      g_str_has_prefix (metric->json, "latency_ns."))
    return GTOP_SERVED_NOT;
  if (g_strv_contains (flows, metric->key) || g_str_has_prefix (metric->json, "time_pct."))
    return GTOP_SERVED_OVER_TIME;
  return metric->unit == GTOP_UNIT_COUNT ? GTOP_SERVED_AS_SUM : GTOP_SERVED_AS_GAUGE;
}

/* The JSON name, in Prometheus's units. */
static char *name_of (const GtopExposed *self) {
  static const char *const json_units[] = { "_ns", "_pct", "_per_s" };
  g_autoptr (GString) stem = g_string_new (self->metric->json);
  for (guint i = 0; i < G_N_ELEMENTS (json_units); i++)
    if (g_str_has_suffix (stem->str, json_units[i]))
      g_string_truncate (stem, stem->len - strlen (json_units[i]));
  gboolean is_gauge = self->how == GTOP_SERVED_AS_GAUGE, is_share = self->metric->unit == GTOP_UNIT_PERCENT;
  const char *unit = is_share && is_gauge                             ? "_ratio"
                     : is_share || self->metric->unit == GTOP_UNIT_NS ? "_seconds"
                                                                      : "";
  return g_strconcat ("element_", g_strdelimit (stem->str, ".", '_'), unit, is_gauge ? "" : "_total", NULL);
}

static GtopExposed *expose (const GtopMetric *metric, GtopServed how) {
  GtopExposed *self = g_new (GtopExposed, 1);
  *self = (GtopExposed){ .metric = metric,
                         .how = how,
                         .scale = metric->unit == GTOP_UNIT_NS        ? 1e-9
                                  : metric->unit == GTOP_UNIT_PERCENT ? 0.01
                                                                      : 1 };
  if (g_str_has_prefix (metric->json, "time_pct.")) {
    self->name = g_strdup ("element_state_seconds_total");
    self->help = g_strdup ("Time of the streaming threads in the element, by what they did");
    self->label = g_strdup_printf ("state=\"%s\"", strchr (metric->json, '.') + 1);
    return self;
  }
  self->name = name_of (self);
  self->help = g_strconcat (how == GTOP_SERVED_OVER_TIME ? "Under rate(): " : "", metric->help,
                            how == GTOP_SERVED_AS_GAUGE ? " (over the window)" : "", NULL);
  self->label = g_strdup ("");
  return self;
}

GPtrArray *gtop_exposed_metrics (void) {
  GPtrArray *all = g_ptr_array_new_with_free_func (exposed_free);
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
    if (how_served (metric) != GTOP_SERVED_NOT)
      g_ptr_array_add (all, expose (metric, how_served (metric)));
  return all;
}
