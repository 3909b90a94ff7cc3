/* The GPUs and accelerators of a set of figures. */
#pragma once

#include "model/figures.h"
#include "record/engine.h"

/* NAN means "not measured". */
typedef struct {
  const GtopEntity *entity;           /* its type is the source of the figures, and its detail an address */
  double engine_pct[GTOP_N_ENGINES];  /* the process's load, but for GTOP_ENGINE_WHOLE */
  guint32 engine_ids[GTOP_N_ENGINES]; /* for the history; 0 for an engine that was never measured */
  double load_pct;                    /* the process's busiest engine or, lacking any, the whole device */
  double memory_bytes;                /* the process's, when last read */
} GtopDevice;

/* Processes that share a device are added up. Returns: (transfer full): of GtopDevice, oldest first. */
GPtrArray *gtop_figures_devices (const GtopFigures *figures);
/* The load of the busiest device, in percent; NAN where none is measured. */
double gtop_figures_device_load (const GtopFigures *figures);
/* Returns: (transfer full): "render 45%  decode 12%  memory 210 MB", with what was measured. */
char *gtop_device_describe (const GtopDevice *self);
/* Returns: (transfer full): "GPU i915 at 0000:00:02.0". */
char *gtop_device_title (const GtopDevice *self);
/* Returns: (transfer full) (nullable): "i915 render" for an engine, and "i915 memory" for a device. */
char *gtop_device_part_name (const GtopFigures *figures, const GtopDevicePart *part);
