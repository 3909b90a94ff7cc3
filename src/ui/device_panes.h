/* GPUs and copies, as the header and the details show them. */
#pragma once

#include "ui/page.h"
#include "ui/scene.h"

/* A row for each device, as far as @pane has them. Returns the rows used. */
int gtop_draw_devices (GtopPane pane, const GtopScene *scene);
/* A sentence for each copy that @element makes. */
void gtop_write_copies (GtopPage *page, const GtopElement *element);
/* Each device, with charts of its engines and its memory. Writes nothing where there is none. */
void gtop_write_devices (GtopPage *page, const GtopScene *scene);
