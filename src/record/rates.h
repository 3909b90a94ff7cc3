/* The frame rates of cameras and films. Where a trace does not show a clock, one of these suggests it. */
#pragma once

static const double gtop_usual_rates[] = {
  10, 15, 20, 24 / 1.001, 24, 25, 30 / 1.001, 30, 50, 60 / 1.001, 60
};
