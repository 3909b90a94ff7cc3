#include "app/options.h"

#include "app/complete.h"
#include "diagnose/gate.h"
#include "source/path.h"
#include "source/traced.h"
#include "ui/settings.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DURATION_S (49 * 86400) /* a timer takes 32 bits of milliseconds */

G_GNUC_PRINTF (2, 3) static gboolean refuse (GError **error, const char *format, ...) {
  va_list arguments;
  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (GTOP_ERROR, GTOP_ERROR_USAGE, format, arguments));
  va_end (arguments);
  return FALSE;
}

static gboolean parse_seconds (const char *name, const char *text, double least, double most, guint64 *out,
                               GError **error) {
  return !text || gtop_parse_seconds (text, least, most, out) ||
         refuse (error, "--%s takes seconds from %g to %.0f, not \"%s\"", name, least, most, text);
}

/* Returns: (transfer full) */
static char *list_formats (void) {
  GString *names = g_string_new (NULL);
  for (const GtopFormat *format = gtop_formats; format->name; format++)
    g_string_append_printf (names, "%s%s", names->len ? ", " : "", format->name);
  return g_string_free (names, FALSE);
}

static gboolean parse_format (GtopOptions *self, const char *name, GError **error) {
  self->format = name ? gtop_format_find (name) : self->output ? gtop_format_of_path (self->output) : NULL;
  if (self->format && self->format->is_document && self->batch)
    return refuse (error, "%s is one document for the whole run; use --report, not --batch",
                   self->format->name);
  g_autofree char *names = list_formats ();
  return !name || self->format || refuse (error, "there is no format \"%s\"; choose from %s", name, names);
}

static gboolean parse_sort (GtopOptions *self, const char *key, GError **error) {
  /* Without the tracer, only CPU time is known. */
  if (!key && self->pid && !gtop_is_traced (self->pid) && !gtop_asks_for_tracer (self->pid))
    key = "cpu";
  self->is_sort_given = key != NULL;
  self->sort = gtop_metric_find (key ? key : "busy");
  g_autoptr (GString) keys = g_string_new (NULL);
  for (const GtopMetric *metric = gtop_metrics; !self->sort && metric->key; metric++)
    g_string_append_printf (keys, "%s%s", keys->len ? ", " : "", metric->key);
  return self->sort || refuse (error, "there is no metric \"%s\" to sort by; choose from %s", key, keys->str);
}

/* As top takes -n1 and -bd0.5, which GLib does not. Returns where the number starts, or else 0. */
static gsize find_joined_number (const GOptionEntry *entries, const char *word) {
  gsize end = *word == '-' ? 1 + strspn (word + 1, G_CSET_a_2_z G_CSET_A_2_Z) : 0;
  for (const GOptionEntry *entry = entries; end > 1 && entry->long_name; entry++)
    if (entry->short_name == word[end - 1] && entry->arg == G_OPTION_ARG_STRING &&
        (g_ascii_isdigit (word[end]) || word[end] == '.'))
      return end;
  return 0;
}

/* Returns: (transfer full): the arguments up to "--"; those after it become the command. */
static char **split_arguments (GtopOptions *self, const GOptionEntry *entries, char **arguments) {
  GPtrArray *own = g_ptr_array_new ();
  char **word = arguments;
  for (; *word && !g_str_equal (*word, "--"); word++) {
    gsize number = find_joined_number (entries, *word);
    if (number)
      g_ptr_array_add (own, g_strndup (*word, number));
    g_ptr_array_add (own, g_strdup (*word + number));
  }
  self->command = *word ? g_strdupv (word + 1) : NULL;
  g_ptr_array_add (own, NULL);
  return (char **) g_ptr_array_free (own, FALSE);
}

