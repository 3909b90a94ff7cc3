#include "diagnose/gate.h"

#include "model/overall.h"

#define MAX_TOLD 5
#define MAX_NAMES_OFFERED 20

/* A gate's findings over the elements that it names. */
typedef struct {
  const GtopGate *gate;
  GString *held, *unmeasured;
  guint n_held, n_unmeasured, n_named;
} Tally;

static gboolean holds (const GtopGate *gate, double value) {
  if (fabs (value - gate->limit) <= 1e-12 * fabs (gate->limit)) /* 0.3ms is no exact number of ns */
    return gate->or_equal;
  return (value > gate->limit) == gate->is_above;
}

/* With more digits than elsewhere: "fps<30 holds: 30.0" would be a riddle. */
static GtopText with_unit (const GtopMetric *metric, double value) {
  const char *unit = metric->unit == GTOP_UNIT_PERCENT ? "%" : metric->unit == GTOP_UNIT_BYTES ? " B" : "";
  if (metric->unit == GTOP_UNIT_NS) {
    unit = value >= 1e5 ? " ms" : " µs";
    value /= value >= 1e5 ? 1e6 : 1e3;
  }
  GtopText result;
  g_ascii_formatd (result.text, sizeof result.text, value >= 1e4 ? "%.0f" : "%.5g", value);
  g_strlcat (result.text, unit, sizeof result.text);
  return result;
}

G_GNUC_PRINTF (3, 4) static void tell (GString *list, guint *n, const char *format, ...) {
  if (++*n > MAX_TOLD)
    return;
  va_list arguments;
  va_start (arguments, format);
  g_string_append_vprintf (g_string_append (list, *n > 1 ? "; " : ""), format, arguments);
  va_end (arguments);
}

/* @element is NULL for the whole pipeline. */
static char *name_subject (const GtopGate *gate, const GtopElement *element) {
  return g_strconcat (element ? element->label : "", element ? "." : "", gate->metric->key, NULL);
}

static void judge_value (Tally *tally, const GtopElement *element, double value) {
  g_autofree char *subject = name_subject (tally->gate, element);
  tally->n_named++;
  if (isnan (value))
    tell (tally->unmeasured, &tally->n_unmeasured, "%s was not measured%s", subject,
          element ? "" : " for the whole pipeline");
  else if (holds (tally->gate, value))
    tell (tally->held, &tally->n_held, "%s is %s", subject, with_unit (tally->gate->metric, value).text);
}

static void judge_change (Tally *tally, const GtopComparison *comparison, const GtopPair *pair) {
  const GtopGate *gate = tally->gate;
  g_autofree char *subject = name_subject (gate, pair ? gtop_pair_element (pair) : NULL);
  GtopDifference difference = gtop_compare (comparison, pair, gate->metric);
  double before = difference.values[GTOP_BEFORE], after = difference.values[GTOP_AFTER];
  guint lacking = isnan (before) ? GTOP_BEFORE : GTOP_AFTER;
  tally->n_named++;
  if (pair && !pair->in[lacking])
    tell (tally->unmeasured, &tally->n_unmeasured, "%s is not in %s", gtop_pair_element (pair)->label,
          comparison->sides[lacking].name);
  else if (isnan (difference.percent))
    tell (tally->unmeasured, &tally->n_unmeasured, "%s was not measured in %s", subject,
          comparison->sides[lacking].name);
  else if (holds (gate, gate->is_relative ? difference.percent : after - before))
    tell (tally->held, &tally->n_held, "%s went from %s to %s (%s%s)", subject,
          with_unit (gate->metric, before).text, with_unit (gate->metric, after).text,
          gtop_format_change (difference.percent).text,
          difference.is_marked || isnan (difference.variation) ? "" : ", within the runs' own variation");
}

static gboolean names (const char *wanted, const GtopElement *element, gboolean as_pattern) {
  if (as_pattern)
    return g_pattern_match_simple (wanted, element->entity->name) ||
           g_pattern_match_simple (wanted, element->path);
  return g_str_equal (wanted, element->entity->name) || g_str_equal (wanted, element->path);
}

static void judge_elements (Tally *tally, const GtopGateFacts *facts, gboolean as_pattern) {
  const GtopGate *gate = tally->gate;
  if (gate->is_change) {
    GTOP_EACH (GtopPair, pair, facts->comparison->pairs)
      if (names (gate->element, gtop_pair_element (pair), as_pattern))
        judge_change (tally, facts->comparison, pair);
  } else {
    GTOP_EACH (GtopElement, element, facts->figures->rows)
      if (names (gate->element, element, as_pattern))
        judge_value (tally, element, gtop_metric_read (gate->metric, element));
  }
}

static char *explain_absence (const GtopGate *gate, const GPtrArray *rows) {
  GString *text = g_string_new (NULL);
  g_string_printf (text, "%s cannot be judged: there is no element \"%s\"", gate->text, gate->element);
  for (guint i = 0; i < MIN (rows->len, MAX_NAMES_OFFERED); i++)
    g_string_append_printf (text, "%s%s", i ? ", " : "; there are ", ((GtopElement *) rows->pdata[i])->label);
  return g_string_free (g_string_append (text, rows->len > MAX_NAMES_OFFERED ? " and more" : ""), FALSE);
}

static char *judge_stall (const GtopGate *gate, const GtopGateFacts *facts) {
  const GtopVigil *vigil = facts->vigil;
  if (vigil->stall)
    return g_strdup_printf ("%s holds %s", gate->text, vigil->stall);
  if (facts->figures->model->lost)
    return g_strdup_printf ("%s cannot be judged: records were lost, and with them perhaps a stall",
                            gate->text);
  return vigil->can_tell ? NULL
                         : g_strdup_printf ("%s cannot be judged: stalls were not measured, which takes the "
                                            "tracer top in a pipeline with a sink",
                                            gate->text);
}

char *gtop_gate_judge (const GtopGate *self, const GtopGateFacts *facts) {
  if (!self->metric)
    return judge_stall (self, facts);
  g_autoptr (GString) held = g_string_new (NULL), unmeasured = g_string_new (NULL);
  Tally tally = { .gate = self, .held = held, .unmeasured = unmeasured };
  gboolean is_pattern = FALSE;
  if (self->element) {
    judge_elements (&tally, facts, FALSE);
    is_pattern = tally.n_named == 0;
    if (is_pattern)
      judge_elements (&tally, facts, TRUE);
  } else if (self->is_change) {
    judge_change (&tally, facts->comparison, NULL);
  } else {
    const GtopElement *sink;
    double value = gtop_overall_read (self->metric, facts->figures, &sink);
    judge_value (&tally, sink, value);
  }
  if (tally.n_named == 0)
    return explain_absence (self, facts->figures->rows);
  if (tally.n_held > MAX_TOLD)
    g_string_append_printf (held, "; and %u more", tally.n_held - MAX_TOLD);
  if (tally.n_held > 0)
    return g_strdup_printf ("%s holds: %s", self->text, held->str);
  /* "*.fill" is about the elements that have a fill. */
  if (tally.n_unmeasured >= (is_pattern ? tally.n_named : 1))
    return g_strdup_printf ("%s cannot be judged: %s", self->text, unmeasured->str);
  return NULL;
}
