/* A copy of a model, which stands still while the original takes more ticks. */
#pragma once

#include "model/model.h"

/* Returns: (transfer full) */
GtopModel *gtop_model_snapshot (const GtopModel *model);
