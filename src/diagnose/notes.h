/* What is amiss in a graph besides its limit: a slow camera, an unlinked pad, lost packets. */
#pragma once

#include "diagnose/graph.h"

/* Adds to @verdict's notes, and to its text those that would make it misleading alone. */
void gtop_add_notes (GtopVerdict *verdict, const GtopGraph *graph);
/* Its last step, for a verdict that brings its own notes. */
void gtop_end_text_with_notes (GtopVerdict *verdict);
