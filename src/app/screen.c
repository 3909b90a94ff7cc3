#include "app/screen.h"

#include "app/capture.h"
#include "app/preferences.h"
#include "app/rewind.h"
#include "app/signals.h"
#include "app/tuner.h"
#include "model/snapshot.h"
#include "ui/terminal.h"

#include <glib-unix.h>
#include <stdio.h>

#define WARNING_PREFIX "gst-top: warning: "

/* What a scene is made from. */
typedef struct {
  GtopModel *model;
  GtopHistory *history;
  GtopJournal journal;
} Subject;

struct GtopScreen {
  Subject live;             /* its model is borrowed */
  Subject frozen;           /* its model is NULL while the screen runs */
  GPtrArray *live_verdicts; /* on the window, as of the last tick */
  GtopFigures *figures;     /* of what is shown; NULL from a change until they are next needed */
  GPtrArray *verdicts;
  GtopDashboard dashboard;
  GtopSettings first_settings;
  GtopTuner *tuner; /* NULL for an input that is only watched */
  GtopRewind *rewind;
  char *status;
  gboolean whole_run, has_ended;
  gboolean is_past; /* what is frozen is an earlier moment */
  guint key_source, resize_source, draw_source;
  GSourceFunc on_quit;
  gpointer data;
};

static const Subject *shown (const GtopScreen *self) {
  return self->frozen.model ? &self->frozen : &self->live;
}

static void forget_figures (GtopScreen *self) {
  g_clear_pointer (&self->figures, gtop_figures_free);
}

static GtopScene scene_of (GtopScreen *self) {
  const Subject *subject = shown (self);
  if (!self->figures) {
    g_autoptr (GPtrArray) previous = self->verdicts;
    self->figures =
        gtop_figures_new (subject->model, self->whole_run ? GTOP_SCOPE_RUN : GTOP_SCOPE_WINDOW, FALSE);
    self->verdicts = subject == &self->live && !self->whole_run && self->live_verdicts
                         ? g_ptr_array_ref (self->live_verdicts)
                         : gtop_diagnose (subject->model, self->whole_run, previous);
  }
  GtopScene scene = { self->figures,
                      self->verdicts,
                      subject->history,
                      self->is_past ? "" : self->status,
                      self->has_ended && !self->is_past,
                      .is_frozen = subject == &self->frozen,
                      .journal = &subject->journal };
  if (self->tuner)
    gtop_tuner_describe (self->tuner, &scene, gtop_dashboard_subject (&self->dashboard, self->figures));
  return scene;
}

static gboolean draw (gpointer data) {
  GtopScreen *self = data;
  GtopScene scene = scene_of (self);
  g_autofree GtopCanvas *canvas = gtop_terminal_canvas (!g_get_charset (NULL));
  gtop_dashboard_draw (&self->dashboard, canvas, &scene);
  gtop_terminal_show (canvas);
  self->draw_source = 0;
  return G_SOURCE_REMOVE;
}

/* Once everything that is waiting has been handled, so that a burst of ticks or keys draws once. */
static gboolean draw_soon (gpointer data) {
  GtopScreen *self = data;
  if (!self->draw_source)
    self->draw_source = g_idle_add (draw, self);
  return G_SOURCE_CONTINUE;
}

static void set_frozen (GtopScreen *self, gboolean is_frozen) {
  gtop_rewind_cancel (self->rewind);
  self->is_past = FALSE;
  forget_figures (self);
  g_clear_pointer (&self->frozen.model, gtop_model_free);
  g_clear_pointer (&self->frozen.history, gtop_history_free);
  gtop_journal_clear (&self->frozen.journal);
  if (!is_frozen)
    return;
  self->frozen.model = gtop_model_snapshot (self->live.model);
  self->frozen.history = gtop_history_copy (self->live.history);
  gtop_journal_copy (&self->frozen.journal, &self->live.journal);
}

static void on_arrival (GtopModel *model, GtopHistory *history, const char *remark, gpointer data) {
  GtopScreen *self = data;
  g_autofree char *place = model ? g_strdup_printf ("At %s of %s; L goes back to the latest figures.",
                                                    gtop_format_clock (model->time_ns).text,
                                                    gtop_format_clock (self->live.model->time_ns).text)
                                 : NULL;
  gtop_dashboard_tell (&self->dashboard, model ? place : remark, FALSE);
  draw_soon (self);
  if (!model)
    return;
  self->whole_run &= self->is_past; /* a moment is best seen through the window */
  set_frozen (self, FALSE);
  self->frozen.model = model;
  self->frozen.history = history;
  self->is_past = TRUE;
  gtop_journal_copy (&self->frozen.journal, &self->live.journal);
}

