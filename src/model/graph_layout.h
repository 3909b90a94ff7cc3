/* Places a pipeline's elements for drawing. Data flows down; a chain keeps to one lane, and each further
 * branch gets a lane of its own beside it, so a link never runs through a box. */
#pragma once

#include "model/flow.h"

#define GTOP_BOX_ROWS 2

typedef struct {
  int lane, row; /* of its box */
  int fork_row;  /* where its links part for their lanes */
  int label_row; /* where they have their figures */
  int merge_row; /* where links from other lanes come over to it */
} GtopBox;

typedef struct {
  const GtopPad *output;
  int lane;
  gboolean loops_back; /* its end is above its start, so it is not drawn all the way */
} GtopLink;

typedef struct {
  GtopBox *boxes; /* by the element's index; only the figures' rows have one */
  GArray *links;  /* of GtopLink */
  int n_lanes, n_rows;
} GtopGraphLayout;

/* Elements with no links go below the rest, @loose_lanes abreast. */
GtopGraphLayout gtop_graph_layout (const GtopFigures *figures, int loose_lanes);
void gtop_graph_layout_clear (GtopGraphLayout *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GtopGraphLayout, gtop_graph_layout_clear)
