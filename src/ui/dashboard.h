/* The whole screen: lays out the panes, and turns keys into changes of view or commands for the
 * application. */
#pragma once

#include "ui/detail.h"
#include "ui/popup.h"
#include "ui/seek.h"

typedef enum {
  GTOP_COMMAND_NONE,
  GTOP_COMMAND_TOGGLE_SCOPE,
  GTOP_COMMAND_SET_WINDOW,
  GTOP_COMMAND_TOGGLE_FREEZE,
  GTOP_COMMAND_SEEK,
  GTOP_COMMAND_FOLLOW,
  GTOP_COMMAND_NEXT_THEME,
  GTOP_COMMAND_SET_MOUSE, /* as the settings have it */
  GTOP_COMMAND_QUIT,
  GTOP_COMMAND_RESET,
  GTOP_COMMAND_SAVE,
  GTOP_COMMAND_TOGGLE_SAMPLING, /* only from a scene that can sample */
  /* These come only from a scene that is tunable. */
  GTOP_COMMAND_SET_PROPERTY,
  GTOP_COMMAND_APPLY,
  GTOP_COMMAND_UNDO,
  GTOP_COMMAND_RESTART, /* the answers to gtop_dashboard_ask */
  GTOP_COMMAND_CANCEL,
  GTOP_COMMAND_TOGGLE_PAUSE,
} GtopCommandKind;

/* Borrows from the scene and the dashboard, until either changes. */
typedef struct {
  GtopCommandKind kind;
  guint64 window_ns;
  GtopSeek seek;
  int direction;              /* -1 for back */
  const GtopElement *element; /* whose property it is, or whom the advice names */
  const char *property, *value;
  const GtopVerdict *verdict; /* the advice's, or the worst */
  const GtopAdvice *advice;
} GtopCommand;

static inline GtopCommand gtop_command (GtopCommandKind kind) {
  return (GtopCommand){ .kind = kind };
}

#define GTOP_NO_COMMAND gtop_command (GTOP_COMMAND_NONE)

typedef struct {
  GtopSettings settings;
  GtopPlace view;
  GtopCursor cursors[GTOP_N_VIEWS];
  guint32 element_id; /* the selected element, which is also the one in the details; 0 for none */
  char *element_path; /* by which it is found again after a restart */
  GtopDetail detail;
  GtopPopup popup;
  GHashTable *folded;
  char *filter, *search;
  char *notice; /* nullable; it stays until the next key */
  gboolean is_bad_news;
  GArray *targets; /* of GtopTarget, as last drawn */
} GtopDashboard;

void gtop_dashboard_init (GtopDashboard *self, const GtopSettings *settings);
void gtop_dashboard_clear (GtopDashboard *self);
void gtop_dashboard_draw (GtopDashboard *self, GtopCanvas *canvas, const GtopScene *scene);
GtopCommand gtop_dashboard_press (GtopDashboard *self, const GtopScene *scene, int key);
GtopCommand gtop_dashboard_click (GtopDashboard *self, const GtopScene *scene, int column, int row);
/* Returns: (nullable): the element in the details, whose properties the scene should have. */
const GtopElement *gtop_dashboard_subject (GtopDashboard *self, const GtopFigures *figures);

/* Shows @text, unless that is NULL. A property that is being edited is done with, unless this @is_refusal. */
void gtop_dashboard_tell (GtopDashboard *self, const char *text, gboolean is_refusal);
/* Asks whether to restart with @description. @warning may be "". */
void gtop_dashboard_ask (GtopDashboard *self, const char *question, const char *warning,
                         const char *description);

static inline GtopCommand gtop_refuse (GtopDashboard *self, const char *reason) {
  gtop_dashboard_tell (self, reason, TRUE);
  return GTOP_NO_COMMAND;
}

/* For the dashboard's own files: the present view's list, and noting the selection that was made in it. */
GtopListing gtop_dashboard_list (GtopDashboard *self, const GtopScene *scene);
void gtop_dashboard_select (GtopDashboard *self, const GtopElement *element);
