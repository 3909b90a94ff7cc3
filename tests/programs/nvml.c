/* A stand-in for libnvidia-ml.so.1, with two GPUs. The calling process uses the second, beside 100 others.
 * $NVML_MODE makes it "broken", like a "jetson", like a "container", "idle" or "busy". */
#include "probe/nvml_api.h"

#include <unistd.h>

#define OTHERS 100

static guint minors[] = { 0, 1 };

static gboolean is_mode (const char *mode) {
  return g_strcmp0 (g_getenv ("NVML_MODE"), mode) == 0;
}

static guint own_pid (void) {
  return is_mode ("container") ? G_MAXINT : (guint) getpid ();
}

int nvmlInit_v2 (void) {
  return is_mode ("broken") ? 9 : GTOP_NVML_SUCCESS;
}

int nvmlDeviceGetCount_v2 (guint *count) {
  *count = G_N_ELEMENTS (minors);
  return GTOP_NVML_SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2 (guint index, guint **device) {
  *device = &minors[index];
  return GTOP_NVML_SUCCESS;
}

int nvmlDeviceGetName (const guint *device, char *name, guint size) {
  g_snprintf (name, size, "Stand-in %u", *device);
  return GTOP_NVML_SUCCESS;
}

int nvmlDeviceGetUtilizationRates (const guint *device, GtopNvmlRates *rates) {
  *rates = (GtopNvmlRates){ *device == 0 ? 5 : is_mode ("busy") ? 97 : 55, 10 };
  return is_mode ("jetson") ? GTOP_NVML_NOT_SUPPORTED : GTOP_NVML_SUCCESS;
}

/* Only the older of the two names, as in drivers before 510. */
int nvmlDeviceGetComputeRunningProcesses_v2 (const guint *device, guint *count, GtopNvmlProcess *processes) {
  guint room = *count;
  *count = OTHERS + *device;
  if (is_mode ("jetson"))
    return GTOP_NVML_NOT_SUPPORTED;
  if (room < *count)
    return GTOP_NVML_INSUFFICIENT_SIZE;
  for (guint i = 0; i < *count; i++)
    processes[i] = (GtopNvmlProcess){ .pid = i < OTHERS ? G_MAXUINT - i : own_pid (),
                                      .memory_bytes = i < OTHERS ? 1 : 512 << 20 };
  return GTOP_NVML_SUCCESS;
}

int nvmlDeviceGetProcessUtilization (const guint *device, GtopNvmlSample *samples, guint *count,
                                     guint64 since_us) {
  if (is_mode ("idle"))
    return GTOP_NVML_NOT_FOUND;
  samples[0] = (GtopNvmlSample){ own_pid (), since_us, 99, 0, 99, 99 }; /* stale */
  samples[1] = (GtopNvmlSample){ G_MAXUINT, since_us + 1, 15, 0, 1, 1 };
  samples[2] = (GtopNvmlSample){ own_pid (), since_us + 1, 30, 0, 0, 12 };
  samples[3] = (GtopNvmlSample){ own_pid (), since_us + 2, 50, 0, 0, 12 };
  *count = 4;
  return GTOP_NVML_SUCCESS;
}
