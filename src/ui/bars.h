/* The row of tabs above a view, and the row of keys below it. */
#pragma once

#include "ui/dashboard.h"

void gtop_draw_tabs (GtopPane pane, const GtopDashboard *dashboard, const GtopListing *listing);
/* While a search, a filter or a window is typed, that takes its place. */
void gtop_draw_key_bar (GtopPane pane, const GtopDashboard *dashboard, const GtopScene *scene);