static void report (GtopScreen *self, const GError *error) {
  gtop_dashboard_tell (&self->dashboard, error->message, TRUE);
  gtop_journal_add (&self->live.journal, self->live.model->time_ns, GTOP_TOPIC_PROBLEM, error->message);
}

static void next_theme (GtopScreen *self) {
  g_autoptr (GError) error = NULL;
  GtopTheme theme;
  if (!gtop_preferences_next_theme (&self->dashboard.settings, &theme, &error)) {
    report (self, error);
    return;
  }
  g_autofree char *text = g_strconcat ("Theme: ", self->dashboard.settings.theme, NULL);
  gtop_terminal_set_theme (&theme);
  gtop_dashboard_tell (&self->dashboard, text, FALSE);
}

static void reset (GtopScreen *self) {
  set_frozen (self, FALSE);
  gtop_model_reset (self->live.model);
  gtop_history_clear (self->live.history);
  g_clear_pointer (&self->live_verdicts, g_ptr_array_unref);
  gtop_journal_add (&self->live.journal, self->live.model->time_ns, GTOP_TOPIC_CHANGE,
                    "The figures were reset");
}

static void carry_out (GtopScreen *self, const GtopCommand *command) {
  gboolean uses_mouse = self->dashboard.settings.uses_mouse;
  switch (command->kind) {
  case GTOP_COMMAND_NONE: break;
  case GTOP_COMMAND_QUIT: self->on_quit (self->data); break;
  case GTOP_COMMAND_TOGGLE_FREEZE: set_frozen (self, !self->frozen.model); break;
  case GTOP_COMMAND_FOLLOW: set_frozen (self, FALSE); break;
  case GTOP_COMMAND_SEEK:
    gtop_dashboard_tell (&self->dashboard, "Looking for a change of verdict; L stops.", FALSE);
    gtop_rewind_seek (self->rewind, shown (self)->model, command->seek, command->direction);
    break;
  case GTOP_COMMAND_NEXT_THEME: next_theme (self); break;
  case GTOP_COMMAND_RESET: reset (self); break;
  case GTOP_COMMAND_TOGGLE_SCOPE:
    self->whole_run = !self->whole_run;
    forget_figures (self);
    break;
  case GTOP_COMMAND_SET_WINDOW:
    self->live.model->window_ns = command->window_ns;
    self->whole_run = FALSE;
    g_clear_pointer (&self->live_verdicts, g_ptr_array_unref);
    set_frozen (self, FALSE);
    break;
  case GTOP_COMMAND_SET_MOUSE:
    gtop_terminal_set_mouse (uses_mouse);
    gtop_dashboard_tell (&self->dashboard,
                         uses_mouse ? "The mouse is on." : "The mouse is off; M turns it on.", FALSE);
    break;
  default: gtop_tuner_carry_out (self->tuner, command);
  }
}

static gboolean on_keys (int fd, GIOCondition condition, gpointer data) {
  GtopScreen *self = data;
  if (condition & (G_IO_HUP | G_IO_ERR)) {
    self->key_source = 0;
    self->on_quit (self->data);
    return G_SOURCE_REMOVE;
  }
  for (int key, column, row; (key = gtop_terminal_read_key ());) {
    GtopScene scene = scene_of (self);
    gtop_terminal_last_click (&column, &row);
    GtopCommand command = key == GTOP_KEY_CLICK ? gtop_dashboard_click (&self->dashboard, &scene, column, row)
                                                : gtop_dashboard_press (&self->dashboard, &scene, key);
    carry_out (self, &command);
  }
  return draw_soon (self);
}

static gboolean on_suspend (gpointer self) {
  gtop_terminal_suspend ();
  return draw_soon (self);
}

