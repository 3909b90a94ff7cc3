#include "source/command.h"

#include "probe/door.h"
#include "source/family.h"
#include "source/hub.h"
#include "source/traced.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOOK_INTERVAL_NS (250 * GTOP_MS)
/* How long what a command leaves running gets to load the tracer; longer if it has loaded GStreamer, which
 * may have a registry to build. */
#define LINGER_NS (2 * GTOP_SECOND)
#define INIT_NS (30 * GTOP_SECOND)
#define TERMINATE_NS GTOP_SECOND
#define SIGNAL_STATUS 128 /* plus its number, as in a shell */
#define RUNNING (-1)

typedef struct {
  GtopSource source;
  char **words, *plugin_dir;
  guint64 interval_ns;
  gboolean lacks_hooks; /* gst-top's own GStreamer, and so most likely the command's */
  GtopDoor door;
  GtopFamily family;
  GtopHub *hub;
  GThread *worker;
  int wanted_stop; /* atomic: a GtopStop, or RUNNING */

  /* The worker's. Times are the hub's. */
  int stop;
  guint64 look_at, quiet_since;
  int untraced_pid;      /* it had loaded GStreamer and not the tracer, at the last look */
  char *untraced_reason; /* once that has held for two looks */
} Command;

static char **append_to (char **environment, const char *name, const char *separator, const char *item) {
  const char *before = g_environ_getenv (environment, name);
  g_autofree char *after = before && *before ? g_strconcat (before, separator, item, NULL) : g_strdup (item);
  return g_environ_setenv (environment, name, after, TRUE);
}

/* To what @environment, which it takes, already asks for. */
static char **add_tracer (char **environment, const char *plugin_dir) {
  if (!gtop_tracers_include_top (g_environ_getenv (environment, "GST_TRACERS")))
    environment = append_to (environment, "GST_TRACERS", ";", "top");
  /* Where the first is set, GStreamer does not read the second. */
  gboolean is_versioned = g_environ_getenv (environment, "GST_PLUGIN_PATH_1_0") != NULL;
  return append_to (environment, is_versioned ? "GST_PLUGIN_PATH_1_0" : "GST_PLUGIN_PATH", ":", plugin_dir);
}

/* A command that root runs may have become another user. */
static gboolean is_welcome (const Command *self, const GtopPeer *peer) {
  g_autoptr (GArray) pids = peer->is_trusted ? NULL : gtop_family_list (&self->family);
  return peer->is_trusted || gtop_ids_contain (pids, peer->pid);
}

