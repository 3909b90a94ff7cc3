#include "app/screen.h"

#include "app/capture.h"
#include "app/signals.h"
#include "ui/dashboard.h"
#include "ui/terminal.h"

#include <glib-unix.h>
#include <stdio.h>

struct GtopScreen {
  const GtopModel *model;
  GtopDashboard dashboard;
  GtopHistory *history;
  GtopFigures *figures; /* NULL from a tick until they are next needed */
  GPtrArray *verdicts;
  char *status;
  gboolean whole_run, has_ended;
  guint key_source, resize_source, draw_source;
  GSourceFunc on_quit;
  gpointer data;
};

static GtopScene scene_of (GtopScreen *self) {
  if (!self->figures) {
    g_autoptr (GPtrArray) previous = self->verdicts;
    self->figures =
        gtop_figures_new (self->model, self->whole_run ? GTOP_SCOPE_RUN : GTOP_SCOPE_WINDOW, FALSE);
    self->verdicts = gtop_diagnose (self->model, self->whole_run, previous);
  }
  return (GtopScene){ self->figures, self->verdicts, self->history, self->status, self->has_ended };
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

static void set_scope (GtopScreen *self, gboolean whole_run) {
  self->whole_run = whole_run;
  g_clear_pointer (&self->figures, gtop_figures_free);
}

static gboolean on_keys (int fd, GIOCondition condition, gpointer data) {
  GtopScreen *self = data;
  if (condition & (G_IO_HUP | G_IO_ERR)) {
    self->key_source = 0;
    self->on_quit (self->data);
    return G_SOURCE_REMOVE;
  }
  for (int key; (key = gtop_terminal_read_key ());) {
    GtopScene scene = scene_of (self);
    GtopCommand command = gtop_dashboard_press (&self->dashboard, &scene, key);
    if (command == GTOP_COMMAND_TOGGLE_SCOPE)
      set_scope (self, !self->whole_run);
    if (command == GTOP_COMMAND_QUIT)
      self->on_quit (self->data);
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
  *self = (GtopScreen){ .model = model,
                        .dashboard.table.sort = options->sort,
                        .history = gtop_history_new (),
                        .status = g_strdup (""),
                        .on_quit = on_quit,
                        .data = data };
  /* Before curses starts, or it would take these two signals for itself. */
  self->resize_source = g_unix_signal_add (SIGWINCH, draw_soon, self);
  gtop_catch_suspend (on_suspend, self);
  if (!gtop_terminal_open (theme, error)) {
    gtop_screen_close (self);
    return NULL;
  }
  gtop_capture_start ();
  self->key_source = g_unix_fd_add (gtop_terminal_fd (), G_IO_IN | G_IO_HUP | G_IO_ERR, on_keys, self);
  draw (self);
  return self;
}

void gtop_screen_close (GtopScreen *self) {
  gtop_catch_suspend (NULL, NULL);
  gtop_terminal_close ();
  (void) fflush (stdout);
  gtop_capture_stop ();
  g_clear_handle_id (&self->key_source, g_source_remove);
  g_clear_handle_id (&self->resize_source, g_source_remove);
  g_clear_handle_id (&self->draw_source, g_source_remove);
  g_clear_pointer (&self->figures, gtop_figures_free);
  g_clear_pointer (&self->verdicts, g_ptr_array_unref);
  gtop_history_free (self->history);
  g_free (self->status);
  g_free (self);
}

void gtop_screen_ticked (GtopScreen *self, gboolean is_due) {
  g_clear_pointer (&self->figures, gtop_figures_free);
  if (is_due)
    gtop_history_add (self->history, self->model);
  draw_soon (self);
}

void gtop_screen_set_status (GtopScreen *self, const char *text) {
  g_free (self->status);
  self->status = g_strdup (text);
  draw_soon (self);
}

void gtop_screen_ended (GtopScreen *self) {
  self->has_ended = TRUE;
  set_scope (self, TRUE);
  gtop_screen_set_status (self, "");
}
