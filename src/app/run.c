#include "app/run.h"

#include "app/archive.h"
#include "app/complain.h"
#include "app/gates.h"
#include "app/listener.h"
#include "app/screen.h"
#include "app/signals.h"
#include "source/symbols.h"

#include <glib-unix.h>
#include <stdio.h>

/* How long a pipeline gets to shut down; less if it is stalled, and so likely never will. */
#define PATIENCE_MS 10000
#define STALLED_PATIENCE_MS 1000
/* One request can arrive as two signals, as from timeout, which signals the process and then its group. */
#define ECHO_US 100000
#define PROGRESS_MS 50

typedef enum {
  RUNNING,
  DRAINING,
  STOPPING,
  ABANDONING,
  ENDED,
} Phase;

typedef struct {
  const GtopOptions *options;
  GtopSource *source;
  GtopOutput *output;
  GtopModel *model;
  GtopScreen *screen;   /* nullable */
  GtopArchive *archive; /* nullable */
  GtopReporter *reporter;
  GtopProgress progress;
  GtopListener *listener; /* nullable */
  GtopWatch watch;
  GMainLoop *loop;
  GPtrArray *verdicts; /* the last that were printed */
  Phase phase;
  gboolean is_leaving, is_stuck, is_output_closed, is_tick_owed;
  gint64 interrupted_at; /* µs */
  guint64 ticks_shown;
  guint patience_source, duration_source;
  GError *error;
} Run;

static void write_figures (Run *self, gboolean whole_run, const GtopFormat *format) {
  g_autoptr (GtopFigures) figures =
      gtop_figures_new (self->model, whole_run ? GTOP_SCOPE_RUN : GTOP_SCOPE_WINDOW, FALSE);
  g_autoptr (GPtrArray) previous = self->verdicts;
  self->verdicts = gtop_diagnose_figures (figures, previous);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  GtopReport report = { figures,
                        self->verdicts,
                        self->options->sort,
                        !g_get_charset (NULL),
                        !whole_run,
                        .is_sequel = !whole_run && self->ticks_shown > 1 };
  if (format->has_plots)
    report.timeline = gtop_reporter_timeline (self->reporter, &self->progress);
  format->write (&report, text);
  self->is_output_closed = !gtop_output_write (self->output, text, &error);
  if (error && !self->error && !gtop_output_is_unwanted (error))
    self->error = g_steal_pointer (&error);
}

static const GtopFormat *format_of (const Run *self) {
  return self->options->format ? self->options->format : &gtop_formats[0];
}

static void advance (Run *self, Phase phase);

static gboolean on_patience_over (gpointer data) {
  Run *self = data;
  self->patience_source = 0;
  advance (self, ABANDONING);
  return G_SOURCE_REMOVE;
}

static gboolean is_stalled (const Run *self) {
  g_autoptr (GPtrArray) verdicts = gtop_diagnose (self->model, FALSE, NULL);
  return ((const GtopVerdict *) verdicts->pdata[0])->kind == GTOP_VERDICT_STALLED;
}

static void advance (Run *self, Phase phase) {
  if (phase <= self->phase)
    return;
  self->phase = phase;
  self->is_stuck = phase == ABANDONING;
  self->source->stop (self->source, phase == DRAINING   ? GTOP_STOP_DRAIN
                                    : phase == STOPPING ? GTOP_STOP_NOW
                                                        : GTOP_STOP_ABANDON);
  if (phase != STOPPING)
    return;
  self->patience_source =
      g_timeout_add (is_stalled (self) ? STALLED_PATIENCE_MS : PATIENCE_MS, on_patience_over, self);
  if (self->screen && self->is_leaving)
    gtop_screen_set_status (self->screen, "Stopping the pipeline; Ctrl-C again leaves without waiting.");
}

static void leave (Run *self) {
  self->is_leaving = TRUE;
  if (self->phase == ENDED)
    g_main_loop_quit (self->loop);
  else
    advance (self, self->options->eos ? DRAINING : STOPPING);
}

static gboolean on_terminate (gpointer self) {
  leave (self);
  return G_SOURCE_CONTINUE;
}

