#include "app/screen.h"

#include "app/capture.h"
#include "app/console.h"
#include "app/preferences.h"
#include "app/rewind.h"
#include "app/showing.h"
#include "app/tuner.h"
#include "ui/keyboard.h"
#include "ui/terminal.h"

#include <stdio.h>

#define WARNING_PREFIX "gst-top: warning: "

struct GtopScreen {
  GtopShowing showing;
  GtopDashboard dashboard;
  GtopSettings first_settings;
  GtopTuner *tuner; /* NULL for an input that is only watched */
  GtopSource *source;
  gboolean is_sampling;
  GtopRewind *rewind;
  GtopReporter *reporter; /* borrowed */
  char *status;
  gboolean has_ended;
  guint draw_source;
  GSourceFunc on_quit, on_hangup;
  gpointer data;
};

/* A process that is seen from outside has no tracer to ask. */
static gboolean can_sample (const GtopScreen *self, const GtopFigures *figures) {
  GTOP_EACH (GtopElement, element, figures->elements)
    if (!element->entry->gone_at && (element->entity->flags & GTOP_CPU_ONLY))
      return FALSE;
  return self->source->sample && !self->has_ended;
}

static GtopScene scene_of (GtopScreen *self) {
  GtopScene scene = gtop_showing_scene (&self->showing);
  scene.status = scene.is_past ? "" : self->status;
  scene.has_ended = self->has_ended;
  scene.can_sample = can_sample (self, scene.figures);
  scene.is_sampling = self->is_sampling;
  if (self->tuner)
    gtop_tuner_describe (self->tuner, &scene, gtop_dashboard_subject (&self->dashboard, scene.figures));
  return scene;
}

static void draw (GtopScreen *self) {
  GtopScene scene = scene_of (self);
  g_autofree GtopCanvas *canvas = gtop_terminal_canvas (!g_get_charset (NULL));
  gtop_dashboard_draw (&self->dashboard, canvas, &scene);
  gtop_terminal_show (canvas);
}

static gboolean catch_up (gpointer data) {
  GtopScreen *self = data;
  if (gtop_showing_catch_up (&self->showing))
    return G_SOURCE_CONTINUE;
  draw (self);
  self->draw_source = 0;
  return G_SOURCE_REMOVE;
}

/* Once everything that is waiting has been handled, so that a burst of ticks draws once. */
static gboolean draw_soon (gpointer data) {
  GtopScreen *self = data;
  if (!self->draw_source)
    self->draw_source = g_idle_add (catch_up, self);
  return G_SOURCE_CONTINUE;
}

static void set_frozen (GtopScreen *self, gboolean is_frozen) {
  gtop_rewind_cancel (self->rewind);
  gtop_showing_set_frozen (&self->showing, is_frozen);
}

static void on_arrival (GtopModel *model, GtopHistory *history, const char *remark, gpointer data) {
  GtopScreen *self = data;
  g_autofree char *place = model
                               ? g_strdup_printf ("At %s of %s; L goes back to the latest figures.",
                                                  gtop_format_clock (model->time_ns).text,
                                                  gtop_format_clock (self->showing.live.model->time_ns).text)
                               : NULL;
  gtop_dashboard_tell (&self->dashboard, model ? place : remark, FALSE);
  draw_soon (self);
  if (model)
    gtop_showing_set_past (&self->showing, model, history);
}

