#include "export/export.h"

#include <string.h>

const GtopFormat gtop_formats[] = {
  { "text", gtop_export_text, .suffix = ".txt" },
  { "json", gtop_export_json, .suffix = ".json" },
  { "csv", gtop_export_csv, .suffix = ".csv" },
  { "html", gtop_export_html, .suffix = ".html", .is_document = TRUE, .has_plots = TRUE },
  { "dot", gtop_export_dot, .suffix = ".dot", .is_document = TRUE },
  { "perfetto", gtop_export_perfetto, .suffix = ".perfetto.json", .is_document = TRUE, .has_plots = TRUE },
  { 0 },
};

const GtopFormat *gtop_format_find (const char *name) {
  for (const GtopFormat *format = gtop_formats; format->name; format++)
    if (g_ascii_strcasecmp (format->name, name) == 0)
      return format;
  return NULL;
}

/* The longest suffix that fits. */
const GtopFormat *gtop_format_of_path (const char *path) {
  for (const char *dot = path; (dot = strchr (dot, '.')); dot++)
    for (const GtopFormat *format = gtop_formats; format->name; format++)
      if (g_ascii_strcasecmp (format->suffix, dot) == 0)
        return format;
  return NULL;
}
