/* Why a pipeline leaves its GPU or accelerator idle. */
#pragma once

#include "diagnose/load.h"

/* Adds to @verdict, which is of the same @loads, advice for each cause, or a note where there is nothing to
 * change. Adds nothing where the device is busy, or the graph shows no sign of using one. */
void gtop_explain_idle_device (GtopVerdict *verdict, const GtopLoads *loads);
