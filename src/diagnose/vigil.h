/* Keeps watch over a run for its first stall, which may be long over by the end. */
#pragma once

#include "model/model.h"

/* All zeroes to begin with. */
typedef struct {
  char *stall;        /* nullable: when it was, and what the verdict said */
  gboolean can_tell;  /* the input is one in which a stall would show */
  guint64 excused_at; /* the last tick with a long silence that was judged to be no stall */
} GtopVigil;

/* Call after each tick that @model takes. */
void gtop_vigil_watch (GtopVigil *self, const GtopModel *model);
/* Whether the last tick has a silence that deserves judging. It is cheap, and needs only the entities and the
 * samples that have GTOP_IDLE. */
gboolean gtop_vigil_suspects (const GtopModel *model);
void gtop_vigil_clear (GtopVigil *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GtopVigil, gtop_vigil_clear)
