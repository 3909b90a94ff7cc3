#include "export/diff.h"

#include "export/json.h"
#include "model/overall.h"
#include "record/mask.h"

static void add_changes (GtopJson *json, const GtopComparison *comparison, const GtopPair *pair) {
  for (guint i = 0; i < GTOP_N_COMPARED; i++) {
    const GtopMetric *metric = gtop_metric_find (gtop_compared_keys[i]);
    if (!pair && !gtop_metric_is_overall (metric))
      continue;
    GtopDifference difference = gtop_compare (comparison, pair, metric);
    gboolean is_time = metric->unit == GTOP_UNIT_NS;
    g_autofree char *name = g_strconcat (metric->key, is_time ? "_ns" : "", NULL);
    gtop_json_open_object (json, name);
    gtop_json_number (json, "a", difference.values[GTOP_BEFORE], is_time);
    gtop_json_number (json, "b", difference.values[GTOP_AFTER], is_time);
    gtop_json_number (json, "change_pct", difference.percent, FALSE);
    gtop_json_number (json, "variation", difference.variation, is_time);
    gtop_json_boolean (json, "significant", difference.is_marked);
    gtop_json_close_object (json);
  }
}

static void add_run (GtopJson *json, const char *letter, const GtopSide *side) {
  const GtopVerdict *worst = gtop_side_verdict (side);
  g_autofree char *valid = g_utf8_make_valid (side->name, -1), *name = gtop_mask_secrets (valid);
  gtop_json_open_object (json, letter);
  gtop_json_text (json, "input", name);
  gtop_json_number (json, "duration_s", side->figures->duration / GTOP_SECOND, FALSE);
  gtop_json_number (json, "lost_records", (double) side->figures->model->lost, TRUE);
  gtop_json_verdict (json, "verdict", worst);
  gtop_json_close_object (json);
}

static void add_unpaired (GtopJson *json, const char *name, const GtopComparison *comparison, guint side) {
  gtop_json_open_array (json, name);
  GTOP_EACH (GtopPair, pair, comparison->pairs)
    if (!gtop_pair_is_whole (pair) && pair->in[side])
      gtop_json_text (json, NULL, pair->in[side]->label);
  gtop_json_close_array (json);
}

void gtop_export_diff_json (const GtopComparison *comparison, GString *out) {
  g_autoptr (GtopJson) json = gtop_json_new (out, TRUE);
  gtop_json_open_object (json, NULL);
  gtop_json_text (json, "schema", "gst-top-diff/1");
  add_run (json, "a", &comparison->sides[GTOP_BEFORE]);
  add_run (json, "b", &comparison->sides[GTOP_AFTER]);
  gtop_json_open_object (json, "bottleneck");
  gboolean is_known, moved = gtop_bottleneck_moved (comparison, &is_known);
  gtop_json_text (json, "a", gtop_side_verdict (&comparison->sides[GTOP_BEFORE])->element);
  gtop_json_text (json, "b", gtop_side_verdict (&comparison->sides[GTOP_AFTER])->element);
  if (is_known)
    gtop_json_boolean (json, "moved", moved);
  else
    gtop_json_null (json, "moved");
  gtop_json_close_object (json);
  gtop_json_open_object (json, "overall");
  add_changes (json, comparison, NULL);
  gtop_json_close_object (json);

  gtop_json_open_array (json, "elements");
  GTOP_EACH (GtopPair, pair, comparison->pairs) {
    const GtopElement *element = gtop_pair_element (pair);
    gtop_json_open_object (json, NULL);
    gtop_json_text (json, "path", element->path);
    gtop_json_text (json, "name", element->entity->name);
    gtop_json_text (json, "factory", element->entity->type);
    add_changes (json, comparison, pair);
    gtop_json_close_object (json);
  }
  gtop_json_close_array (json);
  add_unpaired (json, "added", comparison, GTOP_AFTER);
  add_unpaired (json, "gone", comparison, GTOP_BEFORE);
  gtop_json_close_object (json);
}
