#include "probe/gpu.h"

#include "probe/drm.h"
#include "probe/nvml.h"
#include "probe/proc.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SCAN_NS_PER_DESCRIPTOR (10 * GTOP_MS) /* between scans; each takes a few µs to look at */
/* Where Jetson's releases keep the GPU's load, in thousandths. */
#define JETSON_LOAD "/sys/devices/{,platform/,platform/bus@0/}{gpu.0,*.gpu,*.ga10b,*.gv11b,*.gp10b}/load"

typedef struct {
  GtopEntity *entity, *engines[GTOP_N_ENGINES]; /* an engine is NULL until it has been measured */
} Device;

struct GtopGpus {
  int pid;
  char *root, *process; /* the process's folder in /proc */
  guint32 (*next_id) (gpointer data);
  gpointer data;
  guint64 scan_at, harvested_at;
  GPtrArray *devices;
  GPtrArray *drm_paths;
  GtopDrm *drm;
  GtopNvml *nvml; /* nullable */
  gboolean has_tried_nvml;
  char *jetson_path; /* nullable */
  guint64 jetson_permille, jetson_samples;
};

static void device_free (gpointer data) {
  Device *device = data;
  gtop_entity_unref (device->entity);
  for (GtopEngine engine = 0; engine < GTOP_N_ENGINES; engine++)
    g_clear_pointer (&device->engines[engine], gtop_entity_unref);
  g_free (device);
}

static const char *setting (const char *name, const char *fallback) {
  const char *value = secure_getenv (name);
  return value ? value : fallback;
}

GtopGpus *gtop_gpus_new (int pid, guint32 (*next_id) (gpointer data), gpointer data) {
  const char *root = setting ("GST_TOP_GPU_ROOT", "");
  GtopGpus *self = g_new (GtopGpus, 1);
  *self = (GtopGpus){ .pid = pid ? pid : getpid (),
                      .root = g_strdup (root),
                      .process = pid ? g_strdup_printf ("%s/proc/%d", root, pid)
                                     : g_strconcat (root, "/proc/self", NULL),
                      .next_id = next_id,
                      .data = data,
                      .devices = g_ptr_array_new_with_free_func (device_free),
                      .drm_paths = g_ptr_array_new_with_free_func (g_free),
                      .drm = gtop_drm_new () };
  return self;
}

void gtop_gpus_free (GtopGpus *self) {
  g_ptr_array_unref (self->devices);
  g_ptr_array_unref (self->drm_paths);
  gtop_drm_free (self->drm);
  g_clear_pointer (&self->nvml, gtop_nvml_free);
  g_free (self->jetson_path);
  g_free (self->process);
  g_free (self->root);
  g_free (self);
}

static char *find_jetson_load (const char *root) {
  g_autofree char *pattern = g_strconcat (root, JETSON_LOAD, NULL);
  glob_t found = { 0 };
  char *path = glob (pattern, GLOB_BRACE, NULL, &found) == 0 ? g_strdup (found.gl_pathv[0]) : NULL;
  globfree (&found);
  return path;
}

/* Returns how many descriptors the process has. */
static guint scan_descriptors (GtopGpus *self) {
  g_autofree char *folder = g_strconcat (self->process, "/fd", NULL);
  g_autoptr (GArray) fds = gtop_proc_list_ids (folder);
  guint64 nvidia_minors = 0;
  gboolean uses_tegra = FALSE;
  g_ptr_array_set_size (self->drm_paths, 0);
  for (guint i = 0; i < fds->len; i++) {
    int fd = g_array_index (fds, int, i);
    g_autofree char *link = g_strdup_printf ("%s/%d", folder, fd), *target = g_file_read_link (link, NULL);
    guint64 minor;
    if (!target)
      continue;
    if (g_str_has_prefix (target, "/dev/dri/") || g_str_has_prefix (target, "/dev/accel/"))
      g_ptr_array_add (self->drm_paths, g_strdup_printf ("%s/fdinfo/%d", self->process, fd));
    if (g_str_has_prefix (target, "/dev/nvidia") &&
        g_ascii_string_to_unsigned (target + strlen ("/dev/nvidia"), 10, 0, GTOP_MAX_DEVICES - 1, &minor,
                                    NULL))
      nvidia_minors |= G_GUINT64_CONSTANT (1) << minor;
    uses_tegra |= g_str_has_prefix (target, "/dev/nvhost") || g_str_has_prefix (target, "/dev/nvgpu") ||
                  g_str_equal (target, "/dev/nvmap");
  }
  if (nvidia_minors && !self->has_tried_nvml) {
    self->has_tried_nvml = TRUE;
    self->nvml = gtop_nvml_new (setting ("GST_TOP_NVML", "libnvidia-ml.so.1"), self->pid, nvidia_minors);
  }
  if (uses_tegra && !self->jetson_path)
    self->jetson_path = find_jetson_load (self->root);
  return fds->len;
}

