#include "source/attach.h"

#include "source/hub.h"
#include "source/outside.h"
#include "source/traced.h"

/* A process this young may be about to load the tracer: a shell's child has yet to exec, and gst_init may
 * have a registry to build. */
#define EXEC_NS (300 * GTOP_MS)
#define INIT_NS (10 * GTOP_SECOND)

typedef struct {
  GtopSource source;
  int pid;
  guint64 started_ns, interval_ns;
  char *plugin_dir;
  GtopHub *hub;
  GThread *worker;
  int is_stopping; /* atomic */
} Attach;

static gboolean is_alive (const Attach *self) {
  GtopStat stat;
  return gtop_process_stat (self->pid, 0, &stat) && stat.started_ns == self->started_ns;
}

static gboolean goes_on (Attach *self) {
  return !g_atomic_int_get (&self->is_stopping) && is_alive (self);
}

static gboolean is_starting (const Attach *self) {
  guint64 age = gtop_minus (gtop_clock_ns (CLOCK_BOOTTIME), self->started_ns);
  return age < EXEC_NS || (age < INIT_NS && gtop_asks_for_tracer (self->pid) && !gtop_is_traced (self->pid));
}

static char *explain (const Attach *self) {
  return self->hub->refusal ? g_strdup (self->hub->refusal_text)
                            : gtop_explain_untraced (self->pid, self->plugin_dir);
}

/* These return TRUE once the tracer has been reached. */
static gboolean await_tracer (Attach *self) {
  for (gboolean is_last_try = FALSE; !is_last_try;) {
    is_last_try = !goes_on (self) || !is_starting (self);
    if (gtop_hub_call (self->hub, self->pid))
      return TRUE;
    if (!is_last_try && gtop_hub_wait (self->hub)) {
      g_autofree char *reason = explain (self);
      gtop_merger_set_missing (self->hub->merger, reason);
      gtop_hub_send (self->hub);
    }
  }
  return FALSE;
}

static gboolean watch_from_outside (Attach *self) {
  GtopHub *hub = self->hub;
  GtopOutside *outside = gtop_outside_new (self->pid);
  GtopMember *member = gtop_merger_join (hub->merger, self->pid);
  g_autofree char *reason = explain (self),
                  *text = g_strconcat ("Only CPU per thread is shown. ", reason, NULL);
  gtop_merger_set_missing (hub->merger, text);
  gtop_hub_add_tick (hub, member, gtop_outside_tick (outside, gtop_hub_now (hub)));
  gboolean is_reached = FALSE;
  while (!is_reached && goes_on (self))
    if (gtop_hub_wait (hub) && is_alive (self)) {
      gtop_hub_add_tick (hub, member, gtop_outside_tick (outside, gtop_hub_now (hub)));
      gtop_hub_send (hub);
      is_reached = !hub->refusal && gtop_hub_call (self->hub, self->pid);
    }
  if (!is_reached && is_alive (self))
    gtop_hub_add_tick (hub, member, gtop_outside_tick (outside, gtop_hub_now (hub)));
  gtop_merger_leave (hub->merger, member);
  gtop_outside_free (outside);
  return is_reached;
}

/* What the tracer sent before it ended is read to the end; a child of its may hold the connection open. */
static void listen_to_tracer (Attach *self) {
  while (self->hub->lines->len > 0 && goes_on (self))
    if (gtop_hub_wait (self->hub))
      gtop_hub_send (self->hub);
  gtop_hub_flush (self->hub);
}

static gpointer watch (gpointer data) {
  Attach *self = data;
  GtopHub *hub = self->hub;
  if (await_tracer (self) || watch_from_outside (self))
    listen_to_tracer (self);
  if (hub->refusal == GTOP_ANSWER_NO_HOOKS)
    watch_from_outside (self);
  gboolean was_refused = hub->refusal && hub->refusal != GTOP_ANSWER_NO_HOOKS;
  gtop_hub_end (hub,
                was_refused ? g_error_new_literal (GTOP_ERROR, GTOP_ERROR_INPUT, hub->refusal_text) : NULL);
  return NULL;
}

static gboolean start (GtopSource *source, GtopFeed *feed, GError **error) {
  Attach *self = (Attach *) source;
  self->hub = gtop_hub_new (feed, self->interval_ns);
  self->worker = g_thread_new ("gst-top-read", watch, self);
  return TRUE;
}

static void stop (GtopSource *source, GtopStop how) {
  g_atomic_int_set (&((Attach *) source)->is_stopping, TRUE);
}

static void sample (GtopSource *source, gboolean is_wanted) {
  g_atomic_int_set (&((Attach *) source)->hub->wants_samples, is_wanted);
}

static void attach_free (GtopSource *source) {
  Attach *self = (Attach *) source;
  g_clear_pointer (&self->worker, g_thread_join);
  g_clear_pointer (&self->hub, gtop_hub_free);
  g_free (self->plugin_dir);
  g_free (self);
}

GtopSource *gtop_attach_new (int pid, guint64 interval_ns, const char *plugin_dir, GError **error) {
  pid = (int) gtop_process_status (pid, "Tgid:", pid); /* top -H shows threads' ids */
  GtopStat stat;
  if (!gtop_process_stat (pid, 0, &stat)) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "there is no process %d", pid);
    return NULL;
  }
  if (!gtop_process_is_ours (pid) && gtop_is_traced (pid)) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "process %d " GTOP_WRONG_USER_TEXT, pid);
    return NULL;
  }
  Attach *self = g_new (Attach, 1);
  *self = (Attach){ .source = { .start = start, .stop = stop, .free = attach_free, .sample = sample },
                    .pid = pid,
                    .started_ns = stat.started_ns,
                    .interval_ns = interval_ns,
                    .plugin_dir = g_strdup (plugin_dir) };
  return &self->source;
}
