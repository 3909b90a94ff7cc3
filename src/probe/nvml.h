/* A process's use of NVIDIA GPUs, from NVML, which is loaded at run time. Belongs to one thread. */
#pragma once

#include "probe/reading.h"

typedef struct GtopNvml GtopNvml;

/* Loading is slow and takes memory, so call it only for a process that has NVIDIA's devices open. @minors has
 * bit N set for /dev/nvidiaN. Returns: (transfer full) (nullable): NULL where NVML is absent or does not
 * start.
 */
GtopNvml *gtop_nvml_new (const char *library, int pid, guint64 minors);
void gtop_nvml_free (GtopNvml *self);
/* Appends a GtopReading for each device that the process uses. */
void gtop_nvml_read (GtopNvml *self, guint64 now_ns, GArray *readings);
