#include "app/diff.h"

#include "app/complain.h"
#include "app/gates.h"
#include "app/progress.h"
#include "export/diff.h"
#include "source/path.h"
#include "source/recording.h"

#define SAMPLED_NS (20 * GTOP_SECOND) /* the length of each stretch that is taken from a long recording */

typedef struct {
  const GPtrArray *gates; /* NULL for the earlier run */
  GtopModel *model;
  GtopStretches *stretches;
  GtopWatch watch;
  GtopProgress progress;
  gboolean has_skipped, has_ended;
  GError **error;
} Reading;

static void reading_clear (Reading *self) {
  g_clear_pointer (&self->model, gtop_model_free);
  g_clear_pointer (&self->stretches, gtop_stretches_free);
  gtop_vigil_clear (&self->watch.vigil);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reading, reading_clear)

static void on_tick (GtopTick *tick, gpointer data) {
  Reading *self = data;
  self->has_skipped |= (tick->flags & GTOP_TICK_TOTALS) != 0;
  gtop_stretches_add (self->stretches, tick);
  gtop_model_apply (self->model, tick);
  gtop_stretches_trim (self->stretches, self->model);
  if (self->gates)
    gtop_gates_watch (self->gates, &self->watch, self->model);
}

static void on_status (const char *text, gpointer data) {
  gtop_progress_clear (&((Reading *) data)->progress);
  if (*text)
    gtop_complain ("%s", text);
}

static void on_end (const GError *error, gpointer data) {
  Reading *self = data;
  self->has_ended = TRUE;
  if (error)
    g_propagate_error (self->error, g_error_copy (error));
}

/* Of a long recording only the totals and the end were read, so its stretches are samples from all over
 * it. */
static void sample_stretches (Reading *self, const GtopTape *tape) {
  gtop_stretches_free (self->stretches);
  self->stretches = gtop_stretches_new ();
  const GtopModel *model = self->model;
  for (guint i = 0; i < GTOP_MAX_STRETCHES; i++) {
    guint64 from =
        gtop_minus (model->time_ns, model->duration_ns) + model->duration_ns / GTOP_MAX_STRETCHES * i;
    g_autoptr (GtopTapeReader) reader = gtop_tape_read (tape, gtop_tape_find (tape, from));
    g_autoptr (GtopTick) stretch = gtop_tick_new ();
    for (GtopTick *tick; stretch->duration_ns < SAMPLED_NS && (tick = gtop_tape_next (reader));
         gtop_tick_free (tick))
      if (tick->time_ns > from && !(tick->flags & GTOP_TICK_TOTALS))
        gtop_tick_merge (stretch, tick);
    stretch->flags = 0;
    gtop_stretches_add (self->stretches, stretch);
  }
}

static gboolean read_run (Reading *self, const char *path, const GtopOptions *options, GError **error) {
  static const GtopFeedHandlers handlers = { on_tick, on_status, on_end };
  GtopReadOptions read = { .interval_ns = options->delay_ns,
                           .is_summary = TRUE,
                           .latest_ns = options->window_ns };
  self->model = gtop_model_new (options->window_ns);
  self->stretches = gtop_stretches_new ();
  self->error = error;
  GtopSource *source = gtop_path_new (path, &read, 0, error);
  if (!source)
    return FALSE;
  GtopFeed *feed = gtop_feed_new (&handlers, self);
  if (source->start (source, feed, error))
    while (!self->has_ended) {
      g_main_context_iteration (NULL, TRUE);
      int permille = g_atomic_int_get (&source->permille_read);
      if (permille > 0)
        gtop_progress_show (&self->progress, self->gates ? "Reading B" : "Reading A", permille / 1000.0);
    }
  gtop_progress_clear (&self->progress);
  source->free (source);
  gtop_feed_free (feed);
  g_autoptr (GtopTape) tape = self->has_skipped && !*error ? gtop_recording_tape (path) : NULL;
  if (tape)
    sample_stretches (self, tape);
  return !*error;
}

gboolean gtop_diff (const GtopOptions *options, GtopOutcome *outcome, GError **error) {
  const char *const *paths = (const char *const *) options->words;
  g_auto (GtopOutput) output = gtop_output_reserve_stdout ();
  g_auto (Reading) before = { 0 }, after = { .gates = options->gates };
  if (gtop_output_would_destroy (options->output, paths[GTOP_BEFORE], error) ||
      gtop_output_would_destroy (options->output, paths[GTOP_AFTER], error) ||
      !gtop_output_open (&output, options->output, FALSE, error) ||
      !read_run (&before, paths[GTOP_BEFORE], options, error) ||
      !read_run (&after, paths[GTOP_AFTER], options, error))
    return FALSE;
  g_autoptr (GtopComparison) comparison =
      gtop_comparison_new (paths, (GtopModel *[]){ before.model, after.model },
                           (GtopStretches *[]){ before.stretches, after.stretches });
  g_autoptr (GString) text = g_string_new (NULL);
  if (options->format && g_str_equal (options->format->name, "json"))
    gtop_export_diff_json (comparison, text);
  else
    gtop_export_diff_text (comparison, !g_get_charset (NULL), text);
  if (!gtop_output_write (&output, text, error) && gtop_output_is_unwanted (*error))
    g_clear_error (error);
  if (!gtop_gates_pass (options->gates, &after.watch, after.model, paths[GTOP_AFTER], comparison) && !*error)
    outcome->exit_status = GTOP_EXIT_GATE;
  return !*error;
}
