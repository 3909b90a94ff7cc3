#include "diagnose/slack.h"

struct GtopSlack {
  GHashTable *of_element; /* to a double, which is 1 at the sink */
  GPtrArray *reached;     /* the same elements, in the order in which they were */
  double own;             /* of the branch's element */
  GtopArena arena;
};

static double at (const GtopSlack *self, const GtopElement *element) {
  const double *slack = g_hash_table_lookup (self->of_element, element);
  return slack ? *slack : 1;
}

static void reach (GtopSlack *self, GtopElement *element, double slack) {
  if (g_hash_table_contains (self->of_element, element))
    return;
  double *place = gtop_arena_new (&self->arena, double, 1);
  *place = slack;
  g_hash_table_insert (self->of_element, element, place);
  g_ptr_array_add (self->reached, element);
}

static gboolean leaks (const GtopElement *element) {
  return (element->entity->flags & GTOP_LEAKY) && element->entity->role == GTOP_ROLE_QUEUE;
}

GtopSlack *gtop_slack_new (const GtopPace *pace, const GtopElement *element, const GtopPad *sink) {
  GtopSlack *self = g_new0 (GtopSlack, 1);
  self->of_element = g_hash_table_new (NULL, NULL);
  self->reached = g_ptr_array_new ();
  g_autoptr (GPtrArray) before = gtop_pads_beyond (sink, FALSE);
  gboolean has_leak = FALSE;
  reach (self, sink->element, 1);
  /* What comes before a fork is scaled to its keenest branch, which may be another. */
  GTOP_EACH (GtopPad, output, before) {
    const GtopPad *input = output->element->inputs->len == 1 ? output->element->inputs->pdata[0] : NULL;
    gboolean forks = has_leak && input && input->peer && output->element->outputs->len > 1;
    double spare = forks ? gtop_pace_factor (pace, input->peer) / gtop_pace_factor (pace, output) : 1;
    reach (self, output->element, at (self, output->peer->element) * fmax (spare, 1));
    has_leak |= leaks (output->element);
  }
  self->own = at (self, element);
  GTOP_EACH (GtopElement, near, self->reached)
    GTOP_EACH (GtopPad, output, near->outputs)
      if (output->peer)
        reach (self, output->peer->element, leaks (output->peer->element) ? INFINITY : at (self, near));
  return self;
}

void gtop_slack_free (GtopSlack *self) {
  g_hash_table_unref (self->of_element);
  g_ptr_array_unref (self->reached);
  gtop_arena_clear (&self->arena);
  g_free (self);
}

double gtop_slack_of (const GtopSlack *self, const GtopElement *element) {
  return fmax (at (self, element) / self->own, 1);
}
