#include "app/screen.h"

#include "app/capture.h"
#include "app/console.h"
#include "app/preferences.h"
#include "app/rewind.h"
#include "app/subject.h"
#include "app/tuner.h"
#include "ui/keyboard.h"
#include "ui/terminal.h"

#include <stdio.h>

#define MANY_ENTRIES 1500 /* about 300 elements */
#define WARNING_PREFIX "gst-top: warning: "

struct GtopScreen {
  GtopSubject live;
  GtopSubject frozen;   /* its model is NULL while the screen runs */
  GtopFigures *figures; /* of what is shown; NULL from a change until they are next needed */
  GPtrArray *verdicts;
  GtopDashboard dashboard;
  GtopSettings first_settings;
  GtopTuner *tuner; /* NULL for an input that is only watched */
  GtopSource *source;
  gboolean is_sampling;
  GtopRewind *rewind;
  GtopReporter *reporter; /* borrowed */
  char *status;
  gboolean must_judge, are_verdicts_old;
  gboolean whole_run, has_ended;
  gboolean is_past; /* what is frozen is an earlier moment */
  guint draw_source;
  GSourceFunc on_quit, on_hangup;
  gpointer data;
};

static const GtopSubject *shown (const GtopScreen *self) {
  return self->frozen.model ? &self->frozen : &self->live;
}

static void forget_figures (GtopScreen *self) {
  g_clear_pointer (&self->figures, gtop_figures_free);
  self->are_verdicts_old = TRUE;
}

static void make_figures (GtopScreen *self) {
  self->figures =
      gtop_figures_new (shown (self)->model, self->whole_run ? GTOP_SCOPE_RUN : GTOP_SCOPE_WINDOW, FALSE);
}

static void make_verdicts (GtopScreen *self) {
  g_autoptr (GPtrArray) previous = self->verdicts;
  GPtrArray *latest = shown (self) == &self->live && !self->whole_run ? self->live.verdicts : NULL;
  self->verdicts = latest ? g_ptr_array_ref (latest) : gtop_diagnose_figures (self->figures, previous);
  self->are_verdicts_old = FALSE;
}

static void judge (GtopScreen *self) {
  gboolean shows_window = shown (self) == &self->live && !self->whole_run;
  if (shows_window && !self->figures)
    make_figures (self);
  gtop_subject_judge (&self->live, shows_window ? self->figures : NULL);
  self->must_judge = FALSE;
}

static gboolean is_large (const GtopScreen *self) {
  return self->live.model->entries->len >= MANY_ENTRIES;
}

/* A process that is seen from outside has no tracer to ask. */
static gboolean can_sample (const GtopScreen *self) {
  GTOP_EACH (GtopElement, element, self->figures->elements)
    if (!element->entry->gone_at && (element->entity->flags & GTOP_CPU_ONLY))
      return FALSE;
  return self->source->sample && !self->has_ended;
}

/* With a large model, a key does not wait for the verdicts; they follow a moment later. */
static GtopScene scene_of (GtopScreen *self) {
  const GtopSubject *subject = shown (self);
  if (!self->figures)
    make_figures (self);
  if (self->must_judge && !is_large (self))
    judge (self);
  if (!self->verdicts || (self->are_verdicts_old && !is_large (self)))
    make_verdicts (self);
  GtopScene scene = { self->figures,
                      self->verdicts,
                      subject->history,
                      self->is_past ? "" : self->status,
                      self->has_ended && !self->is_past,
                      .is_frozen = subject == &self->frozen,
                      .journal = &subject->journal,
                      .can_sample = can_sample (self),
                      .is_sampling = self->is_sampling };
  if (self->tuner)
    gtop_tuner_describe (self->tuner, &scene, gtop_dashboard_subject (&self->dashboard, self->figures));
  return scene;
}

static void draw (GtopScreen *self) {
  GtopScene scene = scene_of (self);
  g_autofree GtopCanvas *canvas = gtop_terminal_canvas (!g_get_charset (NULL));
  gtop_dashboard_draw (&self->dashboard, canvas, &scene);
  gtop_terminal_show (canvas);
}

