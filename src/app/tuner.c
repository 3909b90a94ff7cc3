#include "app/tuner.h"

#include "app/step.h"
#include "record/mask.h"
#include "ui/header.h"

#define SWEEP_TICKS 3 /* after a restart, within which the tracer reports the old elements gone */

struct GtopTuner {
  GtopTuning *tuning;
  GtopSubject *live;
  GtopDashboard *dashboard;
  GSourceFunc on_change;
  gpointer data;

  GPtrArray *changes; /* of GtopChange */
  GPtrArray *steps;   /* of GtopStep: those that were made, undone or not */
  GtopStep *pending;  /* nullable: being checked, asked about, or restarted with */
  gboolean is_restarting, is_paused;
  guint sweeps_left;

  char *inspected;       /* the path that @properties are of */
  GPtrArray *properties; /* nullable */
  gboolean is_inspecting, is_stale;
};

static gpointer last_of (const GPtrArray *array) {
  return array->len ? array->pdata[array->len - 1] : NULL;
}

G_GNUC_PRINTF (3, 4) static void tell (GtopTuner *self, gboolean is_refusal, const char *format, ...) {
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  gtop_dashboard_tell (self->dashboard, text, is_refusal);
}

static gboolean stands (const GtopStep *step) {
  return !step->is_undo && !step->is_lost && !step->change->is_undone &&
         step->change->state != GTOP_CHANGE_FAILED;
}

static GtopStep *last_standing (const GtopTuner *self) {
  for (guint i = self->steps->len; i-- > 0;)
    if (stands (self->steps->pdata[i]))
      return self->steps->pdata[i];
  return NULL;
}

/* Its figures before are taken now, while the model still has them. */
static void begin_change (GtopTuner *self) {
  GtopStep *step = self->pending;
  step->change = gtop_change_new (self->live->model, last_of (self->changes), step->text, step->sink);
  step->change->predicted_rate = step->predicted_rate;
}

static void commit (GtopTuner *self) {
  GtopStep *step = g_steal_pointer (&self->pending);
  GtopChange *previous = last_of (self->changes);
  if (previous && previous->state == GTOP_CHANGE_MEASURING)
    previous->state = GTOP_CHANGE_MEASURED;
  if (step->is_undo && (step->undone = last_standing (self)))
    step->undone->change->is_undone = TRUE;
  g_ptr_array_add (self->changes, step->change);
  g_ptr_array_add (self->steps, step);
  g_autofree char *line = g_strdup_printf ("Change %u: %s", step->change->number, step->text);
  gtop_subject_note (self->live, GTOP_TOPIC_CHANGE, line);
  self->is_stale = TRUE;
}

static void drop_pending (GtopTuner *self) {
  if (self->pending && self->pending->change)
    gtop_change_free (self->pending->change);
  g_clear_pointer (&self->pending, gtop_step_free);
  self->is_restarting = FALSE;
}

static void on_applied (GtopTuner *self, const GtopNews *news) {
  gboolean is_written = *news->text != '\0';
  if (is_written && !self->pending->edit.description)
    self->pending->edit.description = g_strdup (news->text);
  self->pending->reverse.settings = g_strdupv (news->settings);
  begin_change (self);
  commit (self);
  gtop_dashboard_tell (
      self->dashboard,
      is_written ? NULL : "Set. The element is not in the pipeline as it was typed, so a restart loses this.",
      FALSE);
}

static void on_new_pipeline (GtopTuner *self) {
  if (self->is_restarting)
    commit (self);
  GTOP_EACH (GtopStep, step, self->steps)
    step->is_lost = !step->edit.description;
  self->is_restarting = self->is_paused = FALSE;
  self->sweeps_left = SWEEP_TICKS;
  self->is_stale = TRUE;
}

