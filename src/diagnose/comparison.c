#include "diagnose/comparison.h"

#include "model/overall.h"

#define LEAST_STRETCHES 3
#define DEVIATIONS 2.0
/* Runs differ from each other in ways that neither shows within itself: where its threads and memory landed,
 * the clock speed. A percentile also moves in steps of 3%. */
#define LEAST_TIME_SHARE 0.05
#define LEAST_TIME_NS (20.0 * GTOP_US)
#define LEAST_SHARE 0.01

static const char *path_of (const GtopElement *element) {
  return element->path;
}

static const char *label_of (const GtopElement *element) {
  return element->label;
}

/* Gives each pair that lacks one the first element of @left with the same key, and takes that out. */
static void match (GPtrArray *pairs, GPtrArray *left, const char *(*key_of) (const GtopElement *) ) {
  g_autoptr (GHashTable) places =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_queue_free);
  for (guint i = 0; i < left->len; i++) {
    const char *key = left->pdata[i] ? key_of (left->pdata[i]) : NULL;
    if (key && !g_hash_table_contains (places, key))
      g_hash_table_insert (places, (gpointer) key, g_queue_new ());
    if (key)
      g_queue_push_tail (g_hash_table_lookup (places, key), &left->pdata[i]);
  }
  GTOP_EACH (GtopPair, pair, pairs) {
    GQueue *queue =
        pair->in[GTOP_BEFORE] ? NULL : g_hash_table_lookup (places, key_of (pair->in[GTOP_AFTER]));
    gpointer *place = queue ? g_queue_pop_head (queue) : NULL;
    if (place)
      pair->in[GTOP_BEFORE] = g_steal_pointer (place);
  }
}

static void add_pair (GtopComparison *self, guint side, const GtopElement *element) {
  GtopPair *pair = g_new0 (GtopPair, 1);
  pair->in[side] = element;
  g_ptr_array_add (self->pairs, pair);
}

/* Of one value over the stretches that have it, each weighed by its duration. */
struct GtopSpread {
  double n, weight, sum, squares;
};

static guint count_metrics (void) {
  guint n = 0;
  while (gtop_metrics[n].key)
    n++;
  return n;
}

/* @element is of the whole run; NULL stands for the pipeline. */
static GtopSpread *spreads_of (const GtopSide *self, const GtopElement *element) {
  return self->spreads + (gsize) (element ? element->index : self->figures->elements->len) * count_metrics ();
}

static double value_in (const GtopFigures *figures, const GtopElement *element, const GtopMetric *metric) {
  return element ? gtop_metric_read (metric, element) : gtop_overall_read (metric, figures, NULL);
}

static void add_values (const GtopSide *self, const GtopFigures *stretch, const GtopElement *element) {
  GtopSpread *spread =
      spreads_of (self, element ? gtop_figures_element (self->figures, element->entity->id) : NULL);
  for (const GtopMetric *metric = gtop_metrics; metric->key; metric++, spread++) {
    double value = value_in (stretch, element, metric), weight = stretch->duration;
    if (isnan (value) || !(weight > 0))
      continue;
    if (metric->unit == GTOP_UNIT_COUNT)
      value *= self->figures->duration / weight;
    spread->n++;
    spread->weight += weight;
    spread->sum += weight * value;
    spread->squares += weight * value * value;
  }
}

/* The stretches' figures are made one at a time: together they would take many times the run's memory. */
static GtopSide side_of (const char *name, const GtopModel *model, const GtopStretches *stretches) {
  GtopSide self = { name, gtop_figures_new (model, GTOP_SCOPE_RUN, FALSE), NULL,
                    gtop_diagnose (model, TRUE, NULL) };
  self.spreads = g_new0 (GtopSpread, (gsize) (self.figures->elements->len + 1) * count_metrics ());
  GtopFigures *stretch;
  for (guint i = 0; (stretch = gtop_stretches_figures (stretches, i, model)); i++) {
    add_values (&self, stretch, NULL);
    GTOP_EACH (GtopElement, element, stretch->elements)
      add_values (&self, stretch, element);
    gtop_figures_free (stretch);
  }
  return self;
}

