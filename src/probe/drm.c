#include "probe/drm.h"

#include "probe/proc.h"

#include <string.h>

#define MAX_FDINFO_BYTES 8192

/* The highest value of each counter, by "DEVICE CLIENT" and then by key. */
struct GtopDrm {
  GHashTable *clients;
};

/* One device in one call. */
typedef struct {
  GtopReading reading;
  GHashTable *loads; /* the driver's name of an engine, to a double: the sum over the clients */
} Device;

static GHashTable *table_new (GDestroyNotify free_value) {
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_value);
}

static gpointer slot_of (GHashTable *table, const char *key, gsize size) {
  gpointer slot = g_hash_table_lookup (table, key);
  if (!slot)
    g_hash_table_insert (table, g_strdup (key), slot = g_malloc0 (size));
  return slot;
}

GtopDrm *gtop_drm_new (void) {
  GtopDrm *self = g_new (GtopDrm, 1);
  self->clients = table_new ((GDestroyNotify) g_hash_table_unref);
  return self;
}

void gtop_drm_free (GtopDrm *self) {
  g_hash_table_unref (self->clients);
  g_free (self);
}

/* The names are those of i915, xe, amdgpu, msm, panfrost, panthor, v3d and amdxdna. */
static GtopEngine classify (const char *name) {
  static const struct {
    GtopEngine engine;
    const char *names[9];
  } classes[] = {
    { GTOP_ENGINE_RENDER, { "render", "rcs", "gfx", "gpu", "fragment", "vertex-tiler", "panthor", "bin" } },
    { GTOP_ENGINE_COMPUTE, { "compute", "ccs", "csd", "npu-amdxdna" } },
    { GTOP_ENGINE_DECODE, { "dec", "jpeg" } },
    { GTOP_ENGINE_ENCODE, { "enc", "enc_1" } },
    { GTOP_ENGINE_VIDEO, { "video", "vcs" } },
    { GTOP_ENGINE_COPY, { "copy", "bcs", "dma", "tfu" } },
  };
  for (guint i = 0; i < G_N_ELEMENTS (classes); i++)
    if (g_strv_contains (classes[i].names, name))
      return classes[i].engine;
  return GTOP_ENGINE_OTHER;
}

/* Returns: (transfer full): the "drm-KEY: VALUE" lines, by KEY; the strings are cut out of @text. */
static GHashTable *parse (char *text) {
  GHashTable *fields = g_hash_table_new (g_str_hash, g_str_equal);
  for (char *rest, *line = strtok_r (text, "\n", &rest); line; line = strtok_r (NULL, "\n", &rest)) {
    char *colon = strchr (line, ':');
    if (!colon || !g_str_has_prefix (line, "drm-"))
      continue;
    *colon = '\0';
    g_hash_table_insert (fields, line + strlen ("drm-"), g_strstrip (colon + 1));
  }
  return fields;
}

static const char *after (const char *text, const char *prefix) {
  return g_str_has_prefix (text, prefix) ? text + strlen (prefix) : NULL;
}

static const char *field (GHashTable *fields, const char *prefix, const char *name) {
  g_autofree char *key = g_strconcat (prefix, name, NULL);
  const char *value = g_hash_table_lookup (fields, key);
  return value && g_ascii_isdigit (*value) ? value : NULL;
}

/* A counter may step back for a while. One that is new began at zero: amdgpu lists only engines once used. */
static double growth (GHashTable *highest, const char *prefix, const char *name, const char *value) {
  g_autofree char *key = g_strconcat (prefix, name, NULL);
  return (double) gtop_advance (slot_of (highest, key, sizeof (guint64)), g_ascii_strtoull (value, NULL, 10));
}

/* Returns NAN where engine @name has no usable counter. */
static double engine_load (GHashTable *fields, GHashTable *highest, const char *name, guint64 elapsed_ns) {
  const char *time = field (fields, "engine-", name), *cycles = field (fields, "cycles-", name),
             *total = field (fields, "total-cycles-", name),
             *capacity = field (fields, "engine-capacity-", name);
  if (!time && !(cycles && total))
    return NAN;
  double busy = growth (highest, "busy-", name, time ? time : cycles);
  double span = time ? (double) elapsed_ns : growth (highest, "total-", name, total);
  double engines = capacity ? gtop_larger (g_ascii_strtod (capacity, NULL), 1) : 1;
  return span > 0 ? busy / span / engines : NAN;
}