/* Each further Ctrl-C gives up on one more thing: the end of the stream, then the shutdown. */
static gboolean on_interrupt (gpointer data) {
  Run *self = data;
  gint64 now = g_get_monotonic_time ();
  gboolean insists = self->is_leaving && self->phase < ABANDONING && now - self->interrupted_at > ECHO_US;
  self->interrupted_at = now;
  if (insists)
    advance (self, self->phase + 1);
  else
    leave (self);
  return G_SOURCE_CONTINUE;
}

static gboolean on_duration_over (gpointer data) {
  Run *self = data;
  self->duration_source = 0;
  leave (self);
  return G_SOURCE_REMOVE;
}

/* The sliver between the last regular tick and a stop would only repeat that tick. */
static gboolean is_due (const Run *self, const GtopTick *tick) {
  const GtopOptions *options = self->options;
  if ((tick->flags & GTOP_TICK_EXTRA) || (options->iterations && self->ticks_shown >= options->iterations))
    return FALSE;
  if (!(tick->flags & GTOP_TICK_LAST))
    return TRUE;
  gboolean is_sliver = self->ticks_shown > 0 && tick->duration_ns < options->delay_ns / 4;
  return !(is_sliver && (self->is_leaving || self->screen));
}

static gboolean has_data (const GtopModel *model) {
  GTOP_EACH (GtopEntry, entry, model->entries)
    if (gtop_count (&entry->run, GTOP_BUFFERS) > 0)
      return TRUE;
  return FALSE;
}

static void show_tick (Run *self) {
  self->ticks_shown++;
  if (!self->screen && !self->options->report && !self->is_output_closed)
    write_figures (self, FALSE, format_of (self));
  if (self->is_output_closed || self->ticks_shown == self->options->iterations)
    leave (self);
}

static void on_status (const char *text, gpointer data) {
  Run *self = data;
  gtop_progress_clear (&self->progress);
  if (self->screen)
    gtop_screen_set_status (self->screen, text);
  else if (*text && self->phase != DRAINING)
    gtop_complain ("%s", text);
}

static void record (Run *self, const GtopTick *tick) {
  const GError *failure = gtop_archive_add (self->archive, tick);
  g_autofree char *text = failure ? g_strconcat ("Recording has stopped: ", failure->message, NULL) : NULL;
  if (text)
    on_status (text, self);
}

static void on_tick (GtopTick *tick, gpointer data) {
  Run *self = data;
  gboolean due = is_due (self, tick), is_last = (tick->flags & GTOP_TICK_LAST) != 0;
  gtop_reporter_add (self->reporter, tick);
  if (self->archive)
    record (self, tick);
  if (self->screen)
    gtop_screen_remember (self->screen, tick);
  gtop_model_apply (self->model, tick);
  gtop_gates_watch (self->options->gates, &self->watch, self->model);
  if (self->listener)
    gtop_listener_ticked (self->listener);
  if (self->screen)
    gtop_screen_ticked (self->screen, due);
  /* Whether a last tick with no data is worth printing depends on how the input ends. */
  self->is_tick_owed = due && is_last && !has_data (self->model);
  if (due && !self->is_tick_owed)
    show_tick (self);
  if (is_last)
    advance (self, STOPPING);
}

static gboolean on_progress_due (gpointer data) {
  Run *self = data;
  int permille = g_atomic_int_get (&self->source->permille_read);
  if (permille > 0)
    gtop_progress_show (&self->progress, "Reading", permille / 1000.0);
  return G_SOURCE_CONTINUE;
}

/* Of a file, where no figures will come between. Returns the timer, or 0. */
static guint watch_progress (Run *self) {
  const GtopOptions *options = self->options;
  gboolean is_quiet = !self->screen && (options->report || gtop_output_is_file (self->output));
  return is_quiet && options->path && !options->follow ? g_timeout_add (PROGRESS_MS, on_progress_due, self)
                                                       : 0;
}

/* Such an input is over before anyone can scrape it. */
static gboolean is_read_once (const GtopOptions *options) {
  return options->path && !options->follow && !g_str_equal (options->path, "-");
}

