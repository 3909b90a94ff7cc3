/* From typed words to a pipeline. */
#pragma once

#include "record/base.h"

#include <gst/gst.h>

/* Returns: (transfer full): the one text that gst_parse_launch takes for @words. */
char *gtop_description_join (const char *const *words);
/* Returns: (transfer full) (nullable): always a GstPipeline. Any complaint of the parser's is an error. */
GstElement *gtop_description_parse (const char *description, GError **error);
gboolean gtop_pipeline_writes_stdout (GstElement *pipeline);
