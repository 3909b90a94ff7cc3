/* The elements of a pipeline that has been built: finding and naming them, and what they write. */
#pragma once

#include "record/base.h"

#include <gst/gst.h>

gboolean gtop_pipeline_writes_stdout (GstElement *pipeline);
/* Returns: (transfer full) (nullable): the files that it empties as it starts, with commas between them. */
char *gtop_pipeline_output_files (GstElement *pipeline);
/* @path is as the figures have it: "pipeline0/bin/name". Returns: (transfer full) (nullable) */
GstElement *gtop_pipeline_find (GstElement *pipeline, const char *path);
/* GStreamer numbers unnamed elements on and on. This gives those of @pipeline, which has not started, the
 * names that they had in @old. Each comes with the text that it was made from. */
void gtop_pipeline_inherit_names (GstElement *pipeline, const char *text, GstElement *old,
                                  const char *old_text);
