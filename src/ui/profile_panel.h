/* The parts of the details that look inside an element and its threads. */
#pragma once

#include "ui/page.h"
#include "ui/scene.h"

/* Writes nothing for an input that neither has samples nor can take any. */
void gtop_write_functions (GtopPage *page, const GtopScene *scene, const GtopElement *element);
/* Writes nothing where none was measured. */
void gtop_write_stage_counters (GtopPage *page, const GtopScene *scene, const GtopStage *stage);
