/* A table of the elements of a listing, with its headings, selection and scrolling. */
#pragma once

#include "ui/columns.h"

/* @history is the metric of the sparklines. */
void gtop_table_draw (GtopListing *listing, GtopPane pane, const GtopColumnSpec *specs,
                      const GtopMetric *history);
