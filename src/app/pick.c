#include "app/pick.h"

#include "app/complain.h"
#include "app/console.h"
#include "app/preferences.h"
#include "model/format.h"
#include "source/traced.h"
#include "ui/keyboard.h"
#include "ui/picker.h"
#include "ui/terminal.h"

#include <glib-unix.h>
#include <stdio.h>

#define ROW "%7s  %-10s %9s  %s"
#define HINT                                                                                                 \
  "No running process has the tracer. Start one with GST_TRACERS=top in its environment, or run gst-top -- " \
  "COMMAND, or gst-top PIPELINE; gst-top --help has the rest."

typedef struct {
  GtopPicker picker;
  GtopPickerState state;
} Pick;

static char *heading (void) {
  return g_strdup_printf (ROW, "PID", "USER", "AGE", "COMMAND");
}

static void choice_clear (gpointer choice) {
  g_free (((GtopChoice *) choice)->text);
}

static GArray *list_choices (void) {
  GArray *choices = g_array_new (FALSE, FALSE, sizeof (GtopChoice));
  g_array_set_clear_func (choices, choice_clear);
  g_autoptr (GPtrArray) list = gtop_list_traced ();
  GTOP_EACH (GtopTraced, traced, list) {
    g_autofree char *pid = g_strdup_printf ("%d", traced->pid);
    GtopChoice choice = { traced->pid,
                          g_strdup_printf (ROW, pid, traced->user, gtop_format_clock (traced->age_ns).text,
                                           traced->command) };
    g_array_append_val (choices, choice);
  }
  return choices;
}

void gtop_print_traced (void) {
  g_autoptr (GArray) choices = list_choices ();
  g_autofree char *first = heading ();
  if (choices->len == 0)
    gtop_complain (HINT);
  else
    (void) puts (first);
  for (guint i = 0; i < choices->len; i++) {
    g_autofree char *row =
        gtop_printable_text (g_array_index (choices, GtopChoice, i).text, !g_get_charset (NULL), FALSE);
    (void) puts (row);
  }
}

static gboolean draw (gpointer data) {
  g_autofree GtopCanvas *canvas = gtop_terminal_canvas (!g_get_charset (NULL));
  gtop_picker_draw (&((Pick *) data)->picker, canvas);
  gtop_terminal_show (canvas);
  return G_SOURCE_CONTINUE;
}

static gboolean refresh (gpointer data) {
  Pick *self = data;
  g_clear_pointer (&self->picker.choices, g_array_unref);
  self->picker.choices = list_choices ();
  return draw (self);
}

static gboolean leave (gpointer self) {
  ((Pick *) self)->state = GTOP_PICKER_CLOSED;
  return G_SOURCE_CONTINUE;
}

static gboolean on_keys (gpointer data) {
  Pick *self = data;
  for (int key; self->state == GTOP_PICKER_OPEN && (key = gtop_keyboard_read ());)
    self->state = gtop_picker_press (&self->picker, key);
  return draw (self);
}

static void run (Pick *self) {
  guint timer = g_timeout_add (1000, refresh, self);
  refresh (self);
  while (self->state == GTOP_PICKER_OPEN)
    g_main_context_iteration (NULL, TRUE);
  g_source_remove (timer);
  g_array_unref (self->picker.choices);
}

int gtop_pick_traced (const GtopOptions *options, GtopTheme theme, GError **error) {
  g_autofree char *first = heading ();
  Pick self = { .picker = { .heading = first, .hint = HINT } };
  GtopSettings settings;
  gtop_preferences_load (&settings, &theme, options, NULL); /* the dashboard reports a fault */
  guint signals[] = { g_unix_signal_add (SIGINT, leave, &self), g_unix_signal_add (SIGTERM, leave, &self),
                      g_unix_signal_add (SIGHUP, leave, &self) };
  if (gtop_console_open (&theme, (GtopConsoleHandlers){ on_keys, draw, leave, &self }, error))
    run (&self);
  gtop_console_close ();
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_source_remove (signals[i]);
  return self.state == GTOP_PICKER_CHOSEN ? self.picker.pid : 0;
}
