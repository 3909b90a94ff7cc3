#include "source/traced.h"

#include "record/request.h"

#include <pwd.h>
#include <string.h>

#define CORE_LIBRARY "libgstreamer-1.0.so"
#define HOOK_NAME "pad-push-pre" /* the library holds it only if it has hooks */

gboolean gtop_is_traced (int pid) {
  g_autoptr (GArray) tids = gtop_process_threads (pid);
  GtopStat thread;
  for (guint i = 1; i < tids->len; i++)
    if (gtop_process_stat (pid, g_array_index (tids, int, i), &thread) &&
        g_str_equal (thread.name, GTOP_COLLECTOR_THREAD))
      return TRUE;
  return FALSE;
}

static void traced_free (gpointer data) {
  GtopTraced *self = data;
  g_free (self->user);
  g_free (self->command);
  g_free (self);
}

static char *user_of (int pid) {
  uid_t uid = (uid_t) gtop_process_status (pid, "Uid:", 0);
  const struct passwd *account = getpwuid (uid);
  return account ? g_utf8_make_valid (account->pw_name, -1) : g_strdup_printf ("%u", (guint) uid);
}

GPtrArray *gtop_list_traced (void) {
  GPtrArray *list = g_ptr_array_new_with_free_func (traced_free);
  g_autoptr (GArray) pids = gtop_proc_list_ids ("/proc");
  for (guint i = 0; i < pids->len; i++) {
    int pid = g_array_index (pids, int, i);
    GtopStat stat;
    if (!gtop_process_is_ours (pid) || !gtop_is_traced (pid) || !gtop_process_stat (pid, 0, &stat))
      continue;
    char *command = gtop_process_command_line (pid);
    GtopTraced *traced = g_new (GtopTraced, 1);
    *traced = (GtopTraced){ pid, gtop_minus (gtop_clock_ns (CLOCK_BOOTTIME), stat.started_ns), user_of (pid),
                            command ? command : g_strdup ("?") };
    g_ptr_array_add (list, traced);
  }
  return list;
}

gboolean gtop_tracers_include_top (const char *tracers) {
  g_auto (GStrv) each = g_strsplit (tracers ? tracers : "", ";", -1);
  for (char **tracer = each; *tracer; tracer++)
    if (g_str_equal (*tracer, "top") || g_str_has_prefix (*tracer, "top("))
      return TRUE;
  return FALSE;
}

gboolean gtop_asks_for_tracer (int pid) {
  g_autofree char *tracers = gtop_process_getenv (pid, "GST_TRACERS");
  return gtop_tracers_include_top (tracers);
}

gboolean gtop_uses_gstreamer (int pid) {
  g_autofree char *path = gtop_process_library (pid, CORE_LIBRARY);
  return path != NULL;
}

/* Such a GStreamer never reads GST_TRACERS, so the plugin cannot be the one to say so. */
gboolean gtop_lacks_hooks (int pid) {
  g_autofree char *path = gtop_process_library (pid, CORE_LIBRARY), *bytes = NULL;
  gsize size;
  return path && g_file_test (path, G_FILE_TEST_IS_REGULAR) &&
         g_file_get_contents (path, &bytes, &size, NULL) &&
         !memmem (bytes, size, HOOK_NAME, strlen (HOOK_NAME));
}

static int traced_descendant (int pid) {
  g_autoptr (GArray) pids = gtop_process_descendants (pid, NULL);
  for (guint i = 0; i < pids->len; i++)
    if (gtop_is_traced (g_array_index (pids, int, i)))
      return g_array_index (pids, int, i);
  return 0;
}

/* The child of a fork has the plugin in its memory, and none of its threads. */
static gboolean has_plugin (int pid) {
  g_autofree char *path = gtop_process_library (pid, "libgsttop.so");
  return path != NULL;
}

static char *explain (int pid, const char *plugin_dir) {
  if (gtop_is_traced (pid))
    return g_strdup (
        "has the tracer, but cannot be reached: it was started with listen=false, or its sandbox "
        "is in the way.");
  if (gtop_lacks_hooks (pid))
    return g_strdup ("cannot be traced: its GStreamer " GTOP_NO_HOOKS_TEXT ".");
  if (has_plugin (pid))
    return g_strdup ("has the tracer, which is not running: the process was forked after a pipeline had been "
                     "built, or has called gst_deinit.");
  int child = traced_descendant (pid);
  if (child)
    return g_strdup_printf ("has no tracer, but its child has: use gst-top -p %d.", child);
  if (gtop_asks_for_tracer (pid) && gtop_uses_gstreamer (pid))
    return g_strdup_printf (
        "has GST_TRACERS=top, but the plugin is not loaded: it has yet to call gst_init, or "
        "GStreamer does not find the plugin. That needs %s in GST_PLUGIN_PATH, and "
        "GST_REGISTRY_UPDATE unset.",
        plugin_dir);
  if (gtop_asks_for_tracer (pid))
    return g_strdup ("has GST_TRACERS=top, but has not loaded GStreamer yet.");
  return g_strdup_printf (
      "has not loaded the tracer plugin. For every element's figures, run it as gst-top -- "
      "COMMAND, or start it with GST_TRACERS=top GST_PLUGIN_PATH=%s",
      plugin_dir);
}

char *gtop_explain_untraced (int pid, const char *plugin_dir) {
  GtopStat stat = { .name = "?" };
  gtop_process_stat (pid, 0, &stat);
  g_autofree char *reason = explain (pid, plugin_dir);
  return g_strdup_printf ("Process %d (%s) %s", pid, stat.name, reason);
}
