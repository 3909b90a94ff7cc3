/* What one of the ways to ask a GPU says about it just now. */
#pragma once

#include "record/base.h"
#include "record/engine.h"

#include <math.h>

#define GTOP_MAX_DEVICES 64

/* NAN means "not measured". */
typedef struct {
  const char *source; /* "drm", "nvml" or "sysfs" */
  char name[96];
  char address[40];            /* tells devices of one name apart; may be empty */
  double load[GTOP_N_ENGINES]; /* from 0 to 1, since the last reading */
  double memory_bytes;         /* the process's */
} GtopReading;

static inline GtopReading gtop_reading (const char *source, const char *name, const char *address) {
  GtopReading self = { .source = source, .memory_bytes = NAN };
  g_strlcpy (self.name, name, sizeof self.name);
  g_strlcpy (self.address, address, sizeof self.address);
  for (GtopEngine engine = 0; engine < GTOP_N_ENGINES; engine++)
    self.load[engine] = NAN;
  return self;
}