static void report (GtopScreen *self, const GError *error) {
  gtop_dashboard_tell (&self->dashboard, error->message, TRUE);
  gtop_subject_note (&self->showing.live, GTOP_TOPIC_PROBLEM, error->message);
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

static void save (GtopScreen *self) {
  GtopScene scene = scene_of (self);
  const GtopSettings *settings = &self->dashboard.settings;
  gtop_dashboard_tell (&self->dashboard, "Saving a report.", FALSE);
  g_clear_handle_id (&self->draw_source, g_source_remove);
  draw (self); /* the plots of a long recording take a moment */
  g_autoptr (GError) error = NULL;
  g_autofree char *name = gtop_reporter_save (
      self->reporter,
      (GtopReport){ scene.figures, scene.verdicts, settings->sort, .is_inverted = settings->inverted },
      &error);
  if (!name) {
    report (self, error);
    return;
  }
  g_autofree char *text = g_strconcat ("Saved ", name, NULL);
  gtop_dashboard_tell (&self->dashboard, text, FALSE);
  gtop_subject_note (&self->showing.live, GTOP_TOPIC_CHANGE, text);
}

static void toggle_sampling (GtopScreen *self) {
  self->is_sampling = !self->is_sampling;
  self->source->sample (self->source, self->is_sampling);
  gtop_dashboard_tell (&self->dashboard,
                       self->is_sampling ? "Sampling hot functions, for each element's details; f stops."
                                         : "Sampling has stopped; f starts it again.",
                       FALSE);
}

static void carry_out (GtopScreen *self, const GtopCommand *command) {
  gboolean uses_mouse = self->dashboard.settings.uses_mouse;
  switch (command->kind) {
  case GTOP_COMMAND_NONE: break;
  case GTOP_COMMAND_QUIT: self->on_quit (self->data); break;
  case GTOP_COMMAND_TOGGLE_FREEZE: set_frozen (self, !self->showing.frozen.model); break;
  case GTOP_COMMAND_FOLLOW: set_frozen (self, FALSE); break;
  case GTOP_COMMAND_SEEK:
    gtop_dashboard_tell (&self->dashboard, "Looking for a change of verdict; L stops.", FALSE);
    gtop_rewind_seek (self->rewind, gtop_showing_subject (&self->showing)->model, command->seek,
                      command->direction);
    break;
  case GTOP_COMMAND_NEXT_THEME: next_theme (self); break;
  case GTOP_COMMAND_SAVE: save (self); break;
  case GTOP_COMMAND_RESET:
    set_frozen (self, FALSE);
    gtop_subject_reset (&self->showing.live);
    gtop_showing_changed (&self->showing);
    break;
  case GTOP_COMMAND_TOGGLE_SAMPLING: toggle_sampling (self); break;
  case GTOP_COMMAND_TOGGLE_SCOPE: gtop_showing_set_scope (&self->showing, !self->showing.whole_run); break;
  case GTOP_COMMAND_SET_WINDOW:
    set_frozen (self, FALSE);
    gtop_showing_set_scope (&self->showing, FALSE);
    self->showing.live.model->window_ns = command->window_ns;
    gtop_showing_changed (&self->showing);
    break;
  case GTOP_COMMAND_SET_MOUSE:
    gtop_terminal_set_mouse (uses_mouse);
    gtop_dashboard_tell (&self->dashboard,
                         uses_mouse ? "The mouse is on." : "The mouse is off; M turns it on.", FALSE);
    break;
  default: gtop_tuner_carry_out (self->tuner, command);
  }
}

static gboolean on_keys (gpointer data) {
  GtopScreen *self = data;
  for (int key, column, row; (key = gtop_keyboard_read ());) {
    GtopScene scene = scene_of (self);
    gtop_keyboard_last_click (&column, &row);
    GtopCommand command = key == GTOP_KEY_CLICK ? gtop_dashboard_click (&self->dashboard, &scene, column, row)
                                                : gtop_dashboard_press (&self->dashboard, &scene, key);
    carry_out (self, &command);
  }
  draw (self);
  return self->showing.are_verdicts_old ? draw_soon (self) : G_SOURCE_CONTINUE;
}

static gboolean hang_up (gpointer data) {
  GtopScreen *self = data;
  return self->on_hangup (self->data);
}

GtopScreen *gtop_screen_open (GtopModel *model, GtopSource *source, GtopReporter *reporter,
                              const GtopOptions *options, const GtopTheme *theme, GSourceFunc on_quit,
                              GSourceFunc on_hangup, gpointer data, GError **error) {
  GtopScreen *self = g_new (GtopScreen, 1);
  *self = (GtopScreen){ .showing.live = gtop_subject_new (model),
                        .status = g_strdup (""),
                        .reporter = reporter,
                        .source = source,
                        .is_sampling = options->functions,
                        .on_quit = on_quit,
                        .on_hangup = on_hangup,
                        .data = data };
  self->rewind = gtop_rewind_new (options->path, on_arrival, self);
  g_autoptr (GError) complaint = NULL;
  GtopTheme chosen = *theme;
  gtop_preferences_load (&self->first_settings, &chosen, options, &complaint);
  gtop_dashboard_init (&self->dashboard, &self->first_settings);
  if (complaint) {
    report (self, complaint);
    g_message ("%s", complaint->message); /* this one is still there after leaving */
  }
  if (source->tuning)
    self->tuner = gtop_tuner_new (source->tuning, &self->showing.live, &self->dashboard, draw_soon, self);
  if (!gtop_console_open (&chosen, (GtopConsoleHandlers){ on_keys, draw_soon, hang_up, self }, error)) {
    gtop_screen_close (self);
    return NULL;
  }
  gtop_terminal_set_mouse (self->first_settings.uses_mouse);
  gtop_capture_start ();
  draw (self);
  return self;
}

char *gtop_screen_tuning_summary (GtopScreen *self) {
  return self->tuner ? gtop_tuner_summary (self->tuner) : NULL;
}

void gtop_screen_close (GtopScreen *self) {
  g_autoptr (GError) error = NULL;
  gtop_console_close ();
  (void) fflush (stdout);
  gtop_capture_stop ();
  if (!gtop_preferences_save (&self->first_settings, &self->dashboard.settings, &error))
    g_message ("%s", error->message);
  g_clear_handle_id (&self->draw_source, g_source_remove);
  gtop_rewind_free (self->rewind);
  g_clear_pointer (&self->tuner, gtop_tuner_free);
  gtop_dashboard_clear (&self->dashboard);
  gtop_showing_clear (&self->showing);
  g_free (self->status);
  g_free (self);
}

/* The bus's warnings are printed too, and are in the journal already. */
static void note_printed (const char *line, gpointer data) {
  GtopScreen *self = data;
  if (!self->tuner || !g_str_has_prefix (line, WARNING_PREFIX))
    gtop_subject_note (&self->showing.live, GTOP_TOPIC_PRINTED, line);
}

void gtop_screen_remember (GtopScreen *self, const GtopTick *tick) {
  gtop_rewind_add (self->rewind, tick);
}

void gtop_screen_ticked (GtopScreen *self, gboolean is_due) {
  gtop_capture_read (note_printed, self);
  gtop_journal_add_drops (&self->showing.live.journal, self->showing.live.model);
  if (self->tuner)
    gtop_tuner_ticked (self->tuner);
  if (is_due)
    gtop_history_add (self->showing.live.history, self->showing.live.model);
  gtop_showing_changed (&self->showing);
  draw_soon (self);
}

void gtop_screen_set_status (GtopScreen *self, const char *text) {
  g_free (self->status);
  self->status = g_strdup (text);
  draw_soon (self);
}

void gtop_screen_ended (GtopScreen *self) {
  self->has_ended = TRUE;
  gtop_showing_set_scope (&self->showing, TRUE);
  gtop_capture_read (note_printed, self);
  gtop_screen_set_status (self, "");
}
