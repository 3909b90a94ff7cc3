/* All that is known of one element, on a page that scrolls. */
#pragma once

#include "ui/view.h"

#define GTOP_N_SECTIONS 4

typedef struct {
  gboolean is_open;
  int property; /* the selected one's index; -1 for none */
  int first_row;
  /* As last drawn. */
  int page_rows, n_rows;
  int section_rows[GTOP_N_SECTIONS];
} GtopDetail;

void gtop_detail_draw (GtopDetail *self, GtopPane pane, const GtopScene *scene, const GtopElement *element);
/* Scrolls, moves among the properties once they are in sight, or goes to another section. */
void gtop_detail_move (GtopDetail *self, const GtopScene *scene, GtopAction action);
/* Brings the properties to the top, and selects the first. */
void gtop_detail_go_to_properties (GtopDetail *self);
/* Returns: (nullable) */
const GtopProperty *gtop_detail_property (const GtopDetail *self, const GtopScene *scene);
/* Returns: (transfer container): the pads at the far ends of its links on one side. */
GPtrArray *gtop_far_pads (const GtopElement *element, gboolean downstream);
