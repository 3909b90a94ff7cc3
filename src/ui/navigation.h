/* The ways in which keys and clicks move through the dashboard: its views, its rows and the pipeline. */
#pragma once

#include "ui/dashboard.h"

/* Counts round the ends. */
void gtop_show_view (GtopDashboard *self, int view);
void gtop_move_in_view (GtopDashboard *self, const GtopScene *scene, GtopAction action);
/* Notes the selection that was made in @listing, for the other views of elements. */
void gtop_keep_selection (GtopDashboard *self, const GtopListing *listing);
/* Searches from @skip rows beyond the selection, and round the ends. */
void gtop_find_match (GtopDashboard *self, const GtopScene *scene, int direction, int skip);
/* With no selection, the first row stands for it. */
void gtop_open_details (GtopDashboard *self, const GtopScene *scene);
/* Takes branch @index; with -1, asks which if there are several. The same part of the page stays in sight. */
void gtop_walk (GtopDashboard *self, const GtopScene *scene, gboolean downstream, int index);
void gtop_go_back (GtopDashboard *self);
