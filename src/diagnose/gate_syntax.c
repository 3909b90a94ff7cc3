#include "diagnose/gate.h"
#include "model/overall.h"

#include <string.h>

static const struct {
  const char *name;
  GtopUnit unit;
  double scale;
} units[] = {
  { "ns", GTOP_UNIT_NS, 1 },      { "us", GTOP_UNIT_NS, 1e3 },    { "µs", GTOP_UNIT_NS, 1e3 },
  { "ms", GTOP_UNIT_NS, 1e6 },    { "s", GTOP_UNIT_NS, 1e9 },     { "%", GTOP_UNIT_PERCENT, 1 },
  { "B", GTOP_UNIT_BYTES, 1 },    { "kB", GTOP_UNIT_BYTES, 1e3 }, { "MB", GTOP_UNIT_BYTES, 1e6 },
  { "GB", GTOP_UNIT_BYTES, 1e9 }, { "fps", GTOP_UNIT_RATE, 1 },   { "fps", GTOP_UNIT_NUMBER, 1 },
};

void gtop_gate_free (gpointer data) {
  GtopGate *self = data;
  g_free (self->text);
  g_free (self->element);
  g_free (self);
}

static const GtopMetric *find_numeric (const char *key) {
  const GtopMetric *metric = gtop_metric_find (key);
  return metric && metric->unit != GTOP_UNIT_TEXT ? metric : NULL;
}

static char *explain_unknown (const char *key) {
  GString *text = g_string_new (NULL);
  g_string_printf (text, "there is no metric \"%s\"; choose from stall", key);
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++)
    if (metric->unit != GTOP_UNIT_TEXT)
      g_string_append_printf (text, ", %s", metric->key);
  return g_string_free (text, FALSE);
}

/* These two return what is wrong, or NULL. Both an element's name and a metric's JSON name may have dots. */
static char *parse_subject (GtopGate *self, const char *subject) {
  self->metric = find_numeric (subject);
  if (self->metric)
    return gtop_metric_is_overall (self->metric)
               ? NULL
               : g_strdup_printf ("%s belongs to an element: write NAME.%s, or *.%s for any", subject,
                                  subject, subject);
  const char *key = subject;
  for (const char *dot; !self->metric && (dot = strchr (key, '.')); key = dot + 1)
    self->metric = find_numeric (dot + 1);
  if (!self->metric)
    return explain_unknown (key);
  self->element = g_strndup (subject, key - 1 - subject);
  return *self->element ? NULL : g_strdup ("there is no element's name before the dot");
}

static char *parse_limit (GtopGate *self, const char *text, gboolean names_ns, gboolean has_two_runs) {
  char *unit;
  self->limit = g_ascii_strtod (text, &unit);
  if (unit == text || !isfinite (self->limit))
    return g_strdup_printf ("\"%s\" is not a number", text);
  unit += strspn (unit, " ");
  self->is_change = *text == '+' || *text == '-';
  self->is_relative = self->is_change && g_str_equal (unit, "%");
  if (self->is_change && !has_two_runs)
    return g_strdup ("a number with a sign is a change, and needs --diff");
  /* "p99>40" would mean ns, and always hold. */
  if (self->is_relative || (!*unit && (self->metric->unit != GTOP_UNIT_NS || names_ns || self->limit == 0)))
    return NULL;
  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    if (units[i].unit == self->metric->unit && g_str_equal (units[i].name, unit)) {
      self->limit *= units[i].scale;
      return isfinite (self->limit) ? NULL : g_strdup_printf ("\"%s\" is too large", text);
    }
  if (g_str_equal (unit, "%"))
    return g_strdup_printf ("%s is no percentage; a change needs --diff and a sign, as in >+10%% or <-10%%",
                            self->metric->key);
  return self->metric->unit == GTOP_UNIT_NS
             ? g_strdup_printf ("%s is a time, in ns, us, ms or s", self->metric->key)
             : g_strdup_printf ("\"%s\" is no unit of %s", unit, self->metric->key);
}

static char *parse_condition (GtopGate *self, gboolean has_two_runs) {
  const char *sign = NULL;
  for (const char *at = self->text; (at = strpbrk (at, "<>")); at++)
    sign = at;
  if (!sign)
    return g_strdup ("write stall, or a condition in quotes, such as 'fps<29' or 'enc.p99>40ms'");
  self->is_above = *sign == '>';
  self->or_equal = sign[1] == '=';
  g_autofree char *subject = g_strstrip (g_strndup (self->text, sign - self->text)),
                  *limit = g_strstrip (g_strdup (sign + 1 + self->or_equal));
  char *fault = parse_subject (self, subject);
  if (fault)
    return fault;
  gboolean names_ns = self->metric->json && g_str_has_suffix (subject, self->metric->json);
  return parse_limit (self, limit, names_ns, has_two_runs);
}

GtopGate *gtop_gate_parse (const char *text, gboolean has_two_runs, GError **error) {
  g_autoptr (GtopGate) self = g_new0 (GtopGate, 1);
  self->text = g_strstrip (g_utf8_make_valid (text, -1));
  gboolean is_stall = g_str_equal (self->text, "stall") || g_str_equal (self->text, "stalled");
  g_autofree char *fault = is_stall ? NULL : parse_condition (self, has_two_runs);
  if (!fault)
    return g_steal_pointer (&self);
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_USAGE, "--fail-if \"%s\": %s", self->text, fault);
  return NULL;
}
