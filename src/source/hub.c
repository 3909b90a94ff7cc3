#include "source/hub.h"

#include "probe/door.h"
#include "record/codec.h"
#include "source/namer.h"
#include "source/traced.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define WAIT_MS 20
#define STRAGGLER_NS (200 * GTOP_MS) /* how long the processes that have reported wait for the others */
#define SILENCE_NS (2 * GTOP_SECOND) /* how long a tick waits when none has */
#define FLUSH_NS (500 * GTOP_MS)
#define NEVER G_MAXUINT64

typedef struct {
  int fd, pid;
  GtopDecoder *decoder; /* NULL until it has answered */
  GtopMember *member;
  GtopNamer *namer;
  gboolean is_sampling;
  guint64 heard_until, reported_until; /* the ends of its last tick, and of its last regular one */
} Line;

static void line_free (gpointer data) {
  Line *line = data;
  close (line->fd);
  gtop_namer_free (line->namer);
  g_clear_pointer (&line->decoder, gtop_decoder_free);
  g_free (line);
}

GtopHub *gtop_hub_new (GtopFeed *feed, guint64 interval_ns) {
  GtopHub *self = g_new (GtopHub, 1);
  *self = (GtopHub){ .request = { interval_ns, gtop_clock_ns (CLOCK_MONOTONIC) },
                     .merger = gtop_merger_new (),
                     .lines = g_ptr_array_new_with_free_func (line_free),
                     .feed = feed,
                     .due_ns = interval_ns,
                     .reported_at = NEVER,
                     .has_news = TRUE };
  return self;
}

void gtop_hub_free (GtopHub *self) {
  g_ptr_array_unref (self->lines);
  gtop_merger_free (self->merger);
  g_free (self->refusal_text);
  g_free (self);
}

guint64 gtop_hub_now (const GtopHub *self) {
  return gtop_clock_ns (CLOCK_MONOTONIC) - self->request.origin_ns;
}

void gtop_hub_add (GtopHub *self, int fd, int pid) {
  Line *line = g_new (Line, 1);
  *line = (Line){
    .fd = fd, .pid = pid, .member = gtop_merger_join (self->merger, pid), .namer = gtop_namer_new (pid)
  };
  g_ptr_array_add (self->lines, line);
}

gboolean gtop_hub_call (GtopHub *self, int pid) {
  GtopPeer peer;
  int fd = gtop_door_knock (GTOP_DOOR_TRACER, pid, (int) gtop_process_status (pid, "NSpid:", pid), &peer);
  if (fd < 0)
    return FALSE;
  if (peer.pid != pid) { /* its namesake in another container, or an impostor */
    close (fd);
    return FALSE;
  }
  GtopRequest request = self->request;
  request.origin_ns += (guint64) gtop_process_clock_lead_ns (pid);
  g_autofree char *words = gtop_request_format (&request), *line = g_strconcat (words, "\n", NULL);
  send (fd, line, strlen (line), MSG_DONTWAIT | MSG_NOSIGNAL); /* if it has hung up, its answer says why */
  gtop_hub_add (self, fd, pid);
  gtop_merger_set_missing (self->merger, NULL);
  return TRUE;
}

static gboolean refuse (GtopHub *self, const Line *line, GtopAnswer answer) {
  const char *reason =
      answer == GTOP_ANSWER_NO_HOOKS     ? "cannot be traced: its GStreamer " GTOP_NO_HOOKS_TEXT
      : answer == GTOP_ANSWER_WRONG_USER ? GTOP_WRONG_USER_TEXT
      : answer == GTOP_ANSWER_FULL
          ? "already has " G_STRINGIFY (GTOP_MAX_VIEWERS) " viewers, which is the limit"
          : "has the tracer of another version of gst-top; use the gst-top that came with it";
  self->refusal = answer ? answer : GTOP_ANSWER_WRONG_VERSION;
  g_free (self->refusal_text);
  self->refusal_text = g_strdup_printf ("Process %d %s.", line->pid, reason);
  return FALSE;
}

static void send_tick (GtopHub *self, GtopTickFlags flags) {
  gtop_feed_tick (self->feed, gtop_merger_take (self->merger, gtop_hub_now (self), flags));
}

static void set_silent (GtopHub *self, gboolean is_silent) {
  if (is_silent != self->is_silent)
    gtop_feed_status (self->feed,
                      is_silent ? "The process sends nothing: it is stopped, or in a debugger." : "");
  self->is_silent = is_silent;
}

void gtop_hub_add_tick (GtopHub *self, GtopMember *member, GtopTick *tick) {
  gboolean is_extra = (tick->flags & GTOP_TICK_EXTRA) != 0;
  self->has_news = TRUE;
  gtop_merger_add (self->merger, member, tick);
  /* It marks where start-up ends, which merging would blur. */
  if (is_extra && self->reported_at == NEVER)
    send_tick (self, GTOP_TICK_EXTRA);
}

