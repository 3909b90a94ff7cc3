/* Rates that suggest a clock, where the input does not show one. */
#pragma once

#include "record/base.h"

#include <math.h>

/* Of cameras and films. */
static const double gtop_usual_rates[] = {
  10, 15, 20, 24 / 1.001, 24, 25, 30 / 1.001, 30, 50, 60 / 1.001, 60
};

/* Of displays, the commonest first. */
static const double gtop_refresh_rates[] = { 60, 50, 75, 120, 144 };

static inline gboolean gtop_is_in_step (double shown_rate, double target) {
  return fabs (shown_rate - target) <= 0.015 * target;
}
