#include "model/snapshot.h"

static GtopEntry *copy_entry (const GtopEntry *entry) {
  GtopEntry *copy = g_new (GtopEntry, 1);
  *copy = *entry;
  copy->entity = gtop_entity_ref (entry->entity);
  copy->run = copy->steady = (GtopCounters){ 0 };
  gtop_counters_merge (&copy->run, &entry->run);
  gtop_counters_merge (&copy->steady, &entry->steady);
  return copy;
}

GtopModel *gtop_model_snapshot (const GtopModel *model) {
  GtopModel *self = gtop_model_new (model->window_ns);
  self->time_ns = model->time_ns;
  self->duration_ns = model->duration_ns;
  self->lost = model->lost;
  self->forgotten = model->forgotten;
  gtop_episodes_merge (self->episodes, model->episodes, 0);
  GTOP_EACH (GtopEntry, entry, model->entries) {
    GtopEntry *copy = copy_entry (entry);
    g_ptr_array_add (self->entries, copy);
    g_hash_table_insert (self->by_id, GUINT_TO_POINTER (copy->entity->id), copy);
  }
  gtop_model_link (self);
  for (const GList *l = model->ticks.head; l; l = l->next) {
    GtopTick *copy = gtop_tick_new ();
    gtop_tick_merge (copy, l->data);
    copy->flags = ((const GtopTick *) l->data)->flags;
    g_queue_push_tail (&self->ticks, copy);
  }
  return self;
}