static void admit_tracers (Command *self) {
  GtopPeer peer;
  for (int fd; (fd = gtop_door_accept (&self->door, &peer)) >= 0;) {
    if (!is_welcome (self, &peer)) {
      close (fd);
      return; /* so that a flood of them cannot hold up the ticks */
    }
    send (fd, &(char){ GTOP_ADMITTED }, 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    gtop_hub_add (self->hub, fd, peer.pid);
    if (self->stop != RUNNING)
      gtop_family_interrupt_latecomer (&self->family, peer.pid);
  }
}

/* Returns 0 if there is none. */
static int find_untraced (const GArray *pids) {
  GtopStat stat;
  for (guint i = 0; i < pids->len; i++) {
    int pid = g_array_index (pids, int, i);
    if (gtop_process_stat (pid, 0, &stat) && !g_str_has_prefix (stat.name, "gst-plugin-scan") &&
        gtop_uses_gstreamer (pid))
      return pid;
  }
  return 0;
}

static char *explain_untraced (const Command *self, int pid) {
  if (!gtop_asks_for_tracer (pid) && !gtop_lacks_hooks (pid))
    return g_strdup_printf (
        "Process %d has not loaded the tracer plugin: something on the way to it, such as a "
        "script or sudo, has replaced GST_TRACERS. Add \"top\" to it there.",
        pid);
  return gtop_explain_untraced (pid, self->plugin_dir);
}

/* A sandbox, or an environment that was cleared, may keep a tracer from calling; then it is called. */
static void look_for_untraced (Command *self) {
  if (self->hub->lines->len > 0)
    self->untraced_pid = 0;
  if (self->hub->lines->len > 0 || gtop_hub_now (self->hub) < self->look_at)
    return;
  self->look_at = gtop_hub_now (self->hub) + LOOK_INTERVAL_NS;
  g_autoptr (GArray) pids = gtop_family_list (&self->family);
  int pid = find_untraced (pids);
  admit_tracers (self); /* so that none is both calling and called */
  if (pid && self->hub->lines->len == 0 && pid == self->untraced_pid && !self->hub->refusal &&
      !gtop_hub_call (self->hub, pid)) {
    g_free (self->untraced_reason);
    self->untraced_reason = explain_untraced (self, pid);
  }
  self->untraced_pid = pid;
}

/* What is known to keep the tracer from working. Returns: (nullable) */
static const char *obstacle (const Command *self) {
  if (self->hub->refusal)
    return self->hub->refusal_text;
  if (self->hub->was_heard)
    return NULL;
  return self->untraced_reason || !self->lacks_hooks ? self->untraced_reason
                                                     : "This system's GStreamer " GTOP_NO_HOOKS_TEXT ".";
}

/* Returns: (transfer full) (nullable): NULL where a tracer is at work, and the verdict can speak for
 * itself. */
static char *explain (const Command *self, gboolean has_ended) {
  if (gtop_merger_has_elements (self->hub->merger))
    return NULL;
  if (obstacle (self))
    return g_strdup (obstacle (self));
  if (self->hub->was_heard || self->hub->lines->len > 0)
    return has_ended ? g_strdup_printf ("%s loaded the tracer, but no pipeline ran.", self->words[0]) : NULL;
  return g_strdup_printf (
      has_ended ? "%s ended with the tracer plugin not loaded: either it never started GStreamer, or it "
                  "replaces GST_TRACERS or GST_PLUGIN_PATH."
                : "Waiting for %s to start GStreamer: there is no pipeline yet.",
      self->words[0]);
}

static gboolean is_over (Command *self) {
  guint64 now = gtop_hub_now (self->hub);
  gtop_family_reap (&self->family);
  if (!self->family.has_exited || self->hub->lines->len > 0) {
    self->quiet_since = now;
    return FALSE;
  }
  g_autoptr (GArray) left = gtop_family_list (&self->family);
  guint64 patience = left->len == 0 ? 0 : self->stop == RUNNING && find_untraced (left) ? INIT_NS : LINGER_NS;
  admit_tracers (self); /* one may have called, and ended, since the last look */
  return self->hub->lines->len == 0 && now >= self->quiet_since + patience;
}

static void end_by_force (Command *self) {
  gtop_family_kill (&self->family, SIGTERM);
  for (guint64 deadline = gtop_hub_now (self->hub) + TERMINATE_NS;
       !is_over (self) && gtop_hub_now (self->hub) < deadline;)
    if (gtop_hub_wait (self->hub))
      gtop_hub_send (self->hub);
  gtop_family_kill (&self->family, SIGKILL);
}

/* Many programs die of the signal at once, so what they have measured is fetched first. */
static void carry_out (Command *self, GtopStop how) {
  admit_tracers (self);
  gtop_hub_flush (self->hub);
  self->stop = (int) how;
  if (how == GTOP_STOP_ABANDON)
    end_by_force (self);
  else
    gtop_family_interrupt (&self->family);
}

/* However a program takes being stopped, that is no failure of its own; a crash still is. */
static int exit_status_of (const Command *self, gboolean ended_by_itself) {
  int status = self->family.wait_status;
  if (!WIFSIGNALED (status))
    return ended_by_itself ? WEXITSTATUS (status) : 0;
  gboolean is_ours = WTERMSIG (status) == SIGINT || WTERMSIG (status) == SIGTERM ||
                     WTERMSIG (status) == SIGKILL || WTERMSIG (status) == SIGHUP ||
                     WTERMSIG (status) == SIGPIPE;
  return ended_by_itself || !is_ours ? SIGNAL_STATUS + WTERMSIG (status) : 0;
}

static char *describe_failure (const Command *self) {
  int status = self->family.wait_status;
  return WIFSIGNALED (status)
             ? g_strdup_printf ("%s was ended by signal %d (%s)", self->words[0], WTERMSIG (status),
                                g_strsignal (WTERMSIG (status)))
             : g_strdup_printf ("%s exited with status %d", self->words[0], WEXITSTATUS (status));
}

/* With no figures to show, a failure is an error, which also closes the dashboard on what the command
 * printed. */
static void end (Command *self, gboolean ended_by_itself) {
  self->source.exit_status = exit_status_of (self, ended_by_itself);
  g_autofree char *reason = explain (self, TRUE);
  g_autofree char *failure = self->source.exit_status ? describe_failure (self) : NULL;
  const char *problem = !reason ? NULL : failure ? failure : obstacle (self);
  if (failure && !problem)
    g_message ("%s", failure);
  if (reason && (!problem || (failure && obstacle (self))))
    g_message ("%s", reason);
  if (!reason && obstacle (self)) /* for one process of several */
    g_message ("%s", obstacle (self));
  gtop_merger_set_missing (self->hub->merger, reason);
  gtop_hub_end (self->hub, problem ? g_error_new_literal (GTOP_ERROR, GTOP_ERROR_INPUT, problem) : NULL);
}

static gpointer watch (gpointer data) {
  Command *self = data;
  gboolean ended_by_itself = FALSE;
  while (self->stop != GTOP_STOP_ABANDON) {
    gboolean had_exited = self->family.has_exited, is_done = is_over (self);
    if (self->family.has_exited && !had_exited)
      ended_by_itself = self->stop == RUNNING && !gtop_family_saw_interrupt ();
    if (is_done)
      break;
    admit_tracers (self);
    look_for_untraced (self);
    if (gtop_hub_wait (self->hub)) {
      g_autofree char *reason = explain (self, FALSE);
      gtop_merger_set_missing (self->hub->merger, reason);
      gtop_hub_send (self->hub);
    }
    int wanted = g_atomic_int_get (&self->wanted_stop);
    if (wanted != self->stop)
      carry_out (self, wanted);
  }
  end (self, ended_by_itself);
  return NULL;
}

static gboolean start (GtopSource *source, GtopFeed *feed, GError **error) {
  Command *self = (Command *) source;
  if (!gtop_door_open (&self->door, GTOP_DOOR_VIEWER)) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot make a Unix socket for the tracer to call");
    return FALSE;
  }
  self->hub = gtop_hub_new (feed, self->interval_ns);
  g_autofree char *request = gtop_request_format (&self->hub->request);
  g_autofree char *address = g_strdup_printf ("%d %s", (int) getpid (), request);
  g_auto (GStrv) environment =
      add_tracer (g_environ_setenv (g_get_environ (), GTOP_VIEWER_VARIABLE, address, TRUE), self->plugin_dir);
  if (!gtop_family_start (&self->family, self->words, environment, source->has_dashboard, error))
    return FALSE;
  self->worker = g_thread_new ("gst-top-read", watch, self);
  return TRUE;
}

