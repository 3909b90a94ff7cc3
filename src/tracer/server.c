#include "tracer/server.h"

#include "probe/door.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define REQUEST_PATIENCE_NS (5 * GTOP_SECOND)
#define ADMISSION_MS 500
#define MAX_CALLS_AT_ONCE 64 /* so that a flood of them cannot hold up the ticks */

/* Has connected, and has yet to say what it wants. */
typedef struct {
  GtopDescriptor line;
  guint64 since;
} Caller;

struct GtopServer {
  GtopDoor door;
  gboolean hooks_work;
  Caller callers[GTOP_MAX_VIEWERS]; /* a ring: the oldest makes room */
  guint next_caller;
};

GtopServer *gtop_server_new (gboolean hooks_work) {
  GtopServer *self = g_new0 (GtopServer, 1);
  self->hooks_work = hooks_work;
  gtop_door_open (&self->door, GTOP_DOOR_TRACER);
  return self;
}

void gtop_server_disown (GtopServer *self) {
  gtop_door_close (&self->door);
  for (guint i = 0; i < G_N_ELEMENTS (self->callers); i++)
    gtop_descriptor_close (&self->callers[i].line);
}

void gtop_server_free (GtopServer *self) {
  gtop_server_disown (self);
  g_free (self);
}

/* Returns whether ticks are to follow. */
static gboolean answer (int fd, GtopAnswer what) {
  char byte = (char) what;
  return send (fd, &byte, 1, MSG_DONTWAIT | MSG_NOSIGNAL) == 1 && what == GTOP_ANSWER_WELCOME;
}

static GtopAnswer judge (const char *line, gboolean hooks_work, GtopRequest *request) {
  return !gtop_request_parse (request, line) ? GTOP_ANSWER_WRONG_VERSION
         : hooks_work                        ? GTOP_ANSWER_WELCOME
                                             : GTOP_ANSWER_NO_HOOKS;
}

static guint count_visitors (const GPtrArray *subscribers) {
  guint count = 0;
  GTOP_EACH (GtopSubscriber, subscriber, subscribers)
    count += subscriber->kind == GTOP_SUBSCRIBER_VISITOR;
  return count;
}

static void hear (const GtopServer *self, Caller *caller, GPtrArray *subscribers, guint64 now) {
  char line[GTOP_MAX_REQUEST_BYTES + 1] = "";
  int fd = gtop_descriptor_fd (&caller->line);
  ssize_t got = recv (fd, line, GTOP_MAX_REQUEST_BYTES, MSG_DONTWAIT); /* so short a write arrives whole */
  if (got < 0 && errno == EAGAIN && now < caller->since + REQUEST_PATIENCE_NS)
    return;
  line[strcspn (line, "\n")] = '\0';
  GtopRequest request;
  GtopAnswer verdict = count_visitors (subscribers) < GTOP_MAX_VIEWERS
                           ? judge (line, self->hooks_work, &request)
                           : GTOP_ANSWER_FULL;
  if (answer (fd, verdict)) {
    g_ptr_array_add (subscribers, gtop_subscriber_new (GTOP_SUBSCRIBER_VISITOR, fd, NULL, &request));
    caller->line = (GtopDescriptor){ 0 };
  }
  gtop_descriptor_close (&caller->line);
}

void gtop_server_admit (GtopServer *self, GPtrArray *subscribers, guint64 now) {
  if (gtop_door_is_broken (&self->door)) {
    gtop_door_close (&self->door);
    gtop_door_open (&self->door, GTOP_DOOR_TRACER);
  }
  for (guint i = 0; i < G_N_ELEMENTS (self->callers); i++)
    if (self->callers[i].line.number > 0)
      hear (self, &self->callers[i], subscribers, now);
  GtopPeer peer;
  for (int calls = 0, fd; calls < MAX_CALLS_AT_ONCE && (fd = gtop_door_accept (&self->door, &peer)) >= 0;
       calls++) {
    if (!peer.is_trusted) {
      answer (fd, GTOP_ANSWER_WRONG_USER);
      close (fd);
      continue;
    }
    Caller *caller = &self->callers[self->next_caller++ % G_N_ELEMENTS (self->callers)];
    gtop_descriptor_close (&caller->line);
    *caller = (Caller){ gtop_descriptor_take (fd), now };
    hear (self, caller, subscribers, now);
  }
}

GtopSubscriber *gtop_call_launcher (gboolean hooks_work) {
  const char *variable = g_getenv (GTOP_VIEWER_VARIABLE);
  char *line = NULL;
  int pid = variable ? (int) g_ascii_strtoll (variable, &line, 10) : 0;
  GtopPeer peer;
  int fd = pid > 0 && *line == ' ' ? gtop_door_knock (GTOP_DOOR_VIEWER, pid, pid, &peer) : -1;
  if (fd < 0)
    return NULL;
  /* Root admits another user only as its own descendant, which it can tell only while that is running. */
  if (peer.is_trusted && peer.uid != geteuid ())
    poll (&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, ADMISSION_MS);
  GtopRequest request;
  if (answer (fd, peer.is_trusted ? judge (line + 1, hooks_work, &request) : GTOP_ANSWER_WRONG_USER))
    return gtop_subscriber_new (GTOP_SUBSCRIBER_LAUNCHER, fd, NULL, &request);
  close (fd);
  return NULL;
}
