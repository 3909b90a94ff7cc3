/* A process's use of GPUs and accelerators, from the fdinfo of its DRM descriptors. The format is the
 * kernel's Documentation/gpu/drm-usage-stats.rst. */
#pragma once

#include "probe/reading.h"

typedef struct GtopDrm GtopDrm;

GtopDrm *gtop_drm_new (void);
void gtop_drm_free (GtopDrm *self);
/* Appends a GtopReading for each device behind @paths, which are fdinfo files. Loads are over the @elapsed_ns
 * since the last call, so a device has none at first. */
void gtop_drm_read (GtopDrm *self, const GPtrArray *paths, guint64 elapsed_ns, GArray *readings);