static void stop (GtopSource *source, GtopStop how) {
  g_atomic_int_set (&((Command *) source)->wanted_stop, (int) how);
}

static void sample (GtopSource *source, gboolean is_wanted) {
  g_atomic_int_set (&((Command *) source)->hub->wants_samples, is_wanted);
}

static void command_free (GtopSource *source) {
  Command *self = (Command *) source;
  g_clear_pointer (&self->worker, g_thread_join);
  g_clear_pointer (&self->hub, gtop_hub_free);
  gtop_door_close (&self->door);
  gtop_family_clear (&self->family);
  g_free (self->untraced_reason);
  g_free (self->plugin_dir);
  g_free (self);
}

GtopSource *gtop_command_new (char **words, guint64 interval_ns, const char *plugin_dir,
                              gboolean keeps_stdout) {
  Command *self = g_new (Command, 1);
  *self = (Command){ .source = { .start = start,
                                 .stop = stop,
                                 .free = command_free,
                                 .sample = sample,
                                 .writes_stdout = keeps_stdout },
                     .words = words,
                     .plugin_dir = g_strdup (plugin_dir),
                     .interval_ns = interval_ns,
                     .lacks_hooks = gtop_lacks_hooks (getpid ()),
                     .wanted_stop = RUNNING,
                     .stop = RUNNING };
  return &self->source;
}
