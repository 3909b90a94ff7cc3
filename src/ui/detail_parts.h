/* The sections of an element's details that only show figures. */
#pragma once

#include "ui/view.h"

void gtop_write_times (GtopPage *page, const GtopElement *element);
void gtop_write_spans (GtopPage *page, const GtopElement *element);
/* They are the taller, the more @window_rows the page is seen through. */
void gtop_write_charts (GtopPage *page, const GtopScene *scene, const GtopElement *element, int window_rows);
void gtop_write_pads (GtopPage *page, const GtopElement *element);
void gtop_write_threads (GtopPage *page, const GtopScene *scene, const GtopElement *element);
