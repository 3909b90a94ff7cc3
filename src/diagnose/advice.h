/* Concrete changes, ranked by the rate that they would give. */
#pragma once

#include "diagnose/evidence.h"

void gtop_advise (GtopVerdict *verdict, const GtopLimit *limit);
