/* Turns the sites in one tracer's ticks into functions, so that nothing after it, a recording included, needs
 * the program's files. Belongs to the input's thread. */
#pragma once

#include "record/tick.h"

/* Beyond this many pairs of element and function, further ones are counted under their module. */
#define GTOP_MAX_FUNCTIONS 8192

typedef struct GtopNamer GtopNamer;

/* @pid is the traced process, or 0 for this one. */
GtopNamer *gtop_namer_new (int pid);
void gtop_namer_free (GtopNamer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopNamer, gtop_namer_free)
/* Changes @tick in place. It must see every tick. */
void gtop_namer_apply (GtopNamer *self, GtopTick *tick);
