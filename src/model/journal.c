#include "model/journal.h"

#include "record/mask.h"

#include <string.h>

#define MAX_LINE_BYTES 500
#define MAX_DROP_LINES 8 /* in a tick */

static void append (GtopJournal *self, const GtopLine *head, const char *text) {
  gsize size = strlen (text) + 1;
  GtopLine *line = g_malloc (sizeof *line + size);
  *line = *head;
  memcpy (line->text, text, size);
  g_queue_push_tail (&self->lines, line);
  if (self->lines.length > GTOP_JOURNAL_LINES)
    g_free (g_queue_pop_head (&self->lines));
}

void gtop_journal_add (GtopJournal *self, guint64 time_ns, GtopTopic topic, const char *text) {
  g_autofree char *masked = gtop_mask_secrets (text),
                  *valid = g_utf8_make_valid (masked, (gssize) strnlen (masked, MAX_LINE_BYTES));
  GtopLine *last = g_queue_peek_tail (&self->lines);
  g_strdelimit (valid, "\t\n", ' ');
  if (last && last->topic == topic && g_str_equal (last->text, valid))
    last->count++;
  else
    append (self, &(GtopLine){ .number = ++self->total, .time_ns = time_ns, .topic = topic, .count = 1 },
            valid);
}

void gtop_journal_add_drops (GtopJournal *self, const GtopModel *model) {
  const GtopTick *tick = model->ticks.tail ? model->ticks.tail->data : NULL;
  guint n_elements = 0;
  if (!tick)
    return;
  GTOP_EACH (GtopSample, sample, tick->samples) {
    guint64 dropped = gtop_count (&sample->counters, GTOP_DROPPED);
    const GtopEntry *entry = dropped ? gtop_model_find (model, sample->id) : NULL;
    if (!entry || entry->entity->kind != GTOP_KIND_ELEMENT || ++n_elements > MAX_DROP_LINES)
      continue;
    g_autofree char *text = g_strdup_printf ("%s dropped %" G_GUINT64_FORMAT " buffer%s", entry->entity->name,
                                             dropped, dropped == 1 ? "" : "s");
    gtop_journal_add (self, model->time_ns, GTOP_TOPIC_DROP, text);
  }
  if (n_elements > MAX_DROP_LINES) {
    g_autofree char *text = g_strdup_printf ("so did %u more elements", n_elements - MAX_DROP_LINES);
    gtop_journal_add (self, model->time_ns, GTOP_TOPIC_DROP, text);
  }
}

void gtop_journal_copy (GtopJournal *self, const GtopJournal *from) {
  gtop_journal_clear (self);
  self->total = from->total;
  for (const GList *l = from->lines.head; l; l = l->next)
    append (self, l->data, ((const GtopLine *) l->data)->text);
}

void gtop_journal_clear (GtopJournal *self) {
  g_list_free_full (self->lines.head, g_free);
  *self = (GtopJournal){ 0 };
}
