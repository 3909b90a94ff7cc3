#include "desk.h"

#include "golden.h"
#include "source/stream.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Returns: (transfer full): its lines, without trailing spaces. */
static char *canvas_to_text (const GtopCanvas *self) {
  GString *text = g_string_new (NULL);
  for (int row = 0; row < self->rows; row++) {
    for (int column = 0; column < self->columns; column++)
      if (self->cells[row * self->columns + column].character)
        g_string_append_unichar (text, self->cells[row * self->columns + column].character);
    while (text->len > 0 && text->str[text->len - 1] == ' ')
      g_string_truncate (text, text->len - 1);
    g_string_append_c (text, '\n');
  }
  return g_string_free (text, FALSE);
}

static GtopModel *model_of (Desk *self) {
  return self->played ? self->played : rig_model (self->rig);
}

static void after_tick (Desk *self) {
  gtop_history_add (self->history, model_of (self));
  gtop_journal_add_drops (&self->journal, model_of (self));
  if (self->changes->len)
    gtop_change_measure (self->changes->pdata[self->changes->len - 1], model_of (self));
}

static void judge (Desk *self) {
  g_autoptr (GPtrArray) previous = self->verdicts;
  self->verdicts = gtop_diagnose (model_of (self), FALSE, previous);
}

void desk_run (Desk *self, guint seconds) {
  for (guint i = 0; i < seconds; i++) {
    rig_run (self->rig, 1);
    after_tick (self);
  }
}

void desk_take (Desk *self, GtopTick *tick) {
  gboolean is_extra = (tick->flags & GTOP_TICK_EXTRA) != 0;
  if (!self->played)
    self->played = gtop_model_new (5 * GTOP_SECOND);
  gtop_model_apply (self->played, tick);
  if (!is_extra)
    after_tick (self);
}

static void play_tick (GtopTick *tick, gpointer self) {
  if (tick->flags & GTOP_TICK_LAST)
    gtop_tick_free (tick);
  else
    desk_take (self, tick);
}

void desk_play (Desk *self, const char *name) {
  g_autofree char *path = g_strconcat (SCREENS_DIR "/../recordings/", name, ".gsttop", NULL);
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  g_assert_true (gtop_stream_read (fd, play_tick, self, NULL));
  close (fd);
  judge (self);
  gtop_journal_add (&self->journal, self->played->time_ns, GTOP_TOPIC_VERDICT,
                    ((GtopVerdict *) self->verdicts->pdata[0])->text);
}

void desk_set_up (Desk *self, gconstpointer chains) {
  GtopSettings settings = gtop_settings_default ();
  *self = (Desk){ .rig = rig_new (chains ? chains : "src ! decoder ! q ! convert ! inference ! sink"),
                  .history = gtop_history_new (),
                  .changes = g_ptr_array_new_with_free_func (gtop_change_free),
                  .columns = 80,
                  .rows = 24 };
  gtop_dashboard_init (&self->dashboard, &settings);
  if (chains)
    return;
  rig_rate (self->rig, 40);
  rig_spend (self->rig, "src", GTOP_CPU, 20);
  rig_spend (self->rig, "convert", GTOP_CPU, 200);
  rig_spend (self->rig, "inference", GTOP_WAIT, 780);
  rig_spend (self->rig, "inference", GTOP_CPU, 20);
  rig_level (self->rig, "q", 3, 100);
  for (guint second = 0; second < 8; second++) {
    rig_spend (self->rig, "decoder", GTOP_CPU, 200 + 200 * (second % 3));
    desk_run (self, 1);
  }
}

void desk_tear_down (Desk *self, gconstpointer unused) {
  g_clear_pointer (&self->figures, gtop_figures_free);
  g_clear_pointer (&self->properties, g_ptr_array_unref);
  g_ptr_array_unref (self->changes);
  gtop_dashboard_clear (&self->dashboard);
  gtop_journal_clear (&self->journal);
  gtop_history_free (self->history);
  g_clear_pointer (&self->verdicts, g_ptr_array_unref);
  g_clear_pointer (&self->played, gtop_model_free);
  rig_free (self->rig);
}

char *desk_press (Desk *self, const int *keys) {
  g_clear_pointer (&self->figures, gtop_figures_free);
  self->figures = gtop_figures_new (model_of (self), GTOP_SCOPE_WINDOW, FALSE);
  judge (self);
  self->scene = (GtopScene){ .figures = self->figures,
                             .verdicts = self->verdicts,
                             .history = self->history,
                             .status = "",
                             .journal = &self->journal,
                             .is_tunable = self->properties != NULL,
                             .changes = self->changes,
                             .properties = self->properties };
  for (;; keys++) {
    g_autofree GtopCanvas *canvas = gtop_canvas_new (self->columns, self->rows, self->ascii);
    gtop_dashboard_draw (&self->dashboard, canvas, &self->scene);
    if (!keys || !*keys)
      return canvas_to_text (canvas);
    self->command = gtop_dashboard_press (&self->dashboard, &self->scene, *keys);
  }
}

void desk_type (Desk *self, const char *text) {
  g_autofree gunichar *keys = g_utf8_to_ucs4_fast (text, -1, NULL);
  g_free (desk_press (self, (const int *) keys));
}

void desk_click (Desk *self, const char *text) {
  g_autofree char *screen = desk_press (self, NULL),
                  *found =
                      g_strrstr (screen, text) ? g_strndup (screen, g_strrstr (screen, text) - screen) : NULL;
  g_assert_nonnull (found);
  g_auto (GStrv) lines = g_strsplit (found, "\n", -1);
  int row = (int) g_strv_length (lines) - 1;
  self->command = gtop_dashboard_click (&self->dashboard, &self->scene, gtop_text_width (lines[row]), row);
}

void desk_check (Desk *self, const char *name, int columns, int rows, const int *keys) {
  self->columns = columns;
  self->rows = rows;
  g_autofree char *text = desk_press (self, keys);
  assert_golden (name, text);
}

const char *desk_selected (Desk *self) {
  const GtopEntry *entry = gtop_model_find (model_of (self), self->dashboard.element_id);
  return entry ? entry->entity->name : NULL;
}
