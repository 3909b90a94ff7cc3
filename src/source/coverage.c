#include "source/coverage.h"

#include <string.h>

/* Puts one stretch in the place of those from @first up to @after. */
static void replace (GtopCoverage *self, guint first, guint after, guint64 start, guint64 end) {
  memmove (&self->stretches[first + 1], &self->stretches[after],
           (self->n_stretches - after) * sizeof *self->stretches);
  self->n_stretches = self->n_stretches + 1 + first - after;
  self->stretches[first].start = start;
  self->stretches[first].end = end;
}

guint64 gtop_coverage_add (GtopCoverage *self, guint64 end, guint64 length) {
  guint64 start = gtop_minus (end, length), known = 0;
  if (start == end)
    return 0;
  guint first = 0;
  while (first < self->n_stretches && self->stretches[first].end < start)
    first++;
  guint after = first;
  for (; after < self->n_stretches && self->stretches[after].start <= end; after++) {
    known += self->stretches[after].end - self->stretches[after].start;
    start = MIN (start, self->stretches[after].start);
    end = MAX (end, self->stretches[after].end);
  }
  replace (self, first, after, start, end);
  if (self->n_stretches > GTOP_COVERAGE_STRETCHES)
    replace (self, 0, 2, self->stretches[0].start, self->stretches[1].end);
  return end - start - known;
}
