/* GPUs, links and copies in the reports. */
#pragma once

#include "export/export.h"

#include <json-glib/json-glib.h>

/* Sets "devices", "links" and "copies". */
void gtop_json_add_devices (JsonObject *root, const GtopFigures *figures);
/* A line for each device and each copy and, unless the report is one of many, a table of the video links. */
void gtop_text_append_devices (GString *out, const GtopReport *report);
