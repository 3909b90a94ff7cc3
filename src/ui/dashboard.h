/* The whole screen: lays out the panes, and turns keys into changes of view or commands for the application.
 */
#pragma once

#include "ui/popup.h"
#include "ui/table.h"

typedef enum {
  GTOP_COMMAND_NONE,
  GTOP_COMMAND_TOGGLE_SCOPE,
  GTOP_COMMAND_QUIT,
} GtopCommand;

typedef struct {
  GtopTable table;
  GtopPopup popup;
} GtopDashboard;

void gtop_dashboard_draw (GtopDashboard *self, GtopCanvas *canvas, const GtopScene *scene);
GtopCommand gtop_dashboard_press (GtopDashboard *self, const GtopScene *scene, int key);