gboolean gtop_gpus_sample (GtopGpus *self) {
  char text[16];
  guint64 permille;
  if (self->jetson_path && gtop_proc_read (self->jetson_path, text, sizeof text) &&
      g_ascii_string_to_unsigned (g_strstrip (text), 10, 0, 1000, &permille, NULL)) {
    self->jetson_permille += permille;
    self->jetson_samples++;
  }
  return self->jetson_path != NULL;
}

static void read_nvidia (GtopGpus *self, guint64 now_ns, GArray *readings) {
  guint first = readings->len;
  if (self->nvml)
    gtop_nvml_read (self->nvml, now_ns, readings);
  if (self->jetson_samples == 0)
    gtop_gpus_sample (self);
  if (self->jetson_samples == 0)
    return;
  if (readings->len == first) {
    GtopReading reading = gtop_reading ("sysfs", "Jetson", "");
    g_array_append_val (readings, reading);
  }
  double *whole = &g_array_index (readings, GtopReading, first).load[GTOP_ENGINE_WHOLE];
  if (isnan (*whole))
    *whole = (double) self->jetson_permille / (double) self->jetson_samples / 1000;
  self->jetson_permille = self->jetson_samples = 0;
}

/* Returns: (nullable): NULL past the limit. */
static Device *device_of (GtopGpus *self, GtopReading *reading) {
  g_autoptr (GtopEntity) entity = gtop_entity_new (&(GtopEntity){ .kind = GTOP_KIND_DEVICE,
                                                                  .name = reading->name,
                                                                  .type = (char *) reading->source,
                                                                  .detail = reading->address });
  GTOP_EACH (Device, device, self->devices)
    if (g_str_equal (device->entity->name, entity->name) &&
        g_str_equal (device->entity->detail, entity->detail))
      return device;
  if (self->devices->len >= GTOP_MAX_DEVICES)
    return NULL;
  Device *device = g_new0 (Device, 1);
  entity->id = self->next_id (self->data);
  device->entity = g_steal_pointer (&entity);
  g_ptr_array_add (self->devices, device);
  return device;
}

static void put_reading (GtopGpus *self, GtopReading *reading, guint64 elapsed_ns, GtopTick *tick) {
  Device *device = device_of (self, reading);
  if (!device)
    return;
  if (reading->memory_bytes < (double) G_MAXINT64)
    gtop_counters_put (gtop_tick_counters (tick, device->entity->id), GTOP_RSS_BYTES,
                       (guint64) reading->memory_bytes);
  for (GtopEngine engine = 0; engine < GTOP_N_ENGINES; engine++) {
    if (isnan (reading->load[engine]) || elapsed_ns == 0)
      continue;
    if (!device->engines[engine])
      device->engines[engine] = gtop_entity_new (&(GtopEntity){ .id = self->next_id (self->data),
                                                                .kind = GTOP_KIND_ENGINE,
                                                                .parent = device->entity->id,
                                                                .lane = engine,
                                                                .name = (char *) gtop_engine_name (engine) });
    GtopCounters *counters = gtop_tick_counters (tick, device->engines[engine]->id);
    gtop_counters_put (counters, GTOP_SPAN, elapsed_ns);
    gtop_counters_put (counters, GTOP_CPU, (guint64) (reading->load[engine] * (double) elapsed_ns));
  }
}

void gtop_gpus_harvest (GtopGpus *self, guint64 now_ns, GtopTick *tick, GPtrArray *described) {
  guint64 elapsed_ns = self->harvested_at ? gtop_minus (now_ns, self->harvested_at) : 0;
  self->harvested_at = now_ns;
  if (now_ns >= self->scan_at && !(tick->flags & GTOP_TICK_LAST))
    self->scan_at = now_ns + scan_descriptors (self) * SCAN_NS_PER_DESCRIPTOR;
  g_autoptr (GArray) readings = g_array_new (FALSE, FALSE, sizeof (GtopReading));
  gtop_drm_read (self->drm, self->drm_paths, elapsed_ns, readings);
  read_nvidia (self, now_ns, readings);
  for (guint i = 0; i < readings->len; i++)
    put_reading (self, &g_array_index (readings, GtopReading, i), elapsed_ns, tick);
  GTOP_EACH (Device, device, self->devices) {
    g_ptr_array_add (described, gtop_entity_ref (device->entity));
    for (GtopEngine engine = 0; engine < GTOP_N_ENGINES; engine++)
      if (device->engines[engine])
        g_ptr_array_add (described, gtop_entity_ref (device->engines[engine]));
  }
}
