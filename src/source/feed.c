#include "source/feed.h"

#define MAX_QUEUED 16
#define MAX_QUEUED_SAMPLES 20000 /* 4 MB; one tick is always let in */

typedef struct {
  GtopTick *tick;
  char *status;
  GError *error; /* with neither of the above, this is the end */
} Item;

struct GtopFeed {
  GSource source;
  GtopFeedHandlers handlers;
  gpointer data;
  GMutex lock;
  GCond has_room;
  GQueue items;
  guint n_samples; /* in @items */
};

static void item_free (gpointer data) {
  Item *item = data;
  g_clear_pointer (&item->tick, gtop_tick_free);
  g_clear_error (&item->error);
  g_free (item->status);
  g_free (item);
}

static guint samples_in (const Item *item) {
  return item && item->tick ? item->tick->samples->len : 0;
}

static gboolean dispatch (GSource *source, GSourceFunc unused, gpointer unused_data) {
  GtopFeed *self = (GtopFeed *) source;
  g_mutex_lock (&self->lock);
  Item *item = g_queue_pop_head (&self->items);
  self->n_samples -= samples_in (item);
  if (g_queue_is_empty (&self->items))
    g_source_set_ready_time (source, -1);
  if (self->items.length <=
      MAX_QUEUED / 2) /* waking the reader for each tick of a file costs as much as the tick */
    g_cond_signal (&self->has_room);
  g_mutex_unlock (&self->lock);
  if (!item)
    return G_SOURCE_CONTINUE;
  if (item->tick)
    self->handlers.tick (g_steal_pointer (&item->tick), self->data);
  else if (item->status)
    self->handlers.status (item->status, self->data);
  else
    self->handlers.end (item->error, self->data);
  item_free (item);
  return G_SOURCE_CONTINUE;
}

GtopFeed *gtop_feed_new (const GtopFeedHandlers *handlers, gpointer data) {
  static GSourceFuncs functions = { .dispatch = dispatch };
  GtopFeed *self = (GtopFeed *) g_source_new (&functions, sizeof *self);
  self->handlers = *handlers;
  self->data = data;
  g_mutex_init (&self->lock);
  g_cond_init (&self->has_room);
  g_source_attach (&self->source, NULL);
  return self;
}

void gtop_feed_free (GtopFeed *self) {
  g_source_destroy (&self->source);
  g_list_free_full (self->items.head, item_free);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->has_room);
  g_source_unref (&self->source);
}

static void push (GtopFeed *self, Item item) {
  Item *copy = g_new (Item, 1);
  *copy = item;
  g_mutex_lock (&self->lock);
  while (item.tick && (self->items.length >= MAX_QUEUED || self->n_samples >= MAX_QUEUED_SAMPLES))
    g_cond_wait (&self->has_room, &self->lock);
  self->n_samples += samples_in (copy);
  g_queue_push_tail (&self->items, copy);
  g_source_set_ready_time (&self->source, 0);
  g_mutex_unlock (&self->lock);
}

void gtop_feed_tick (GtopFeed *self, GtopTick *tick) {
  push (self, (Item){ .tick = tick });
}

void gtop_feed_status (GtopFeed *self, const char *text) {
  push (self, (Item){ .status = g_strdup (text) });
}

void gtop_feed_end (GtopFeed *self, GError *error) {
  push (self, (Item){ .error = error });
}