/* One step a call: with a thousand elements, all of them together would keep a key waiting. */
static gboolean catch_up (gpointer data) {
  GtopScreen *self = data;
  if (!self->figures) {
    make_figures (self);
  } else if (self->must_judge) {
    judge (self);
  } else if (self->are_verdicts_old) {
    make_verdicts (self);
  } else {
    draw (self);
    self->draw_source = 0;
  }
  return self->draw_source != 0;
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
  self->is_past = FALSE;
  forget_figures (self);
  if (self->frozen.model)
    gtop_subject_clear (&self->frozen);
  if (is_frozen)
    self->frozen = gtop_subject_snapshot (&self->live);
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
  self->frozen = (GtopSubject){ .model = model, .owns_model = TRUE, .history = history };
  self->is_past = TRUE;
  g_clear_pointer (&self->verdicts, g_ptr_array_unref); /* those of another moment must not settle a tie */
  gtop_journal_copy (&self->frozen.journal, &self->live.journal);
}

static void report (GtopScreen *self, const GError *error) {
  gtop_dashboard_tell (&self->dashboard, error->message, TRUE);
  gtop_subject_note (&self->live, GTOP_TOPIC_PROBLEM, error->message);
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
  gtop_journal_add (&self->live.journal, self->live.model->time_ns, GTOP_TOPIC_CHANGE, text);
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
  case GTOP_COMMAND_TOGGLE_FREEZE: set_frozen (self, !self->frozen.model); break;
  case GTOP_COMMAND_FOLLOW: set_frozen (self, FALSE); break;
  case GTOP_COMMAND_SEEK:
    gtop_dashboard_tell (&self->dashboard, "Looking for a change of verdict; L stops.", FALSE);
    gtop_rewind_seek (self->rewind, shown (self)->model, command->seek, command->direction);
    break;
  case GTOP_COMMAND_NEXT_THEME: next_theme (self); break;
  case GTOP_COMMAND_SAVE: save (self); break;
  case GTOP_COMMAND_RESET:
    set_frozen (self, FALSE);
    gtop_subject_reset (&self->live);
    self->must_judge = TRUE;
    break;
  case GTOP_COMMAND_TOGGLE_SAMPLING: toggle_sampling (self); break;
  case GTOP_COMMAND_TOGGLE_SCOPE:
    self->whole_run = !self->whole_run;
    forget_figures (self);
    break;
  case GTOP_COMMAND_SET_WINDOW:
    self->live.model->window_ns = command->window_ns;
    self->whole_run = FALSE;
    self->must_judge = TRUE;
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
  return self->are_verdicts_old ? draw_soon (self) : G_SOURCE_CONTINUE;
}

static gboolean hang_up (gpointer data) {
  GtopScreen *self = data;
  return self->on_hangup (self->data);
}

GtopScreen *gtop_screen_open (GtopModel *model, GtopSource *source, GtopReporter *reporter,
                              const GtopOptions *options, const GtopTheme *theme, GSourceFunc on_quit,
                              GSourceFunc on_hangup, gpointer data, GError **error) {
  GtopScreen *self = g_new (GtopScreen, 1);
  *self = (GtopScreen){ .live = gtop_subject_new (model),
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
    self->tuner = gtop_tuner_new (source->tuning, &self->live, &self->dashboard, draw_soon, self);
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
  set_frozen (self, FALSE);
  gtop_rewind_free (self->rewind);
  g_clear_pointer (&self->tuner, gtop_tuner_free);
  g_clear_pointer (&self->verdicts, g_ptr_array_unref);
  gtop_dashboard_clear (&self->dashboard);
  gtop_subject_clear (&self->live);
  g_free (self->status);
  g_free (self);
}

/* The bus's warnings are printed too, and are in the journal already. */
static void note_printed (const char *line, gpointer data) {
  GtopScreen *self = data;
  if (!self->tuner || !g_str_has_prefix (line, WARNING_PREFIX))
    gtop_subject_note (&self->live, GTOP_TOPIC_PRINTED, line);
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
  self->must_judge = TRUE;
  if (!is_large (self)) /* now, so that the log misses no verdict in a burst of ticks */
    judge (self);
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