static void on_went_back (GtopTuner *self, const char *cause) {
  on_new_pipeline (self);
  if (self->pending && self->dashboard->popup.kind == GTOP_POPUP_RESTART)
    gtop_popup_close (&self->dashboard->popup);
  drop_pending (self); /* it was written on top of the change that failed */
  GtopStep *step = last_of (self->steps);
  if (step)
    step->change->state = GTOP_CHANGE_FAILED;
  if (step && step->undone)
    step->undone->change->is_undone = FALSE;
  g_autofree char *text =
      g_strdup_printf ("The changed pipeline failed, and the one before it is back. %s", cause);
  gtop_subject_note (self->live, GTOP_TOPIC_CHANGE, text);
  gtop_dashboard_tell (self->dashboard, text, TRUE);
}

static void ask (GtopTuner *self, const char *warning) {
  g_autofree char *question =
      g_strdup_printf ("To %s, the pipeline must start again from the beginning.", self->pending->text);
  gtop_dashboard_ask (self->dashboard, question, warning, self->pending->edit.description);
}

static void on_properties (GtopTuner *self, const GtopNews *news) {
  self->is_inspecting = FALSE;
  if (g_strcmp0 (news->text, self->inspected) != 0)
    return;
  g_clear_pointer (&self->properties, g_ptr_array_unref);
  self->properties = g_ptr_array_ref (news->properties);
}

static void on_news (const GtopNews *news, gpointer data) {
  GtopTuner *self = data;
  switch (news->kind) {
  case GTOP_NEWS_MESSAGE:
  case GTOP_NEWS_PROBLEM: /* the next tick draws them: there may be thousands a second */
    gtop_subject_note (self->live, news->kind == GTOP_NEWS_PROBLEM ? GTOP_TOPIC_PROBLEM : GTOP_TOPIC_BUS,
                       news->text);
    return;
  case GTOP_NEWS_PROPERTIES: on_properties (self, news); break;
  case GTOP_NEWS_REFUSED:
    drop_pending (self);
    tell (self, TRUE, "%s", news->text);
    break;
  case GTOP_NEWS_APPLIED:
    if (self->pending)
      on_applied (self, news);
    break;
  case GTOP_NEWS_NEEDS_RESTART:
    if (self->pending)
      ask (self, news->text);
    break;
  case GTOP_NEWS_RESTARTED: on_new_pipeline (self); break;
  case GTOP_NEWS_WENT_BACK: on_went_back (self, news->text); break;
  }
  self->on_change (self->data);
}

static void propose (GtopTuner *self, const GtopCommand *command) {
  g_autofree char *description = self->tuning->description (self->tuning);
  const GtopStep *latest = last_standing (self);
  if (self->pending) {
    tell (self, TRUE, "The last change is still under way.");
    return;
  }
  if (command->kind == GTOP_COMMAND_UNDO && !latest) {
    tell (self, TRUE, "There is no change to undo.");
    return;
  }
  if (command->kind == GTOP_COMMAND_UNDO)
    self->pending = gtop_step_new_undo (latest);
  else if (self->sweeps_left < SWEEP_TICKS && command->element->figures->model == self->live->model)
    self->pending = gtop_step_new (command, description);
  if (self->pending)
    self->tuning->propose (self->tuning, &self->pending->edit);
  else
    tell (self, TRUE,
          command->element->figures->model == self->live->model
              ? "The figures are from before the last change; try again in a moment."
              : "The screen does not show the pipeline as it is now; let it run first.");
}

void gtop_tuner_carry_out (GtopTuner *self, const GtopCommand *command) {
  if (command->kind == GTOP_COMMAND_TOGGLE_PAUSE) {
    self->is_paused = !self->is_paused;
    self->tuning->set_paused (self->tuning, self->is_paused);
    tell (self, FALSE, self->is_paused ? "Pausing the pipeline; p resumes it." : "Resuming the pipeline.");
  } else if (command->kind == GTOP_COMMAND_CANCEL) {
    drop_pending (self);
  } else if (command->kind != GTOP_COMMAND_RESTART) {
    propose (self, command);
  } else if (self->pending) {
    begin_change (self);
    self->is_restarting = TRUE;
    self->tuning->restart (self->tuning, self->pending->edit.description);
  }
}

