/* A late frame's timeline: for each thread a row of its states, a row of the elements that it was in, and one
 * of its spans. */
#pragma once

#include "model/late.h"
#include "ui/page.h"
#include "ui/scene.h"

void gtop_write_tracks (GtopPage *page, const GtopScene *scene, const GtopLateFrame *frame);