static void add_loads (Device *device, GHashTable *fields, GHashTable *highest, guint64 elapsed_ns,
                       gboolean is_new) {
  GHashTableIter iter;
  const char *key;
  for (g_hash_table_iter_init (&iter, fields); g_hash_table_iter_next (&iter, (gpointer *) &key, NULL);) {
    const char *timed = after (key, "engine-"), *name = timed ? timed : after (key, "cycles-");
    if (!name || g_str_has_prefix (name, "capacity-") || (!timed && field (fields, "engine-", name)))
      continue;
    double load = engine_load (fields, highest, name, elapsed_ns);
    if (!is_new && !isnan (load))
      *(double *) slot_of (device->loads, name, sizeof (double)) += load;
  }
}

/* The sum over the regions, by the first of the kernel's three ways of saying it that the driver uses. */
static double memory_of (GHashTable *fields) {
  static const char *const prefixes[] = { "resident-", "memory-", "total-" };
  double sum = NAN;
  for (guint i = 0; i < G_N_ELEMENTS (prefixes) && isnan (sum); i++) {
    GHashTableIter iter;
    char *key, *value, *unit;
    for (g_hash_table_iter_init (&iter, fields);
         g_hash_table_iter_next (&iter, (gpointer *) &key, (gpointer *) &value);) {
      if (!g_str_has_prefix (key, prefixes[i]) || strstr (key, "-cycles-") || !g_ascii_isdigit (*value))
        continue;
      double amount = (double) g_ascii_strtoull (value, &unit, 10);
      sum = gtop_larger (sum, 0) + amount * (strstr (unit, "KiB")   ? 1 << 10
                                             : strstr (unit, "MiB") ? 1 << 20
                                                                    : 1);
    }
  }
  return sum;
}

static void device_free (gpointer device) {
  g_hash_table_unref (((Device *) device)->loads);
  g_free (device);
}

static Device *device_of (GPtrArray *devices, const char *driver, const char *address) {
  GtopReading reading = gtop_reading ("drm", driver, address ? address : "");
  GTOP_EACH (Device, device, devices)
    if (g_str_equal (device->reading.name, reading.name) &&
        g_str_equal (device->reading.address, reading.address))
      return device;
  Device *device = g_new (Device, 1);
  *device = (Device){ reading, table_new (g_free) };
  g_ptr_array_add (devices, device);
  return device;
}

/* Moves the client behind @path from @former to the table of those that are still there. */
static void read_client (GtopDrm *self, GHashTable *former, const char *path, guint64 elapsed_ns,
                         GPtrArray *devices) {
  char text[MAX_FDINFO_BYTES];
  if (!gtop_proc_read (path, text, sizeof text))
    return;
  g_autoptr (GHashTable) fields = parse (text);
  const char *driver = g_hash_table_lookup (fields, "driver"), *id = field (fields, "client-id", "");
  if (!driver || !id)
    return;
  Device *device = device_of (devices, driver, g_hash_table_lookup (fields, "pdev"));
  g_autofree char *key = g_strjoin (" ", driver, device->reading.address, id, NULL);
  if (g_hash_table_contains (self->clients, key))
    return; /* descriptors can share a client */
  GHashTable *known = g_hash_table_lookup (former, key);
  GHashTable *highest = known ? g_hash_table_ref (known) : table_new (g_free);
  g_hash_table_insert (self->clients, g_steal_pointer (&key), highest);
  add_loads (device, fields, highest, elapsed_ns, !known);
  double memory = memory_of (fields);
  if (!isnan (memory))
    device->reading.memory_bytes = gtop_larger (device->reading.memory_bytes, 0) + memory;
}

/* Engines of one class work side by side, so the busiest stands for it. */
static void keep_busiest (gpointer name, gpointer load, gpointer reading) {
  double *slot = &((GtopReading *) reading)->load[classify (name)];
  *slot = gtop_larger (*slot, MIN (*(double *) load, 1));
}

void gtop_drm_read (GtopDrm *self, const GPtrArray *paths, guint64 elapsed_ns, GArray *readings) {
  g_autoptr (GHashTable) former = self->clients;
  g_autoptr (GPtrArray) devices = g_ptr_array_new_with_free_func (device_free);
  self->clients = table_new ((GDestroyNotify) g_hash_table_unref);
  GTOP_EACH (const char, path, paths)
    read_client (self, former, path, elapsed_ns, devices);
  GTOP_EACH (Device, device, devices) {
    g_hash_table_foreach (device->loads, keep_busiest, &device->reading);
    g_array_append_val (readings, device->reading);
  }
}
