/* A dashboard on a rig or a recording: presses keys, and gives the screen as text. */
#pragma once

#include "rig.h"
#include "ui/dashboard.h"

typedef struct {
  Rig *rig;
  GtopModel *played; /* shown instead of the rig's, once a recording has been played */
  GPtrArray *verdicts;
  GtopHistory *history;
  GtopJournal journal;
  GPtrArray *changes, *properties; /* the scene is tunable once there are properties */
  GtopDashboard dashboard;
  GtopFigures *figures;
  GtopScene scene;
  GtopCommand command; /* the last key's */
  int columns, rows;
  gboolean ascii;
} Desk;

/* With NULL for @chains, a pipeline that has run for 8 s and is limited by "inference". */
void desk_set_up (Desk *self, gconstpointer chains);
void desk_tear_down (Desk *self, gconstpointer unused);
/* Plays tests/recordings/@name.gsttop, up to the tick before its last. */
void desk_play (Desk *self, const char *name);
/* Takes @tick, and from then on shows such ticks instead of the rig's. */
void desk_take (Desk *self, GtopTick *tick);
void desk_run (Desk *self, guint seconds);
/* Presses @keys, which end with 0, drawing before and after each. Returns: (transfer full): the screen. */
char *desk_press (Desk *self, const int *keys);
void desk_type (Desk *self, const char *text);
/* Clicks the last place where the screen has @text. */
void desk_click (Desk *self, const char *text);
/* Compares the screen after @keys, which may be NULL, with tests/screens/@name.txt. */
void desk_check (Desk *self, const char *name, int columns, int rows, const int *keys);
/* The name of the selected element; NULL for none. */
const char *desk_selected (Desk *self);

#define desk_add(path, chains, test) g_test_add (path, Desk, chains, desk_set_up, test, desk_tear_down)
#define KEYS(...) ((const int[]){ __VA_ARGS__, 0 })
#define PRESS(desk, ...) g_free (desk_press (desk, KEYS (__VA_ARGS__)))