static void take_tick (GtopHub *self, Line *line, GtopTick *tick) {
  line->heard_until = tick->time_ns;
  if (!(tick->flags & (GTOP_TICK_EXTRA | GTOP_TICK_LAST)))
    line->reported_until = tick->time_ns;
  if (line->reported_until >= self->due_ns)
    self->reported_at = MIN (self->reported_at, gtop_hub_now (self));
  set_silent (self, FALSE);
  gtop_namer_apply (line->namer, tick);
  gtop_hub_add_tick (self, line->member, tick);
}

/* Returns FALSE once the line is of no more use. */
static gboolean read_line (GtopHub *self, Line *line) {
  guint8 bytes[65536];
  ssize_t got = recv (line->fd, bytes, line->decoder ? sizeof bytes : 1, MSG_DONTWAIT);
  if (got <= 0)
    return got < 0 && (errno == EAGAIN || errno == EINTR);
  if (!line->decoder) {
    line->decoder = gtop_decoder_new ();
    self->was_heard |= bytes[0] == GTOP_ANSWER_WELCOME;
    return bytes[0] == GTOP_ANSWER_WELCOME || refuse (self, line, bytes[0]);
  }
  g_autoptr (GError) error = NULL;
  gtop_decoder_feed (line->decoder, bytes, (gsize) got);
  for (GtopTick *tick; (tick = gtop_decoder_next (line->decoder, &error));)
    take_tick (self, line, tick);
  return !error || refuse (self, line, GTOP_ANSWER_WRONG_VERSION);
}

static void read_lines (GtopHub *self, int timeout_ms) {
  guint n = self->lines->len;
  g_autofree GPollFD *ready = g_new0 (GPollFD, n + 1);
  for (guint i = 0; i < n; i++)
    ready[i] = (GPollFD){ .fd = ((Line *) self->lines->pdata[i])->fd, .events = G_IO_IN };
  g_poll (ready, n, timeout_ms);
  for (guint i = n; i-- > 0;) {
    Line *line = self->lines->pdata[i];
    if (ready[i].revents && !read_line (self, line)) {
      gtop_merger_leave (self->merger, line->member);
      g_ptr_array_remove_index (self->lines, i);
    }
  }
}

static guint64 send_at (const GtopHub *self) {
  GTOP_EACH (Line, line, self->lines)
    if (line->reported_until < self->due_ns)
      return self->reported_at != NEVER
                 ? self->reported_at + MIN (STRAGGLER_NS, self->request.interval_ns / 2)
                 : self->due_ns + (self->is_silent ? 0 : SILENCE_NS);
  return self->due_ns;
}

static void ask_for_samples (GtopHub *self) {
  gboolean is_wanted = g_atomic_int_get (&self->wants_samples);
  char request = is_wanted ? GTOP_ASK_SAMPLES : GTOP_ASK_NO_SAMPLES;
  GTOP_EACH (Line, line, self->lines)
    if (line->decoder && line->is_sampling != is_wanted &&
        send (line->fd, &request, 1, MSG_DONTWAIT | MSG_NOSIGNAL) == 1)
      line->is_sampling = is_wanted;
}

gboolean gtop_hub_wait (GtopHub *self) {
  ask_for_samples (self);
  guint64 left_ms = (gtop_minus (send_at (self), gtop_hub_now (self)) + GTOP_MS - 1) / GTOP_MS;
  read_lines (self, (int) MIN (left_ms, WAIT_MS));
  if (gtop_hub_now (self) < send_at (self))
    return FALSE;
  read_lines (self, 0); /* it may be this process that was stopped */
  return gtop_hub_now (self) >= send_at (self);
}

void gtop_hub_send (GtopHub *self) {
  set_silent (self, self->lines->len > 0 && self->reported_at == NEVER);
  guint64 now = self->request.origin_ns + gtop_hub_now (self);
  self->due_ns = gtop_request_next_due (&self->request, now) - self->request.origin_ns;
  self->reported_at = NEVER;
  self->has_news = FALSE;
  send_tick (self, self->is_silent ? GTOP_TICK_SUSPENDED : 0);
}

static gboolean has_heard_all (const GtopHub *self, guint64 time_ns) {
  GTOP_EACH (Line, line, self->lines)
    if (line->heard_until < time_ns)
      return FALSE;
  return TRUE;
}

void gtop_hub_flush (GtopHub *self) {
  static const char request = GTOP_ASK_FLUSH;
  guint64 asked_at = gtop_hub_now (self);
  GTOP_EACH (Line, line, self->lines)
    send (line->fd, &request, 1, MSG_DONTWAIT | MSG_NOSIGNAL);
  while (!has_heard_all (self, asked_at) && gtop_hub_now (self) < asked_at + FLUSH_NS)
    read_lines (self, WAIT_MS);
}

void gtop_hub_end (GtopHub *self, GError *error) {
  g_ptr_array_set_size (self->lines, 0);
  send_tick (self, GTOP_TICK_LAST | (self->has_news ? 0 : GTOP_TICK_EXTRA));
  gtop_feed_end (self->feed, error);
}
