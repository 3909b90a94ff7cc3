/* The bounded queue from an input's thread to the main loop. */
#pragma once

#include "record/tick.h"

/* Called on the main thread. */
typedef struct {
  void (*tick) (GtopTick *tick, gpointer data); /* takes @tick */
  /* What the input is doing or waiting for, where the figures cannot say; "" when that is over. */
  void (*status) (const char *text, gpointer data);
  /* Nothing follows it. @error is NULL after a good end. */
  void (*end) (const GError *error, gpointer data);
} GtopFeedHandlers;

typedef struct GtopFeed GtopFeed;

/* Dispatches on the default main context. */
GtopFeed *gtop_feed_new (const GtopFeedHandlers *handlers, gpointer data);
/* No thread may use it any more. */
void gtop_feed_free (GtopFeed *self);

/* From any thread. Takes @tick, and waits while the queue is full. */
void gtop_feed_tick (GtopFeed *self, GtopTick *tick);
void gtop_feed_status (GtopFeed *self, const char *text);
/* Takes @error. */
void gtop_feed_end (GtopFeed *self, GError *error);
