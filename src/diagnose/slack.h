/* A branch behind a leak runs at a rate of its own. It can speed up, by taking more of what it is offered,
 * while the rest of the graph does no more than it does now. */
#pragma once

#include "diagnose/pace.h"

typedef struct GtopSlack GtopSlack;

/* For the branch on which @element leads to @sink. */
GtopSlack *gtop_slack_new (const GtopPace *pace, const GtopElement *element, const GtopPad *sink);
void gtop_slack_free (GtopSlack *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopSlack, gtop_slack_free)

/* By how much the branch can speed up before @element has more to do: 1 for one on the branch, and INFINITY
 * for one behind another leak. */
double gtop_slack_of (const GtopSlack *self, const GtopElement *element);
