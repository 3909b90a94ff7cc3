/* From typed words to a pipeline, and questions about what is in one. */
#pragma once

#include "record/base.h"

#include <gst/gst.h>

/* Returns: (transfer full): the one text that gst_parse_launch takes for @words. */
char *gtop_description_join (const char *const *words);
/* Returns: (transfer full) (nullable): always a GstPipeline. Any complaint of the parser's is an error. */
GstElement *gtop_description_parse (const char *description, GError **error);
gboolean gtop_pipeline_writes_stdout (GstElement *pipeline);
/* Returns: (transfer full) (nullable): the files that it empties as it starts, with commas between them. */
char *gtop_pipeline_output_files (GstElement *pipeline);
/* @path is as the figures have it: "pipeline0/bin/name". Returns: (transfer full) (nullable) */
GstElement *gtop_pipeline_find (GstElement *pipeline, const char *path);
/* For a capsfilter that @text has as bare caps between two links: @text with @caps in their place.
 * Returns: (transfer full) (nullable): NULL for any other @element, and if the same caps are there twice. */
char *gtop_description_with_caps (const char *text, GstElement *element, const char *caps);
/* GStreamer numbers unnamed elements on and on. This gives those of @pipeline, which has not started, the
 * names that they had in @old. Each comes with the text that it was made from. */
void gtop_pipeline_inherit_names (GstElement *pipeline, const char *text, GstElement *old,
                                  const char *old_text);