static gboolean parse_input (GtopOptions *self, const char *pid, gboolean wants_figures, GError **error) {
  guint64 number = 0;
  if (pid && !g_ascii_string_to_unsigned (pid, 10, 1, G_MAXINT, &number, NULL))
    return refuse (error, "--pid takes a process id, not \"%s\"", pid);
  self->pid = (int) number;
  self->path = self->words && !self->words[1] && gtop_is_path (self->words[0]) ? self->words[0] : NULL;
  if (self->command && !self->command[0])
    return refuse (error, "no command follows --");
  int n_inputs = (self->words != NULL) + (self->command != NULL) + (pid != NULL);
  if (n_inputs > 1)
    return refuse (error, "give only one of a pipeline, a path, --pid and -- COMMAND");
  return n_inputs == 1 || self->version || !wants_figures ||
         refuse (error, "no pipeline was given, nor a path, --pid or -- COMMAND");
}

static gboolean parse_gates (GtopOptions *self, char **conditions, GError **error) {
  self->gates = g_ptr_array_new_with_free_func (gtop_gate_free);
  for (char **condition = conditions; condition && *condition; condition++) {
    GtopGate *gate = gtop_gate_parse (*condition, self->diff, error);
    if (!gate)
      return FALSE;
    g_ptr_array_add (self->gates, gate);
  }
  return TRUE;
}

static gboolean check_diff (const GtopOptions *self, GError **error) {
  if (!self->words || g_strv_length (self->words) != 2)
    return refuse (error, "--diff takes two traces or recordings, the earlier first");
  if (g_str_equal (self->words[0], "-") && g_str_equal (self->words[1], "-"))
    return refuse (error, "only one of the two runs can come from standard input");
  if (self->batch || self->follow || self->record || self->listen || self->duration_ns || self->iterations)
    return refuse (error,
                   "--diff compares whole runs, so it takes none of -b, -F, -t, -n, --record and --listen");
  return !self->format || g_strv_contains ((const char *[]){ "text", "json", NULL }, self->format->name) ||
         refuse (error, "--diff writes text or json, not %s", self->format->name);
}

