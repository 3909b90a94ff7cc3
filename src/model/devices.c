#include "model/devices.h"

#include "model/format.h"

typedef struct {
  GtopDevice device;
  double busy[GTOP_N_ENGINES], span[GTOP_N_ENGINES];
  double former_memory; /* of a process that has ended: it stands only where none still runs */
} Sum;

static Sum *sum_for (GPtrArray *sums, const GtopEntity *entity) {
  GTOP_EACH (Sum, sum, sums)
    if (g_str_equal (sum->device.entity->name, entity->name) &&
        g_strcmp0 (sum->device.entity->detail, entity->detail) == 0)
      return sum;
  Sum *sum = g_new (Sum, 1);
  *sum = (Sum){ .device = { .entity = entity, .memory_bytes = NAN }, .former_memory = NAN };
  g_ptr_array_add (sums, sum);
  return sum;
}

/* Returns: (nullable): the device that @part is, or is an engine of. */
static const GtopEntity *device_of (const GtopFigures *figures, const GtopEntity *part) {
  if (part->kind == GTOP_KIND_DEVICE)
    return part;
  const GtopEntry *parent = gtop_model_find (figures->model, part->parent);
  return parent && parent->entity->kind == GTOP_KIND_DEVICE && part->lane < GTOP_N_ENGINES ? parent->entity
                                                                                           : NULL;
}

static void add_part (GPtrArray *sums, const GtopFigures *figures, const GtopDevicePart *part) {
  const GtopEntity *entity = part->entry->entity;
  if (entity->kind == GTOP_KIND_DEVICE) {
    Sum *own = sum_for (sums, entity);
    double memory = gtop_counters_get (&part->counters, GTOP_RSS_BYTES);
    if (part->entry->gone_at)
      own->former_memory = fmax (own->former_memory, memory);
    else if (!isnan (memory))
      own->device.memory_bytes = fmax (own->device.memory_bytes, 0) + memory;
    return;
  }
  if (!device_of (figures, entity))
    return;
  Sum *sum = sum_for (sums, device_of (figures, entity));
  sum->busy[entity->lane] += gtop_value (&part->counters, GTOP_CPU);
  sum->span[entity->lane] += gtop_value (&part->counters, GTOP_SPAN);
  if (!sum->device.engine_ids[entity->lane])
    sum->device.engine_ids[entity->lane] = entity->id;
}

/* The loads of processes that ran side by side add up, but each of them saw the same whole device. */
static void finish (Sum *sum, double wall_ns) {
  GtopDevice *device = &sum->device;
  device->load_pct = NAN;
  if (isnan (device->memory_bytes))
    device->memory_bytes = sum->former_memory;
  for (GtopEngine engine = 0; engine < GTOP_N_ENGINES; engine++) {
    gboolean is_whole = engine == GTOP_ENGINE_WHOLE;
    double span = is_whole ? sum->span[engine] : fmin (sum->span[engine], wall_ns);
    device->engine_pct[engine] = span > 0 ? fmin (100 * sum->busy[engine] / span, 100) : NAN;
    if (!is_whole || isnan (device->load_pct))
      device->load_pct = fmax (device->load_pct, device->engine_pct[engine]);
  }
}

GPtrArray *gtop_figures_devices (const GtopFigures *figures) {
  GPtrArray *sums = g_ptr_array_new_with_free_func (g_free);
  GTOP_EACH (GtopDevicePart, part, figures->device_parts)
    add_part (sums, figures, part);
  GTOP_EACH (Sum, sum, sums)
    finish (sum, gtop_counters_get (&figures->process_counters, GTOP_SPAN));
  return sums;
}

double gtop_figures_device_load (const GtopFigures *figures) {
  g_autoptr (GPtrArray) devices = gtop_figures_devices (figures);
  double load = NAN;
  GTOP_EACH (GtopDevice, device, devices)
    load = fmax (load, device->load_pct);
  return load;
}

char *gtop_device_describe (const GtopDevice *self) {
  GString *text = g_string_new (NULL);
  for (GtopEngine engine = 0; engine < GTOP_N_ENGINES; engine++)
    if (!isnan (self->engine_pct[engine]))
      g_string_append_printf (text, "%s%s %s  ", engine == GTOP_ENGINE_WHOLE ? "whole " : "",
                              gtop_engine_name (engine), gtop_format_percent (self->engine_pct[engine]).text);
  g_string_append_printf (text, "%smemory %s", text->len ? "" : "load -  ",
                          gtop_format_bytes (self->memory_bytes).text);
  return g_string_free (text, FALSE);
}

char *gtop_device_title (const GtopDevice *self) {
  const char *address = self->entity->detail ? self->entity->detail : "";
  return g_strconcat ("GPU ", self->entity->name, *address ? " at " : "", address, NULL);
}

char *gtop_device_part_name (const GtopFigures *figures, const GtopDevicePart *part) {
  const GtopEntity *entity = part->entry->entity;
  const GtopEntity *device = device_of (figures, entity);
  if (!device)
    return NULL;
  return g_strconcat (device->name, " ",
                      device == entity                    ? "memory"
                      : entity->lane == GTOP_ENGINE_WHOLE ? "in all processes"
                                                          : gtop_engine_name (entity->lane),
                      NULL);
}
