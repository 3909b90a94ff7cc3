/* The typed text of a pipeline. */
#pragma once

#include "record/base.h"

#include <gst/gst.h>

/* Returns: (transfer full): the one text that gst_parse_launch takes for @words. */
char *gtop_description_join (const char *const *words);
/* Returns: (transfer full) (nullable): always a GstPipeline. Any complaint of the parser's is an error. */
GstElement *gtop_description_parse (const char *description, GError **error);
/* For a capsfilter that @text has as bare caps between two links: @text with @caps in their place.
 * Returns: (transfer full) (nullable): NULL for any other @element, and if the same caps are there twice. */
char *gtop_description_with_caps (const char *text, GstElement *element, const char *caps);
