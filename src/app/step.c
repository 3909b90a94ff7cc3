#include "app/step.h"

#include "diagnose/launch_text.h"

#include <string.h>

/* As a word of gst_parse_launch's. */
static char *write_setting (const char *name, const char *value) {
  GString *text = g_string_append_c (g_string_new (name), '=');
  for (const char *at = value; *at; at++) {
    if (g_ascii_isspace (*at) || strchr ("\"'\\", *at))
      g_string_append_c (text, '\\');
    g_string_append_c (text, *at);
  }
  return g_string_free (*value ? text : g_string_append (text, "\"\""), FALSE);
}

static gboolean is_taken (const GtopFigures *figures, const char *name) {
  GTOP_EACH (GtopElement, element, figures->elements)
    if (g_str_equal (element->entity->name, name))
      return TRUE;
  return FALSE;
}

/* With a name of its own, the new queue leaves the other queues their numbers. */
static char *with_named_queue (const GtopLaunchText *typed, const GtopElement *element,
                               const GtopAdvice *advice) {
  g_autofree char *word =
      g_strcanon (g_strdup (element->entity->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  g_autoptr (GString) name = g_string_append (g_string_new (word), "_q");
  while (is_taken (element->figures, name->str))
    g_string_append_c (name, 'q');
  g_autofree char *queue = g_strconcat ("queue name=", name->str, NULL);
  GTOP_EACH (GtopPad, input, element->inputs) {
    g_autofree char *plain = input->peer ? gtop_launch_with_queue (typed, input->peer, "queue") : NULL;
    if (g_strcmp0 (plain, advice->pipeline) == 0)
      return gtop_launch_with_queue (typed, input->peer, queue);
  }
  return g_strdup (advice->pipeline);
}

GtopStep *gtop_step_new (const GtopCommand *command, const char *description) {
  const GtopElement *element = command->element;
  const GtopAdvice *advice = command->advice;
  const GtopEntity *process = element->figures->process;
  g_autofree char *settings =
      advice ? g_strdup (advice->settings) : write_setting (command->property, command->value);
  gboolean adds_element = advice && !advice->settings;
  if (adds_element && g_strcmp0 (process ? process->detail : NULL, description) != 0)
    return NULL;
  /* The element's figures have the text of their last tick, which a change may have overtaken. */
  g_autoptr (GtopLaunchText) typed = gtop_launch_text_new (element->figures, description ? description : "");
  GtopStep *self = g_new (GtopStep, 1);
  *self = (GtopStep){ .edit.path = g_strdup (element->path),
                      .reverse = { .path = g_strdup (element->path), .description = g_strdup (description) },
                      .sink = g_strdup (command->verdict->sink),
                      .predicted_rate = advice ? advice->predicted_rate : NAN };
  if (!adds_element) {
    const char *pair[] = { command->property, command->value, NULL };
    self->edit.settings = advice ? g_strsplit_set (settings, " =", -1) : g_strdupv ((char **) pair);
    self->edit.description = gtop_launch_with_settings (typed, element, settings);
    self->text = g_strdup_printf ("set %s on %s", settings, element->label);
  } else {
    self->edit.description = with_named_queue (typed, element, advice);
    self->text = g_str_equal (advice->action, "add-queue")
                     ? g_strdup_printf ("add a queue before %s", element->label)
                     : g_strdup_printf ("%s at %s", advice->action, element->label);
  }
  return self;
}

GtopStep *gtop_step_new_undo (const GtopStep *step) {
  GtopStep *self = g_new (GtopStep, 1);
  *self = (GtopStep){ .edit = gtop_edit_copy (&step->reverse),
                      .text = g_strdup_printf ("undo change %u", step->change->number),
                      .sink = g_strdup (step->sink),
                      .predicted_rate = NAN,
                      .is_undo = TRUE };
  return self;
}

void gtop_step_free (gpointer data) {
  GtopStep *self = data;
  gtop_edit_clear (&self->edit);
  gtop_edit_clear (&self->reverse);
  g_free (self->text);
  g_free (self->sink);
  g_free (self);
}
