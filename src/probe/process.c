#include "probe/process.h"

#include <string.h>
#include <unistd.h>

/* Columns of /proc/PID/stat, numbered as in proc(5). */
enum {
  STATE = 3,
  PARENT,
  GROUP,
  SESSION,
  USER_TIME = 14,
  SYSTEM_TIME,
  STARTED = 22,
  RSS = 24,
  IGNORED = 33,
};

/* Returns: (transfer full) (nullable) */
static char *read_file (int pid, const char *name, gsize *size) {
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);
  char *text = NULL;
  return g_file_get_contents (path, &text, size, NULL) ? text : NULL;
}

gboolean gtop_stat_parse (GtopStat *self, const char *text) {
  const char *open = strchr (text, '('), *close = strrchr (text, ')'); /* the name may hold anything */
  if (!open || !close || close < open || close[1] != ' ' || !close[2])
    return FALSE;
  guint64 columns[IGNORED + 1], tick_ns = GTOP_SECOND / (guint64) sysconf (_SC_CLK_TCK);
  char *at = (char *) close + 3;
  for (guint i = STATE + 1; i < G_N_ELEMENTS (columns); i++) {
    if (*at != ' ')
      return FALSE;
    columns[i] = g_ascii_strtoull (at, &at, 10);
  }
  *self = (GtopStat){ .state = close[2],
                      .parent = (int) columns[PARENT],
                      .group = (int) columns[GROUP],
                      .session = (int) columns[SESSION],
                      .cpu_ns = (columns[USER_TIME] + columns[SYSTEM_TIME]) * tick_ns,
                      .started_ns = columns[STARTED] * tick_ns,
                      .rss_bytes = columns[RSS] * (guint64) sysconf (_SC_PAGESIZE),
                      .ignored_signals = (guint32) columns[IGNORED] };
  g_strlcpy (self->name, open + 1, MIN (sizeof self->name, (gsize) (close - open)));
  return TRUE;
}

gboolean gtop_process_stat (int pid, int tid, GtopStat *out) {
  char path[64], text[1024];
  g_snprintf (path, sizeof path, tid ? "/proc/%d/task/%d/stat" : "/proc/%d/stat", pid, tid);
  if (!gtop_proc_read (path, text, sizeof text) || !gtop_stat_parse (out, text))
    return FALSE;
  /* A process whose first thread has left is a zombie too, while the others run. */
  return !strchr ("ZX", out->state) || (!tid && gtop_process_status (pid, "Threads:", 0) > 1);
}

gint64 gtop_process_status (int pid, const char *key, gint64 fallback) {
  g_autofree char *text = read_file (pid, "status", NULL), *start = g_strconcat ("\n", key, NULL);
  char *line = text ? strstr (text, start) : NULL;
  if (!line)
    return fallback;
  line[strcspn (line + 1, "\n") + 1] = '\0';
  const char *last = strrchr (line, '\t');
  return last ? g_ascii_strtoll (last, NULL, 10) : fallback;
}

gboolean gtop_process_is_ours (int pid) {
  return geteuid () == 0 || gtop_process_status (pid, "Uid:", -1) == (gint64) geteuid ();
}

static gint64 clock_offset_ns (int pid) {
  g_autofree char *text = read_file (pid, "timens_offsets", NULL);
  char *at = text ? strchr (text, ' ') : NULL; /* the first line is "monotonic SECONDS NS" */
  gint64 seconds = at ? g_ascii_strtoll (at, &at, 10) : 0;
  return at ? seconds * (gint64) GTOP_SECOND + g_ascii_strtoll (at, NULL, 10) : 0;
}

gint64 gtop_process_clock_lead_ns (int pid) {
  return clock_offset_ns (pid) - clock_offset_ns (getpid ());
}

char *gtop_process_getenv (int pid, const char *name) {
  gsize size = 0;
  g_autofree char *all = read_file (pid, "environ", &size), *start = g_strconcat (name, "=", NULL);
  for (gsize at = 0; all && at < size; at += strlen (all + at) + 1)
    if (g_str_has_prefix (all + at, start))
      return g_strdup (all + at + strlen (start));
  return NULL;
}

char *gtop_process_command_line (int pid) {
  gsize size = 0;
  g_autofree char *words = read_file (pid, "cmdline", &size);
  for (gsize at = 0; words && at < size; at++)
    if (!words[at])
      words[at] = ' ';
  return words ? g_utf8_make_valid (g_strchomp (words), -1) : NULL;
}

char *gtop_process_library (int pid, const char *name) {
  g_autofree char *maps = read_file (pid, "maps", NULL), *start = g_strconcat ("/", name, NULL);
  const char *line = maps ? strstr (maps, start) : NULL;
  if (!line)
    return NULL;
  while (line > maps && line[-1] != '\n')
    line--;
  const char *path = line + strcspn (line, "/");
  return g_strdup_printf ("/proc/%d/root%.*s", pid, (int) strcspn (path, "\n"), path);
}

GArray *gtop_process_threads (int pid) {
  g_autofree char *folder = g_strdup_printf ("/proc/%d/task", pid);
  return gtop_proc_list_ids (folder);
}

gboolean gtop_ids_contain (const GArray *ids, int id) {
  for (guint i = 0; ids && i < ids->len; i++)
    if (g_array_index (ids, int, i) == id)
      return TRUE;
  return FALSE;
}

GArray *gtop_process_descendants (int pid, const GArray *spared) {
  g_autoptr (GArray) all = gtop_proc_list_ids ("/proc");
  g_autofree int *parents = g_new0 (int, all->len + 1);
  GtopStat stat;
  for (guint i = 0; i < all->len; i++) {
    int id = g_array_index (all, int, i);
    if (id != pid && !gtop_ids_contain (spared, id) && gtop_process_stat (id, 0, &stat))
      parents[i] = stat.parent;
  }
  GArray *found = g_array_new (FALSE, FALSE, sizeof (int));
  g_array_append_val (found, pid);
  for (guint next = 0; next < found->len; next++)
    for (guint i = 0; i < all->len; i++)
      if (parents[i] == g_array_index (found, int, next))
        g_array_append_val (found, g_array_index (all, int, i));
  return g_array_remove_index (found, 0);
}
