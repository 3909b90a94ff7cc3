#include "tracer/subscriber.h"

#include "probe/proc.h"
#include "tracer/episodes.h"

#include <errno.h>
#include <sys/socket.h>

#define NEVER G_MAXUINT64
/* The model counts time as steady from the end of the first tick with data, so a visitor gets one early. */
#define FIRST_LOOK_NS (100 * GTOP_MS)

GtopSubscriber *gtop_subscriber_new (GtopSubscriberKind kind, int fd, const char *label,
                                     const GtopRequest *request) {
  guint64 now = gtop_clock_ns (CLOCK_MONOTONIC);
  gboolean is_visitor = kind == GTOP_SUBSCRIBER_VISITOR;
  GtopSubscriber *self = g_new (GtopSubscriber, 1);
  *self = (GtopSubscriber){
    .kind = kind,
    .line = gtop_descriptor_copy (kind == GTOP_SUBSCRIBER_LOCAL ? -1 : fd),
    .request = *request,
    .due_at = gtop_request_next_due (request, now + (is_visitor ? request->interval_ns / 2 : 0)),
    .extra_at = is_visitor ? now : NEVER,
    .is_joining = is_visitor,
    .is_recording = label != NULL,
  };
  self->outlet = gtop_outlet_new (fd, label);
  return self;
}

void gtop_subscriber_free (GtopSubscriber *self, gint64 deadline_us) {
  gtop_outlet_close (self->outlet, deadline_us);
  shutdown (gtop_descriptor_fd (&self->line), SHUT_RDWR); /* ends a write that a hung viewer is holding up */
  gtop_descriptor_close (&self->line);
  g_free (self);
}

gboolean gtop_subscriber_listen (GtopSubscriber *self, guint64 now) {
  if (gtop_outlet_has_failed (self->outlet))
    return FALSE;
  if (self->kind == GTOP_SUBSCRIBER_LOCAL)
    return TRUE;
  char requests[64];
  ssize_t got = recv (gtop_descriptor_fd (&self->line), requests, sizeof requests, MSG_DONTWAIT);
  for (ssize_t i = 0; i < got; i++)
    if (requests[i] == GTOP_ASK_FLUSH) {
      self->extra_at = now;
      self->is_leaving = TRUE;
    } else if (requests[i] == GTOP_ASK_SAMPLES || requests[i] == GTOP_ASK_NO_SAMPLES) {
      self->wants_samples = requests[i] == GTOP_ASK_SAMPLES;
    }
  return got > 0 || (got < 0 && errno == EAGAIN);
}

static void send_graph (GtopSubscriber *self, const GtopTick *tick) {
  g_autoptr (GtopTick) graph = gtop_tick_new ();
  graph->time_ns = tick->time_ns;
  graph->flags = GTOP_TICK_CHECKPOINT | (tick->flags & GTOP_TICK_LAST ? GTOP_TICK_LAST : GTOP_TICK_EXTRA);
  GTOP_EACH (GtopEntity, entity, tick->entities)
    if (!(entity->flags & GTOP_GONE))
      g_ptr_array_add (graph->entities, gtop_entity_ref (entity));
  gtop_outlet_send (self->outlet, graph);
}

void gtop_subscriber_offer (GtopSubscriber *self, const GtopTick *tick, guint64 tick_origin, guint64 now) {
  gboolean is_regular = now >= self->due_at || (tick->flags & (GTOP_TICK_SUSPENDED | GTOP_TICK_LAST));
  gboolean is_wanted = is_regular || now >= self->extra_at || (tick->flags & GTOP_TICK_EXTRA);
  GtopTick own = *tick;
  own.time_ns = gtop_minus (tick_origin + tick->time_ns, self->request.origin_ns);
  own.flags = is_regular ? tick->flags & ~GTOP_TICK_EXTRA : tick->flags | GTOP_TICK_EXTRA;
  if (is_regular)
    self->due_at = gtop_request_next_due (&self->request, now + self->request.interval_ns / 2);
  if (is_wanted)
    self->extra_at = self->is_joining && now + 2 * FIRST_LOOK_NS < self->due_at ? now + FIRST_LOOK_NS : NEVER;

  g_autoptr (GPtrArray) with_tails = self->is_leaving ? gtop_episodes_new () : NULL;
  if (with_tails) {
    gtop_episodes_merge (own.episodes = with_tails, tick->episodes, 0);
    gtop_episodes_add_tails (&own,
                             gtop_minus (tick_origin + tick->time_ns, GTOP_LOAD (gtop_tracer.clock_offset)));
    self->is_leaving = FALSE;
  }
  if (self->is_joining)
    send_graph (self, &own);
  else if (is_wanted)
    gtop_outlet_send (self->outlet, &own);
  else
    gtop_outlet_hold (self->outlet, &own);
  self->is_joining = FALSE;
}

void gtop_subscriber_disown (GtopSubscriber *self) {
  gtop_descriptor_close (&self->line);
  gtop_outlet_disown (self->outlet);
}
