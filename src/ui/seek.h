/* The ways to move through the past of a run. */
#pragma once

typedef enum {
  GTOP_SEEK_TICK,
  GTOP_SEEK_STRIDE,
  GTOP_SEEK_VERDICT,
} GtopSeek;
