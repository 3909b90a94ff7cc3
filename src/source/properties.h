/* Reads, checks and sets an element's properties as text. An element may hold a lock for as long as it is
 * stalled, so none of this is for the main thread. */
#pragma once

#include "record/property.h"

#include <gst/gst.h>

/* From one thread only. Returns: (transfer full): of GtopProperty, by name, those that can be edited
 * first. */
GPtrArray *gtop_properties_list (GstElement *element);
/* @settings are names and values in turn. *@are_live is set if all can change while playing. */
gboolean gtop_properties_check (GstElement *element, char **settings, gboolean *are_live, GError **error);
/* Takes checked @settings. Returns: (transfer full): the settings that would take them back. */
char **gtop_properties_set (GstElement *element, char **settings);
