#include "probe/machine.h"

#include "probe/proc.h"

#include <string.h>
#include <unistd.h>

#define PI_THROTTLES_FROM 80000 /* thousandths of a degree Celsius */

struct GtopThermal {
  GPtrArray *cooling_states; /* paths; above zero while the clock is capped */
  char *throttle_count;      /* path; x86 counts events instead */
  char *pi_temperature;      /* path; Raspberry Pi firmware throttles behind the kernel's back */
  gint64 last_count;
};

/* Returns -1 where the file is absent. */
static gint64 read_number (const char *path) {
  char text[32];
  return gtop_proc_read (path, text, sizeof text) ? g_ascii_strtoll (text, NULL, 10) : -1;
}

static char *read_whole (const char *root, const char *path) {
  g_autofree char *full = g_strconcat (root, path, NULL);
  char *text = NULL;
  return g_file_get_contents (full, &text, NULL, NULL) ? text : g_strdup ("");
}

static guint quota_millicores (const char *group) {
  g_autofree char *max = g_strconcat (group, "/cpu.max", NULL);
  char text[64], *rest;
  gint64 quota, period;
  if (gtop_proc_read (max, text, sizeof text)) { /* cgroup v2: "QUOTA PERIOD" or "max PERIOD" */
    quota = g_ascii_strtoll (text, &rest, 10);
    period = g_ascii_strtoll (rest, NULL, 10);
  } else {
    g_autofree char *quota_path = g_strconcat (group, "/cpu.cfs_quota_us", NULL);
    g_autofree char *period_path = g_strconcat (group, "/cpu.cfs_period_us", NULL);
    quota = read_number (quota_path);
    period = read_number (period_path);
  }
  return quota > 0 && period > 0 ? (guint) (quota * 1000 / period) : G_MAXUINT;
}

guint gtop_machine_millicores (const char *root, const cpu_set_t *allowed) {
  guint millicores = (guint) CPU_COUNT (allowed) * 1000;
  g_autofree char *membership = read_whole (root, "/proc/self/cgroup");
  g_auto (GStrv) lines = g_strsplit (membership, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_auto (GStrv) parts = g_strsplit (*line, ":", 3); /* id, controllers, path */
    if (g_strv_length (parts) < 3)
      continue;
    g_auto (GStrv) controllers = g_strsplit (parts[1], ",", -1);
    if (*parts[1] && !g_strv_contains ((const char *const *) controllers, "cpu"))
      continue;
    /* A quota anywhere above the process binds it too. */
    for (char *end = parts[2] + strlen (parts[2]); end; end = strrchr (parts[2], '/')) {
      *end = '\0';
      g_autofree char *group = g_strconcat (root, "/sys/fs/cgroup", *parts[1] ? "/cpu" : "", parts[2], NULL);
      guint quota = quota_millicores (group);
      millicores = MIN (millicores, quota);
    }
  }
  return millicores;
}

gboolean gtop_machine_idle_ns (const char *root, const cpu_set_t *allowed, guint64 *out) {
  g_autofree char *text = read_whole (root, "/proc/stat");
  guint64 ticks = 0;
  gboolean found = FALSE;
  for (char *at = text; (at = strstr (at, "\ncpu"));) {
    guint64 cpu = g_ascii_strtoull (at + strlen ("\ncpu"), &at, 10),
            columns[5]; /* user nice system idle iowait */
    for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
      columns[i] = g_ascii_strtoull (at, &at, 10);
    if (cpu < CPU_SETSIZE && CPU_ISSET (cpu, allowed)) {
      ticks += columns[1] + columns[3] + columns[4];
      found = TRUE;
    }
  }
  *out = ticks * (GTOP_SECOND / (guint64) sysconf (_SC_CLK_TCK));
  return found;
}

static char *path_if_present (const char *root, const char *path) {
  g_autofree char *full = g_strconcat (root, path, NULL);
  return g_file_test (full, G_FILE_TEST_EXISTS) ? g_steal_pointer (&full) : NULL;
}

GtopThermal *gtop_thermal_new (const char *root) {
  g_autoptr (GtopThermal) self = g_new0 (GtopThermal, 1);
  self->cooling_states = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *folder = g_strconcat (root, "/sys/class/thermal", NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name (dir));) {
    g_autofree char *type_path = g_build_filename (folder, name, "type", NULL);
    char type[64];
    /* Fans are cooling devices too, and slow nothing down. */
    if (g_str_has_prefix (name, "cooling_device") && gtop_proc_read (type_path, type, sizeof type) &&
        (strstr (type, "cpufreq") || g_str_has_prefix (type, "Processor")))
      g_ptr_array_add (self->cooling_states, g_build_filename (folder, name, "cur_state", NULL));
  }
  self->throttle_count =
      path_if_present (root, "/sys/devices/system/cpu/cpu0/thermal_throttle/package_throttle_count");
  /* Not the firmware's get_throttled: reading that makes the kernel log a warning and taint itself. */
  g_autofree char *board = read_whole (root, "/sys/firmware/devicetree/base/model");
  if (g_str_has_prefix (board, "Raspberry Pi"))
    self->pi_temperature = path_if_present (root, "/sys/class/thermal/thermal_zone0/temp");
  if (self->throttle_count)
    self->last_count = read_number (self->throttle_count);
  return self->cooling_states->len || self->throttle_count || self->pi_temperature ? g_steal_pointer (&self)
                                                                                   : NULL;
}

void gtop_thermal_free (GtopThermal *self) {
  g_ptr_array_unref (self->cooling_states);
  g_free (self->throttle_count);
  g_free (self->pi_temperature);
  g_free (self);
}

gboolean gtop_thermal_is_throttled (GtopThermal *self) {
  gboolean throttled = FALSE;
  GTOP_EACH (const char, path, self->cooling_states)
    throttled |= read_number (path) > 0;
  if (self->throttle_count) {
    gint64 count = read_number (self->throttle_count);
    throttled |= count > self->last_count;
    self->last_count = count;
  }
  if (self->pi_temperature)
    throttled |= read_number (self->pi_temperature) >= PI_THROTTLES_FROM;
  return throttled;
}
