/* GPUs, links and copies in the reports. */
#pragma once

#include "export/export.h"
#include "export/json_writer.h"

/* Sets "devices", "links" and "copies". */
void gtop_json_add_devices (GtopJson *json, const GtopFigures *figures);
/* A line for each device and each copy and, unless the report is one of many, a table of the video links. */
void gtop_text_append_devices (GString *out, const GtopReport *report);
