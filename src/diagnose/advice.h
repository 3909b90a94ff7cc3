/* Concrete changes, ranked by the rate that they would give. */
#pragma once

#include "diagnose/evidence.h"

#define GTOP_TO_STAY_LIVE                                                                                    \
  "to stay live: it drops the frames that cannot be handled in time, and the rate stays as it is"
#define GTOP_TO_TAKE_FASTER                                                                                  \
  "Shorten what the application does with each buffer from %s, or spread that over more threads"

void gtop_advise (GtopVerdict *verdict, const GtopLimit *limit);
/* A live source cannot wait, so what the limit cannot take piles up as lag. But dropping part of a compressed
 * stream damages the rest. @pad may be NULL. */
gboolean gtop_should_drop_at (const GtopLoads *loads, const GtopPad *pad);
