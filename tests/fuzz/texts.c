/* The small parsers. */
#include "diagnose/gate.h"
#include "diagnose/launch_text.h"
#include "record/mask.h"
#include "record/request.h"
#include "support/rig.h"
#include "targets.h"
#include "ui/settings.h"
#include "ui/theme.h"

#include <string.h>

/* Returns: (transfer none) */
static const GtopFigures *some_figures (void) {
  static const char *const types[][2] = { { "src", "videotestsrc" }, { "q", "queue" },
                                          { "caps", "capsfilter" },  { "enc", "identity" },
                                          { "e2", "identity" },      { "sink", "fakesink" } };
  static Rig *rig;
  static GtopFigures *figures;
  if (rig)
    return figures;
  rig = rig_new ("src ! q ! caps ! enc ! e2 ! sink");
  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    rig_entity (rig, types[i][0])->type = (char *) types[i][1];
  rig_rate (rig, 30);
  rig_spend (rig, "enc", GTOP_CPU, 900);
  rig_run (rig, 3);
  return figures = gtop_figures_new (rig_model (rig), GTOP_SCOPE_RUN, FALSE);
}

void fuzz_gate (const char *bytes, gsize size) {
  for (int has_two_runs = FALSE; has_two_runs <= TRUE; has_two_runs++) {
    g_autoptr (GError) error = NULL;
    g_autoptr (GtopGate) gate = gtop_gate_parse (bytes, has_two_runs, &error);
    g_assert_true (gate ? !error && isfinite (gate->limit) : g_utf8_validate (error->message, -1, NULL));
    if (gate && !has_two_runs)
      g_free (gtop_gate_judge (gate, &(GtopGateFacts){ some_figures (), &(GtopVigil){ 0 }, NULL }));
  }
}

void fuzz_launch (const char *bytes, gsize size) {
  g_autofree char *typed = g_utf8_make_valid (bytes, -1); /* as every entity's text is */
  const GtopFigures *figures = some_figures ();
  g_autoptr (GtopLaunchText) text = gtop_launch_text_new (figures, typed);
  GTOP_EACH (GtopElement, element, figures->rows) {
    g_autofree char *set = gtop_launch_with_settings (text, element, "name=n a=1");
    g_autofree char *queued =
        element->outputs->len ? gtop_launch_with_queue (text, element->outputs->pdata[0], "Q") : NULL;
    g_assert_true (!set || (strstr (set, " name=n a=1") && g_utf8_validate (set, -1, NULL)));
    g_assert_true (!queued || (strlen (queued) == strlen (typed) + strlen ("Q ! ") &&
                               g_utf8_validate (queued, -1, NULL)));
  }
}

void fuzz_mask (const char *bytes, gsize size) {
  g_autofree char *masked = gtop_mask_secrets (bytes);
  g_assert_true (!g_utf8_validate (bytes, -1, NULL) || g_utf8_validate (masked, -1, NULL));
  g_autofree char *value = gtop_mask_value ("proxy", bytes);
  g_assert_true (!g_utf8_validate (bytes, -1, NULL) || g_utf8_validate (value, -1, NULL));
  /* Nothing that comes after a secret uncovers it. */
  g_autofree char *text = g_strconcat ("user-pw=\xe2\x9c\x88 rtsp://me:\xe2\x9c\x88@cam ", bytes, NULL);
  g_autofree char *hidden = gtop_mask_secrets (text);
  g_assert_true (g_str_has_prefix (hidden, "user-pw=*** rtsp://me:***@cam "));
}

void fuzz_request (const char *bytes, gsize size) {
  GtopRequest request, again;
  if (!gtop_request_parse (&request, bytes))
    return;
  g_autofree char *line = gtop_request_format (&request);
  g_assert_true (gtop_request_parse (&again, line));
  g_assert_true (again.interval_ns == request.interval_ns && again.origin_ns == request.origin_ns);
  g_assert_cmpuint (gtop_request_next_due (&request, 1000 * GTOP_SECOND), >, 1000 * GTOP_SECOND);
}

/* As settings, which must then survive being saved, and as a theme. */
void fuzz_settings (const char *bytes, gsize size) {
  const char *path = fuzz_file ("settings", bytes, size);
  GtopTheme theme;
  g_autoptr (GError) error = NULL;
  gboolean is_theme = gtop_theme_load (&theme, path, &error);
  g_assert_true (is_theme == !error);
  GtopSettings settings = gtop_settings_default (), again = settings;
  if (!gtop_settings_load (&settings, path, NULL))
    return;
  g_autofree char *saved = gtop_settings_to_text (&settings);
  g_assert_true (gtop_settings_load (&again, fuzz_file ("settings", saved, strlen (saved)), NULL));
  g_autofree char *saved_again = gtop_settings_to_text (&again);
  g_assert_cmpstr (saved, ==, saved_again);
}
