/* A hook sees only that a thread was off the CPU inside an element. Where the reason depends on what other
 * threads were doing, it is settled here. */
#pragma once

#include "model/figures.h"

/* Renames those waits, then totals each element's and stage's times. */
void gtop_attribute_waits (GtopFigures *figures);
