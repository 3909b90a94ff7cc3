/* A run cut into a few stretches of about equal length, to tell how much its figures vary. */
#pragma once

#include "model/figures.h"

#define GTOP_MAX_STRETCHES 16

typedef struct GtopStretches GtopStretches;

GtopStretches *gtop_stretches_new (void);
void gtop_stretches_free (GtopStretches *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopStretches, gtop_stretches_free)

/* Copies @tick. Whenever there are too many stretches, neighbours merge. */
void gtop_stretches_add (GtopStretches *self, const GtopTick *tick);
/* Call after @model has taken the same tick: lets go of what it has forgotten. */
void gtop_stretches_trim (GtopStretches *self, const GtopModel *model);
/* @model has had the same run. Returns: (transfer full) (nullable): NULL past the last stretch. */
GtopFigures *gtop_stretches_figures (const GtopStretches *self, guint index, const GtopModel *model);
