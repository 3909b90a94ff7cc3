/* The little of NVML's binary interface that is used, so that no NVIDIA header is needed to build. */
#pragma once

#include <glib.h>

enum {
  GTOP_NVML_SUCCESS = 0,
  GTOP_NVML_NOT_SUPPORTED = 3,
  GTOP_NVML_NOT_FOUND = 6,
  GTOP_NVML_INSUFFICIENT_SIZE = 7,
};

typedef struct {
  guint gpu, memory; /* percent */
} GtopNvmlRates;

/* Of the _v2 and _v3 calls. _v2 is preferred: one release of the header made the other's larger. */
typedef struct {
  guint pid;
  guint64 memory_bytes; /* all ones where it is not known */
  guint gpu_instance, compute_instance;
} GtopNvmlProcess;

typedef struct {
  guint pid;
  guint64 time_us;
  guint sm, memory, encoder, decoder; /* percent */
} GtopNvmlSample;