static void on_end (const GError *error, gpointer data) {
  Run *self = data;
  self->phase = ENDED;
  g_clear_handle_id (&self->patience_source, g_source_remove);
  if (error && !self->error)
    self->error = g_error_copy (error);
  if (self->is_tick_owed && !error)
    show_tick (self);
  /* With no more ticks to count, a run of so many must end here. */
  gboolean may_stay = !self->is_leaving && !self->error && !self->options->iterations;
  if (may_stay && self->screen)
    gtop_screen_ended (self->screen);
  else if (may_stay && self->listener && is_read_once (self->options))
    gtop_complain (
        "the input has ended; its last figures are served until Ctrl-C (-F follows a growing one)");
  else
    g_main_loop_quit (self->loop);
}

static void write_ending (Run *self, gboolean had_screen) {
  static const GtopFormat brief = { .write = gtop_export_brief };
  gtop_progress_clear (&self->progress);
  const GtopOptions *options = self->options;
  if ((had_screen || options->report) && (!self->error || has_data (self->model)))
    write_figures (self, TRUE,
                   had_screen && !options->output && (!options->format || options->format->is_document)
                       ? &brief
                       : format_of (self));
}

static void start_sampling (GtopSource *source) {
  if (!source->sample) {
    g_message ("--functions needs a running pipeline; a recording shows what was sampled when it was made");
    return;
  }
  if (gtop_symbols_missing)
    g_message ("only modules will be shown: %s", gtop_symbols_missing);
  source->sample (source, TRUE);
}

gboolean gtop_run (GtopSource *source, const GtopOptions *options, const GtopTheme *theme, GtopOutput *output,
                   GtopOutcome *outcome, GError **error) {
  static const GtopFeedHandlers handlers = { on_tick, on_status, on_end };
  g_autoptr (GtopModel) model = gtop_model_new (options->window_ns);
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  Run self = { .options = options, .source = source, .output = output, .model = model, .loop = loop };
  g_autoptr (GtopReporter) reporter = self.reporter = gtop_reporter_new (options, theme != NULL);
  GtopFeed *feed = gtop_feed_new (&handlers, &self);
  guint signals[] = {
    g_unix_signal_add (SIGINT, on_interrupt, &self), g_unix_signal_add (SIGTERM, on_terminate, &self),
    gtop_is_ignored (SIGHUP) ? 0 /* by nohup */ : g_unix_signal_add (SIGHUP, on_terminate, &self)
  };
  if (options->listen)
    self.listener = gtop_listener_open (options->listen, model, &self.error);
  if (options->record && !self.error)
    self.archive = gtop_archive_open (options->record, &self.error);
  if (theme && !self.error)
    self.screen = gtop_screen_open (model, source, reporter, options, theme, on_interrupt, on_terminate,
                                    &self, &self.error);
  if (!self.error && source->start (source, feed, &self.error)) {
    if (options->functions)
      start_sampling (source);
    if (options->duration_ns)
      self.duration_source =
          g_timeout_add ((guint) (options->duration_ns / GTOP_MS), on_duration_over, &self);
    guint progress_source = watch_progress (&self);
    g_main_loop_run (loop);
    g_clear_handle_id (&progress_source, g_source_remove);
  }
  g_autofree char *tuned = self.screen ? gtop_screen_tuning_summary (self.screen) : NULL;
  g_clear_pointer (&self.screen, gtop_screen_close);
  g_clear_pointer (&self.listener, gtop_listener_close);
  write_ending (&self, theme != NULL);
  if (tuned)
    (void) fputs (tuned, stderr);
  if (self.archive)
    gtop_archive_close (self.archive, self.error ? NULL : &self.error);

  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_clear_handle_id (&signals[i], g_source_remove);
  g_clear_handle_id (&self.patience_source, g_source_remove);
  g_clear_handle_id (&self.duration_source, g_source_remove);
  g_clear_pointer (&self.verdicts, g_ptr_array_unref);
  *outcome = (GtopOutcome){ self.is_stuck, source->exit_status };
  /* A failure of the input's own comes first; with no data, the gates would only bury it. */
  if (((!self.error && !outcome->exit_status) || has_data (model)) &&
      !gtop_gates_pass (options->gates, &self.watch, model, options->path, NULL) && !self.error &&
      !outcome->exit_status)
    outcome->exit_status = GTOP_EXIT_GATE;
  gtop_vigil_clear (&self.watch.vigil);
  if (!self.is_stuck) {
    source->free (source);
    gtop_feed_free (feed);
  }
  if (self.error)
    g_propagate_error (error, self.error);
  return !self.error;
}
