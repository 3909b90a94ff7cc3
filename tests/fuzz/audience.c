/* Everything that ticks are shown to: the model, verdicts, gates, exports and the dashboard. */
#include "diagnose/gate.h"
#include "export/diff.h"
#include "export/export.h"
#include "export/prometheus.h"
#include "support/desk.h"
#include "support/reading.h"
#include "targets.h"

#include <string.h>

#define WINDOW_NS (3 * GTOP_SECOND)
#define JUDGED_TICKS 4 /* the last ones */

/* Takes @text. */
static void check_output (GString *text, gboolean is_json) {
  g_assert_cmpuint (strlen (text->str), ==, text->len);
  fuzz_assert_is_text (text->str);
  if (is_json)
    fuzz_assert_is_json (text->str);
  g_string_free (text, TRUE);
}

static void export(const GtopReport *report, const GtopFormat *format) {
  GString *text = g_string_new (NULL);
  format->write (report, text);
  if (format->write == gtop_export_csv) /* its lines end with CRLF */
    g_strdelimit (text->str, "\r", '\n');
  check_output (text, g_str_has_suffix (format->suffix, ".json"));
}

static void judge_gates (const GtopGateFacts *facts) {
  static const char *const texts[] = { "stall", "fps<29", "*.p99>40ms", "sink.latency>1s", "*.mean>+10%" };
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (GtopGate) gate = gtop_gate_parse (texts[i], TRUE, NULL);
    g_free (gtop_gate_judge (gate, facts));
  }
}

static void compare (GtopModel *const models[2], GtopStretches *const stretches[2], const GtopVigil *vigil) {
  g_autoptr (GtopComparison) comparison =
      gtop_comparison_new ((const char *[]){ "a", "b" }, models, stretches);
  GString *text = g_string_new (NULL), *json = g_string_new (NULL);
  gtop_export_diff_text (comparison, FALSE, text);
  gtop_export_diff_json (comparison, json);
  check_output (text, FALSE);
  check_output (json, TRUE);
  judge_gates (&(GtopGateFacts){ comparison->sides[GTOP_AFTER].figures, vigil, comparison });
}

static void take_copy (GtopModel *model, GtopStretches *stretches, const GtopTick *tick) {
  GtopTick *copy = gtop_tick_new ();
  gtop_tick_merge (copy, tick);
  gtop_stretches_add (stretches, copy);
  gtop_model_apply (model, copy);
}

void fuzz_report_on (GPtrArray *ticks, gboolean in_every_form) {
  g_autoptr (GPtrArray) verdicts = NULL;
  g_autoptr (GtopModel) model = gtop_model_new (WINDOW_NS), half = gtop_model_new (WINDOW_NS);
  g_autoptr (GtopStretches) stretches = gtop_stretches_new (), half_stretches = gtop_stretches_new ();
  g_autoptr (GtopTimeline) timeline = gtop_timeline_new ();
  g_autoptr (GtopPrometheus) prometheus = gtop_prometheus_new ();
  g_auto (GtopVigil) vigil = { 0 };
  guint n_ticks = ticks->len;
  for (GtopTick *tick; (tick = take_first_tick (ticks));) {
    gtop_timeline_add (timeline, tick);
    if (in_every_form)
      gtop_stretches_add (stretches, tick);
    if (in_every_form && ticks->len >= n_ticks / 2)
      take_copy (half, half_stretches, tick);
    gtop_model_apply (model, tick);
    if (in_every_form)
      gtop_prometheus_add (prometheus, model);
    gtop_vigil_watch (&vigil, model);
    if (ticks->len < JUDGED_TICKS) {
      g_autoptr (GPtrArray) previous = verdicts;
      verdicts = gtop_diagnose (model, FALSE, previous);
    }
  }
  if (n_ticks == 0)
    return;
  g_autoptr (GtopFigures) window = gtop_figures_new (model, GTOP_SCOPE_WINDOW, FALSE),
                          run = gtop_figures_new (model, GTOP_SCOPE_RUN, FALSE);
  g_autoptr (GPtrArray) overall = gtop_diagnose (model, TRUE, verdicts);
  const GtopMetric *sort = gtop_metric_find ("busy");
  export(&(GtopReport){ window, verdicts, sort, .ascii = TRUE, .is_one_of_many = TRUE }, &gtop_formats[0]);
  for (const GtopFormat *format = gtop_formats; format->name; format++)
    if (in_every_form || format->write == gtop_export_perfetto)
      export(&(GtopReport){ run, overall, sort, .timeline = timeline }, format);
  if (!in_every_form)
    return;
  export(&(GtopReport){ run, overall, .sort = sort },
         &(GtopFormat){ .write = gtop_export_brief, .suffix = "" });
  GString *series = g_string_new (NULL);
  gtop_prometheus_write (prometheus, model, series);
  check_output (series, FALSE);
  compare ((GtopModel *[]){ half, model }, (GtopStretches *[]){ half_stretches, stretches }, &vigil);
}

static void look (Desk *desk, const int *keys) {
  g_autofree char *screen = desk_press (desk, keys);
  fuzz_assert_is_text (screen);
}

void fuzz_draw (GPtrArray *ticks) {
  Desk desk;
  desk_set_up (&desk, "src ! sink");
  desk.ascii = ticks->len % 2;
  desk.columns = ticks->len % 3 ? 80 : 150;
  for (GtopTick *tick; (tick = take_first_tick (ticks));)
    desk_take (&desk, tick);
  look (&desk, KEYS ('j', 't', 'j', ' ', '2', 'l', '3', '4', '5', '6', '7', 'G'));
  look (&desk, KEYS ('1', 't', 'j', GTOP_KEY_ENTER, GTOP_KEY_TAB, 'G', 'l', 'h'));
  desk_tear_down (&desk, NULL);
}
