#include "app/complain.h"
#include "app/diff.h"
#include "app/paths.h"
#include "app/pick.h"
#include "app/run.h"
#include "app/signals.h"
#include "config.h"
#include "source/attach.h"
#include "source/command.h"
#include "source/launch.h"
#include "source/path.h"
#include "ui/terminal.h"

#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define QUIET_WAIT_MS 20 /* short, so that the remark comes before any question of the writer's */

enum {
  EXIT_INPUT = 1,
  EXIT_USAGE = 2
};

/* These four return: (transfer full) (nullable) */
static GtopSource *open_path (const GtopOptions *options, gboolean draws, GError **error) {
  GtopReadOptions read = { .interval_ns = options->delay_ns,
                           .follows = options->follow || draws,
                           .keeps_events = options->format && options->format->write == gtop_export_perfetto,
                           .is_summary = options->report && !options->iterations && !options->listen &&
                                         !(options->format && options->format->has_plots) };
  if ((draws || options->report) && !options->iterations && !options->record)
    read.latest_ns = options->window_ns;
  return gtop_path_new (options->path, &read, options->iterations, error);
}

static GtopSource *open_command (const GtopOptions *options, const char *plugin_dir, GError **error) {
  if (!strchr (plugin_dir, ':'))
    return gtop_command_new (options->command, options->delay_ns, plugin_dir,
                             !gtop_output_is_stdout (options->output));
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT,
               "the tracer is in %s, and GST_PLUGIN_PATH cannot hold a folder with a colon; move gst-top",
               plugin_dir);
  return NULL;
}

static GtopSource *open_pipeline (const GtopOptions *options, const char *plugin_path, GError **error) {
  GtopLaunchOptions launch = { (const char *const *) options->words, g_intern_string (plugin_path),
                               options->delay_ns, options->verbose, gtop_prepare_thread_for_crash };
  GtopSource *source = gtop_launch_new (&launch, error);
  g_autofree char *first = g_strndup (options->words[0], strcspn (options->words[0], " "));
  g_autofree char *program = source ? NULL : g_find_program_in_path (first);
  if (program)
    g_prefix_error (error, "to run the program %s, put -- before it; ", first);
  else if (!source && !options->words[1] && *first && !strpbrk (options->words[0], " !="))
    g_prefix_error (error, "there is no file or folder %s, and gst-top ", first);
  return source;
}

static GtopSource *open_source (const GtopOptions *options, gboolean draws, GError **error) {
  if (options->path)
    return open_path (options, draws, error);
  g_autofree char *plugin_path = gtop_find_plugin (error);
  if (!plugin_path)
    return NULL;
  g_autofree char *plugin_dir = g_path_get_dirname (plugin_path);
  if (options->pid)
    return gtop_attach_new (options->pid, options->delay_ns, plugin_dir, error);
  return options->command ? open_command (options, plugin_dir, error)
                          : open_pipeline (options, plugin_path, error);
}

/* What writes to the pipe may need the terminal first, as ssh does for a password. */
static void await_pipe (GtopOptions *options) {
  struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
  if (isatty (STDIN_FILENO) || poll (&input, 1, QUIET_WAIT_MS) != 0)
    return;
  gtop_complain ("waiting for standard input");
  gint64 start_us = g_get_monotonic_time ();
  poll (&input, 1, options->duration_ns ? (int) MIN (options->duration_ns / GTOP_MS, G_MAXINT) : -1);
  guint64 waited_ns = (guint64) (g_get_monotonic_time () - start_us) * GTOP_US;
  if (options->duration_ns)
    options->duration_ns = MAX (gtop_minus (options->duration_ns, waited_ns), GTOP_MS);
}

static gboolean watch (GtopOptions *options, GtopOutcome *outcome, GError **error) {
  GtopTheme theme;
  gboolean may_draw = !options->batch && !options->report && gtop_terminal_is_available ();
  if ((may_draw || options->theme) && !gtop_find_theme (options->theme, &theme, error))
    return FALSE;

  gboolean stdout_is_terminal = isatty (STDOUT_FILENO);
  if (!options->words && !options->command && !options->pid) {
    if (may_draw && stdout_is_terminal)
      options->pid = gtop_pick_traced (options, theme, error);
    else
      gtop_print_traced ();
    if (!options->pid)
      return !*error;
  }
  options->report |= options->format && options->format->is_document && !(may_draw && stdout_is_terminal);
  if (options->path && gtop_output_would_destroy (options->output, options->path, error))
    return FALSE;
  g_auto (GtopOutput) output = gtop_output_reserve_stdout ();
  GtopSource *source = open_source (options, may_draw && stdout_is_terminal, error);
  if (!source)
    return FALSE;
  if (source->writes_stdout)
    gtop_output_yield_stdout (&output);
  gboolean draws = may_draw && (stdout_is_terminal || (source->writes_stdout && isatty (STDERR_FILENO)));
  source->has_dashboard = draws;
  if (options->output && !gtop_output_open (&output, options->output, !draws && !options->report, error)) {
    source->free (source);
    return FALSE;
  }
  if (draws && g_strcmp0 (options->path, "-") == 0)
    await_pipe (options);
  return gtop_run (source, options, draws ? &theme : NULL, &output, outcome, error);
}

int main (int argc, char **argv) {
  (void) setlocale (LC_ALL, "");
  (void) setlocale (LC_NUMERIC, "C");
  (void) signal (SIGPIPE, SIG_IGN); /* a closed pipe or a file size limit is an error to report, not an end */
  (void) signal (SIGXFSZ, SIG_IGN);
  gtop_guard_standard_streams ();
  g_set_prgname ("gst-top");
  gtop_complain_for_log ();
  gtop_catch_crashes ();

  g_auto (GtopOptions) options = { 0 };
  g_autoptr (GError) error = NULL;
  GtopOutcome outcome = { 0 };
  if (gtop_options_parse (&options, argv, &error) && options.version)
    g_print ("gst-top " GTOP_VERSION "\n");
  else if (!error && options.diff)
    gtop_diff (&options, &outcome, &error);
  else if (!error)
    watch (&options, &outcome, &error);

  int status = !error ? 0 : g_error_matches (error, GTOP_ERROR, GTOP_ERROR_USAGE) ? EXIT_USAGE : EXIT_INPUT;
  if (error)
    gtop_complain ("%s%s", error->message, status == EXIT_USAGE ? " (see gst-top --help)" : "");
  if (outcome.exit_status)
    status = outcome.exit_status;
  if (outcome.is_stuck) {
    gtop_complain (options.command ? "the command did not stop when it was interrupted, and was terminated"
                                   : "the pipeline did not shut down, and was left as it is");
    (void) fflush (NULL);
    _exit (status); /* exit handlers would run under its threads' feet */
  }
  return status;
}
