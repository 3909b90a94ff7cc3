/* The judge for inputs that time elements one by one and do not account for threads. Each element is taken as
 * a stage, so what it finds is an estimate, and says so. */
#pragma once

#include "diagnose/verdict.h"

gboolean gtop_model_is_threadless (const GtopModel *model);
/* As gtop_diagnose_figures. There is one verdict, since such an input does not say what is connected. */
GPtrArray *gtop_estimate (const GtopFigures *figures, const GPtrArray *previous);