gboolean gtop_options_parse (GtopOptions *self, char **arguments, GError **error) {
  g_autofree char *delay = NULL, *window = NULL, *duration = NULL, *iterations = NULL, *format = NULL,
                  *sort = NULL, *pid = NULL;
  g_auto (GStrv) conditions = NULL;
  *self = (GtopOptions){ .delay_ns = GTOP_SECOND, .window_ns = 5 * GTOP_SECOND };
  g_autofree char *formats = list_formats (), *format_help = g_strconcat ("One of ", formats, NULL);
  /* Completion reads this table too, and tests/live/test_install.py holds docs/cli.md to it. */
  const GOptionEntry entries[] = {
    { "pid", 'p', 0, G_OPTION_ARG_STRING, &pid, "Watch a running process", "PID" },
    { "delay", 'd', 0, G_OPTION_ARG_STRING, &delay, "Time between ticks (default 1)", "SECS" },
    { "window", 'w', 0, G_OPTION_ARG_STRING, &window, "The rolling window (default 5)", "SECS" },
    { "duration", 't', 0, G_OPTION_ARG_STRING, &duration, "Stop this long after launch", "SECS" },
    { "iterations", 'n', 0, G_OPTION_ARG_STRING, &iterations, "Stop after this many ticks", "N" },
    { "batch", 'b', 0, G_OPTION_ARG_NONE, &self->batch,
      "No dashboard: print the window's figures at each tick", NULL },
    { "report", 'r', 0, G_OPTION_ARG_NONE, &self->report,
      "No dashboard: print the whole run's figures at its end", NULL },
    { "record", 0, 0, G_OPTION_ARG_FILENAME, &self->record, "Also save the run, in a new file there", "DIR" },
    { "functions", 0, 0, G_OPTION_ARG_NONE, &self->functions, "Sample hot functions from the start", NULL },
    { "follow", 'F', 0, G_OPTION_ARG_NONE, &self->follow,
      "Keep reading a growing PATH, as the dashboard does", NULL },
    { "format", 'f', 0, G_OPTION_ARG_STRING, &format, format_help, "FORMAT" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
      "Write there, in the format that its suffix names", "FILE" },
    { "diff", 0, 0, G_OPTION_ARG_NONE, &self->diff, "Compare two traces or recordings: --diff A B", NULL },
    { "fail-if", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &conditions,
      "Exit 3 if it holds: 'fps<29', 'enc.p99>40ms', stall; with --diff, 'enc.mean>+10%'", "EXPR" },
    { "listen", 0, 0, G_OPTION_ARG_STRING, &self->listen,
      "Serve Prometheus metrics; HOST defaults to 127.0.0.1", "[HOST:]PORT" },
    { "sort", 's', 0, G_OPTION_ARG_STRING, &sort, "The metric to sort by (default busy)", "KEY" },
    { "theme", 0, 0, G_OPTION_ARG_FILENAME, &self->theme, "A theme's name or file", "NAME" },
    { "eos", 'e', 0, G_OPTION_ARG_NONE, &self->eos, "On stopping, send end-of-stream and wait for it", NULL },
    { "verbose", 'v', 0, G_OPTION_ARG_NONE, &self->verbose,
      "Print caps and other property changes to standard error", NULL },
    { "version", 'V', 0, G_OPTION_ARG_NONE, &self->version, "Print the version", NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->words, NULL,
      "PIPELINE... | PATH | - | -- COMMAND..." },
    { 0 },
  };
  if (arguments[0] && g_strcmp0 (arguments[1], "--complete") == 0) {
    gtop_complete (entries, arguments + 2);
    exit (0);
  }
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_option_context_set_summary (
      context,
      "Runs a GStreamer pipeline, and shows which element limits it, why, and what to change.\n"
      "Give the pipeline as one quoted argument, or as words as for gst-launch-1.0.\n"
      "A PATH is a GstShark trace, a tracer log or a recording; - is standard input.\n"
      "After --, any program is run with the tracer. With no input, lists the processes that have it.");
  g_option_context_set_description (
      context,
      "Example:\n  gst-top \"videotestsrc ! videoconvert ! identity sleep-time=20000 ! fakesink\"\n\n"
      "The manual page has more: man gst-top");
  g_option_context_add_main_entries (context, entries, NULL);
  g_auto (GStrv) left = split_arguments (self, entries, arguments);
  g_autoptr (GError) complaint = NULL;
  if (!g_option_context_parse_strv (context, &left, &complaint))
    return refuse (error, "%s", complaint->message);
  if (iterations && !g_ascii_string_to_unsigned (iterations, 10, 1, G_MAXUINT64, &self->iterations, NULL))
    return refuse (error, "--iterations takes a whole number from 1 up, not \"%s\"", iterations);
  if (self->batch && self->report)
    return refuse (error, "--batch and --report cannot be used together");
  return parse_gates (self, conditions, error) &&
         parse_input (self, pid, self->report || format || self->output || conditions || self->listen,
                      error) &&
         parse_seconds ("delay", delay, GTOP_LEAST_SECONDS, GTOP_MOST_SECONDS, &self->delay_ns, error) &&
         parse_seconds ("window", window, GTOP_LEAST_SECONDS, GTOP_MOST_SECONDS, &self->window_ns, error) &&
         parse_seconds ("duration", duration, 0.001, MAX_DURATION_S, &self->duration_ns, error) &&
         parse_format (self, format, error) && parse_sort (self, sort, error) &&
         (!self->diff || check_diff (self, error));
}

void gtop_options_clear (GtopOptions *self) {
  g_free (self->output);
  g_free (self->record);
  g_free (self->theme);
  g_free (self->listen);
  g_clear_pointer (&self->gates, g_ptr_array_unref);
  g_strfreev (self->words);
  g_strfreev (self->command);
}
