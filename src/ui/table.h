/* The table of elements: its columns, order, selection and scrolling. */
#pragma once

#include "ui/canvas.h"
#include "ui/scene.h"

typedef struct {
  const GtopMetric *sort;
  gboolean inverted;
  guint32 selected_id; /* 0 until a key selects; it then stays on its element */
  int first_row;
  int page_rows; /* as last drawn */
} GtopTable;

void gtop_table_draw (GtopTable *self, GtopPane pane, const GtopScene *scene);
/* Moves the selection, as far as the ends allow. */
void gtop_table_move (GtopTable *self, const GtopScene *scene, int rows);
/* Sorts by the column to the left (-1) or right (1), which is shown even where it had no room. */
void gtop_table_sort_by_neighbour (GtopTable *self, int direction);
