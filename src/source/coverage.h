/* Which stretches of time have been counted, so that those of several processes count once. */
#pragma once

#include "record/base.h"

#define GTOP_COVERAGE_STRETCHES 64

/* All zeroes is an empty one. Past the limit, the oldest gap is taken as counted. */
typedef struct {
  struct {
    guint64 start, end;
  } stretches[GTOP_COVERAGE_STRETCHES + 1]; /* apart, and in order */
  guint n_stretches;
} GtopCoverage;

/* Counts the @length before @end. Returns how much of it had not been counted before. */
guint64 gtop_coverage_add (GtopCoverage *self, guint64 end, guint64 length);
