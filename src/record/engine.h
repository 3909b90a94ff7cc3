/* The parts of a GPU or an accelerator whose load is told apart. */
#pragma once

/* An engine entity's lane. Stored in recordings: append only. */
typedef enum {
  GTOP_ENGINE_RENDER,
  GTOP_ENGINE_COMPUTE,
  GTOP_ENGINE_DECODE,
  GTOP_ENGINE_ENCODE,
  GTOP_ENGINE_VIDEO, /* decodes and encodes, as Intel's does */
  GTOP_ENGINE_COPY,
  GTOP_ENGINE_OTHER,
  GTOP_ENGINE_WHOLE, /* the device's busiest engine, whichever process uses it */
  GTOP_N_ENGINES
} GtopEngine;

static inline const char *gtop_engine_name (GtopEngine engine) {
  static const char *const names[GTOP_N_ENGINES] = { "render", "compute", "decode", "encode",
                                                     "video",  "copy",    "other",  "device" };
  return names[engine];
}
