/* Where the frames on each link are kept, and where they are probably copied between system and device
 * memory. A link is given by its output pad. No hook sees a copy, so none of this is certain. */
#pragma once

#include "model/format.h"

/* "system", "GLMemory", "NVMM", "dmabuf" and so on: what the caps name or, where they name nothing, what the
 * buffers are in. Empty where neither is known. */
GtopText gtop_link_memory (const GtopPad *output);
gboolean gtop_link_has_device_caps (const GtopPad *output);
/* Whether any link is not in system memory. Only then are links worth marking with theirs. */
gboolean gtop_figures_have_device_memory (const GtopFigures *figures);
/* These two are per second; NAN where not measured, and for pixels on a link that is not video. */
double gtop_link_pixel_rate (const GtopPad *output);
double gtop_link_byte_rate (const GtopPad *output);
/* "62.2 Mpx/s" */
GtopText gtop_format_pixel_rate (double per_second);
/* Whether @element hands on the very buffers that it is given, untouched. */
gboolean gtop_element_passes_through (const GtopElement *element);

struct GtopCopy {
  const GtopElement *element;
  const GtopPad *link;              /* the one whose frames are copied */
  gboolean is_upload;               /* to the device; otherwise from it */
  const GtopElement *downloaded_by; /* nullable: of an upload that ends a round trip, where that began */
  double bytes_per_s;
  const GtopElement *begun_by; /* nullable: left the frames on the device under system caps */
};

/* Returns: (transfer full): of GtopCopy, in the order of flow; shared, so not to be changed. */
GPtrArray *gtop_figures_copies (const GtopFigures *figures);
/* Both return: (nullable): the first copy that @element makes, and the one that it begins. */
const GtopCopy *gtop_copy_by (const GtopElement *element);
const GtopCopy *gtop_copy_begun_by (const GtopElement *element);
/* "upload", "download" or "round trip". */
const char *gtop_copy_kind (const GtopCopy *self);
/* Returns: (transfer full): a sentence. */
char *gtop_copy_describe (const GtopCopy *self);