GtopComparison *gtop_comparison_new (const char *const names[2], GtopModel *const models[2],
                                     GtopStretches *const stretches[2]) {
  GtopComparison *self = g_new (GtopComparison, 1);
  for (guint i = 0; i < 2; i++)
    self->sides[i] = side_of (names[i], models[i], stretches[i]);
  self->pairs = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) left = g_ptr_array_new ();
  GTOP_EACH (GtopElement, element, self->sides[GTOP_BEFORE].figures->rows)
    g_ptr_array_add (left, element);
  GTOP_EACH (GtopElement, element, self->sides[GTOP_AFTER].figures->rows)
    add_pair (self, GTOP_AFTER, element);
  /* By name too, as pipelines and bins get renamed, and a trace knows of neither. */
  match (self->pairs, left, path_of);
  match (self->pairs, left, label_of);
  GTOP_EACH (GtopElement, element, left)
    if (element)
      add_pair (self, GTOP_BEFORE, element);
  return self;
}

void gtop_comparison_free (GtopComparison *self) {
  for (guint i = 0; i < 2; i++) {
    gtop_figures_free (self->sides[i].figures);
    g_free (self->sides[i].spreads);
    g_ptr_array_unref (self->sides[i].verdicts);
  }
  g_ptr_array_unref (self->pairs);
  g_free (self);
}

/* Of the stretches around the @whole run's value, and not of their mean: neighbouring stretches are far from
 * independent, so a longer run is no reason to trust a smaller change. */
static double variance (const GtopSpread *spread, double whole) {
  double squares = fmax (spread->squares - whole * (2 * spread->sum - whole * spread->weight), 0);
  return spread->n >= LEAST_STRETCHES && !isnan (whole)
             ? squares / spread->weight * spread->n / (spread->n - 1)
             : NAN;
}

GtopDifference gtop_compare (const GtopComparison *self, const GtopPair *pair, const GtopMetric *metric) {
  GtopDifference result = { 0 };
  double sum = 0;
  for (guint i = 0; i < 2; i++) {
    const GtopElement *element = pair ? pair->in[i] : NULL;
    result.values[i] = pair && !element ? NAN : value_in (self->sides[i].figures, element, metric);
    sum += variance (&spreads_of (&self->sides[i], element)[metric - gtop_metrics], result.values[i]);
  }
  double before = result.values[GTOP_BEFORE], change = result.values[GTOP_AFTER] - before;
  double least =
      metric->unit == GTOP_UNIT_NS ? fmax (LEAST_TIME_SHARE * before, LEAST_TIME_NS) : LEAST_SHARE * before;
  result.percent = change == 0 ? 0 : 100 * change / before;
  result.variation = isnan (sum) ? NAN : fmax (DEVIATIONS * sqrt (sum), least);
  result.is_marked = fabs (change) > result.variation;
  return result;
}

static gboolean blames (const GtopSide *side, const GtopElement *element, gboolean or_as_rival) {
  const GtopVerdict *verdict = gtop_side_verdict (side);
  return element && (verdict->element_id == element->entity->id ||
                     (or_as_rival && gtop_verdicts_blame (side->verdicts, element->entity->id)));
}

gboolean gtop_bottleneck_moved (const GtopComparison *self, gboolean *is_known) {
  const GtopSide *a = &self->sides[GTOP_BEFORE], *b = &self->sides[GTOP_AFTER];
  const GtopVerdict *before = gtop_side_verdict (a), *after = gtop_side_verdict (b);
  *is_known = before->kind != GTOP_VERDICT_UNKNOWN && after->kind != GTOP_VERDICT_UNKNOWN;
  /* Two that are nearly tied change places by chance: it has moved only if a culprit is new or is cleared. */
  gboolean is_old = !after->element_id, stays = !before->element_id;
  GTOP_EACH (GtopPair, pair, self->pairs) {
    is_old |= blames (b, pair->in[GTOP_AFTER], FALSE) && blames (a, pair->in[GTOP_BEFORE], TRUE);
    stays |= blames (a, pair->in[GTOP_BEFORE], FALSE) && blames (b, pair->in[GTOP_AFTER], TRUE);
  }
  return *is_known && !(is_old && stays);
}