static gboolean has_gone_pipeline (const GtopModel *model) {
  GTOP_EACH (GtopEntry, entry, model->entries)
    if (entry->gone_at && entry->pipeline == entry)
      return TRUE;
  return FALSE;
}

void gtop_tuner_ticked (GtopTuner *self) {
  GtopChange *change = last_of (self->changes);
  if ((self->is_restarting || self->sweeps_left > 0) && has_gone_pipeline (self->live->model))
    gtop_model_reset (self->live->model);
  self->sweeps_left -= self->sweeps_left > 0;
  self->is_stale = TRUE;
  if (!change || change->state != GTOP_CHANGE_MEASURING || self->is_restarting)
    return;
  gtop_change_measure (change, self->live->model);
  g_autofree char *line = change->state == GTOP_CHANGE_MEASURED ? gtop_change_sentence (change) : NULL;
  if (line)
    gtop_subject_note (self->live, GTOP_TOPIC_CHANGE, line);
}

void gtop_tuner_describe (GtopTuner *self, GtopScene *scene, const GtopElement *subject) {
  if (subject && g_strcmp0 (subject->path, self->inspected) != 0) {
    g_free (self->inspected);
    self->inspected = g_strdup (subject->path);
    g_clear_pointer (&self->properties, g_ptr_array_unref);
  }
  if (subject && !self->is_inspecting && (!self->properties || (self->is_stale && !scene->is_frozen))) {
    self->is_inspecting = TRUE;
    self->is_stale = FALSE;
    self->tuning->inspect (self->tuning, self->inspected);
  }
  scene->is_tunable = TRUE;
  scene->changes = self->changes;
  scene->properties = subject ? self->properties : NULL;
  if (self->is_restarting && !*scene->status)
    scene->status = "Restarting the pipeline.";
}

char *gtop_tuner_summary (GtopTuner *self) {
  if (!last_standing (self))
    return NULL;
  g_autofree char *description = self->tuning->description (self->tuning),
                  *masked = gtop_mask_secrets (description), *quoted = g_shell_quote (masked);
  g_autoptr (GString) text = g_string_new (NULL);
  GTOP_EACH (GtopStep, step, self->steps) {
    if (step->change->state == GTOP_CHANGE_MEASURING)
      step->change->state = GTOP_CHANGE_MEASURED;
    g_autofree char *sentence = gtop_change_sentence (step->change);
    if (stands (step))
      g_string_append_printf (text, "%s%s\n", sentence,
                              step->edit.description ? "" : " It has no place in the text below.");
  }
  g_autofree char *changes = gtop_printable_text (text->str, !g_get_charset (NULL), TRUE);
  /* To be pasted, so line breaks and file names stay as typed. */
  g_autofree char *pipeline = gtop_printable_text (quoted, FALSE, TRUE);
  return g_strdup_printf (
      "%sThe tuned pipeline:\n  gst-top %s\n%s", changes, pipeline,
      g_str_equal (masked, description) ? "" : "Before running it, put back what *** hides.\n");
}

GtopTuner *gtop_tuner_new (GtopTuning *tuning, GtopSubject *live, GtopDashboard *dashboard,
                           GSourceFunc on_change, gpointer data) {
  GtopTuner *self = g_new (GtopTuner, 1);
  *self = (GtopTuner){ tuning,
                       live,
                       dashboard,
                       on_change,
                       data,
                       .changes = g_ptr_array_new_with_free_func (gtop_change_free),
                       .steps = g_ptr_array_new_with_free_func (gtop_step_free) };
  tuning->listen (tuning, on_news, self);
  return self;
}

void gtop_tuner_free (GtopTuner *self) {
  self->tuning->listen (self->tuning, NULL, NULL);
  drop_pending (self);
  g_ptr_array_unref (self->changes);
  g_ptr_array_unref (self->steps);
  g_clear_pointer (&self->properties, g_ptr_array_unref);
  g_free (self->inspected);
  g_free (self);
}
