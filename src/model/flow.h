/* Questions about how data moves through the figures' graph. */
#pragma once

#include "model/figures.h"

typedef enum {
  GTOP_COUNTS_BUFFERS,
  GTOP_COUNTS_FRAMES,
  GTOP_COUNTS_PACKETS,
} GtopCounts;

/* Whether data that enters an element at @input leaves at @output. */
gboolean gtop_pad_leads_to (const GtopPad *input, const GtopPad *output);
/* Returns: (transfer container): the input pads that @start's data reaches or, going upstream, the output
 * pads that it comes from; nearest first. */
GPtrArray *gtop_pads_beyond (const GtopPad *start, gboolean downstream);

/* What @pad's buffers are. @pad may be NULL. */
GtopCounts gtop_pad_counts (const GtopPad *pad);
/* Those of either end. */
guint32 gtop_link_flags (const GtopPad *pad);
/* Whether long silences are normal on @pad's link. */
gboolean gtop_pad_is_sparse (const GtopPad *pad);
/* Buffers a second, and as negotiated. */
double gtop_pad_rate (const GtopPad *pad);
double gtop_pad_nominal_rate (const GtopPad *pad);
/* Seconds of media a second: 1 is real time. */
double gtop_pad_speed (const GtopPad *pad);
/* The sum of @field over @pads. */
double gtop_pads_total (const GPtrArray *pads, GtopField field);

/* The pads whose buffers give an element's rate: its outputs, or a sink's inputs. */
const GPtrArray *gtop_element_rated_pads (const GtopElement *element);
/* Returns: (nullable): the one of @pads that carried the most. */
GtopPad *gtop_busiest_pad (const GPtrArray *pads);
/* Returns: (nullable) */
GtopShare *gtop_element_share (const GtopElement *element, const GtopStage *stage);
/* The mean number of buffers inside it, by Little's law. */
double gtop_element_in_flight (const GtopElement *element);
/* Whether @share is of an element that handles the stage's buffers, not just its negotiation. */
gboolean gtop_share_is_member (const GtopShare *share);
/* The share of its running time that @stage spent in @state. */
double gtop_stage_fraction (const GtopStage *stage, GtopField state);
/* Whether the source behind @output sets its own pace: it waits for its device, and nothing holds it up. */
gboolean gtop_source_is_unhindered (const GtopPad *output);
/* Whether @bin, which may be NULL, lets buffers go from its queues only a group of pictures at a time. */
gboolean gtop_bin_gathers (const GtopEntry *bin);
/* Whether it is one of those queues. */
gboolean gtop_element_gathers (const GtopElement *element);
/* Whether such a queue feeds it. */
gboolean gtop_element_is_fed_in_groups (const GtopElement *element);
/* Whether there is always something in the queue that @stage reads. */
gboolean gtop_stage_has_backlog (const GtopStage *stage);