GtopScreen *gtop_screen_open (GtopModel *model, GtopSource *source, const GtopOptions *options,
                              const GtopTheme *theme, GSourceFunc on_quit, gpointer data, GError **error) {
  GtopScreen *self = g_new (GtopScreen, 1);
  *self = (GtopScreen){ .live = { .model = model, .history = gtop_history_new () },
                        .status = g_strdup (""),
                        .on_quit = on_quit,
                        .data = data };
  self->rewind =
      gtop_rewind_new (options->words && !options->words[1] ? options->words[0] : NULL, on_arrival, self);
  g_autoptr (GError) complaint = NULL;
  GtopTheme chosen = *theme;
  gtop_preferences_load (&self->first_settings, &chosen, options, &complaint);
  gtop_dashboard_init (&self->dashboard, &self->first_settings);
  if (complaint) {
    report (self, complaint);
    g_message ("%s", complaint->message); /* this one is still there after leaving */
  }
  if (source->tuning)
    self->tuner =
        gtop_tuner_new (source->tuning, model, &self->live.journal, &self->dashboard, draw_soon, self);
  /* Before curses starts, or it would take these two signals for itself. */
  self->resize_source = g_unix_signal_add (SIGWINCH, draw_soon, self);
  gtop_catch_suspend (on_suspend, self);
  if (!gtop_terminal_open (&chosen, error)) {
    gtop_screen_close (self);
    return NULL;
  }
  gtop_terminal_set_mouse (self->first_settings.uses_mouse);
  gtop_capture_start ();
  self->key_source = g_unix_fd_add (gtop_terminal_fd (), G_IO_IN | G_IO_HUP | G_IO_ERR, on_keys, self);
  draw (self);
  return self;
}

char *gtop_screen_tuning_summary (GtopScreen *self) {
  return self->tuner ? gtop_tuner_summary (self->tuner) : NULL;
}

void gtop_screen_close (GtopScreen *self) {
  g_autoptr (GError) error = NULL;
  gtop_catch_suspend (NULL, NULL);
  gtop_terminal_close ();
  (void) fflush (stdout);
  gtop_capture_stop ();
  if (!gtop_preferences_save (&self->first_settings, &self->dashboard.settings, &error))
    g_message ("%s", error->message);
  g_clear_handle_id (&self->key_source, g_source_remove);
  g_clear_handle_id (&self->resize_source, g_source_remove);
  g_clear_handle_id (&self->draw_source, g_source_remove);
  set_frozen (self, FALSE);
  gtop_rewind_free (self->rewind);
  g_clear_pointer (&self->tuner, gtop_tuner_free);
  g_clear_pointer (&self->verdicts, g_ptr_array_unref);
  g_clear_pointer (&self->live_verdicts, g_ptr_array_unref);
  gtop_dashboard_clear (&self->dashboard);
  gtop_history_free (self->live.history);
  gtop_journal_clear (&self->live.journal);
  g_free (self->status);
  g_free (self);
}

/* The bus's warnings are printed too, and are in the journal already. */
static void note_printed (const char *line, gpointer data) {
  GtopScreen *self = data;
  if (!self->tuner || !g_str_has_prefix (line, WARNING_PREFIX))
    gtop_journal_add (&self->live.journal, self->live.model->time_ns, GTOP_TOPIC_PRINTED, line);
}

static void judge (GtopScreen *self) {
  g_autoptr (GPtrArray) previous = self->live_verdicts;
  self->live_verdicts = gtop_diagnose (self->live.model, FALSE, previous);
  GTOP_EACH (GtopVerdict, verdict, self->live_verdicts)
    if (!gtop_verdicts_include (previous, verdict))
      gtop_journal_add (&self->live.journal, self->live.model->time_ns, GTOP_TOPIC_VERDICT, verdict->text);
}

void gtop_screen_remember (GtopScreen *self, const GtopTick *tick) {
  gtop_rewind_add (self->rewind, tick);
}

void gtop_screen_ticked (GtopScreen *self, gboolean is_due) {
  if (shown (self) == &self->live)
    forget_figures (self);
  gtop_capture_read (note_printed, self);
  gtop_journal_add_drops (&self->live.journal, self->live.model);
  if (self->tuner)
    gtop_tuner_ticked (self->tuner);
  if (is_due)
    gtop_history_add (self->live.history, self->live.model);
  judge (self);
  if (shown (self) == &self->live)
    draw_soon (self);
}

void gtop_screen_set_status (GtopScreen *self, const char *text) {
  g_free (self->status);
  self->status = g_strdup (text);
  draw_soon (self);
}

void gtop_screen_ended (GtopScreen *self) {
  self->has_ended = TRUE;
  self->whole_run = TRUE;
  if (shown (self) == &self->live)
    forget_figures (self);
  gtop_capture_read (note_printed, self);
  gtop_screen_set_status (self, "");
}
