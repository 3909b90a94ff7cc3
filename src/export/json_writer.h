/* Writes JSON as it goes. A tree of it, as json-glib builds, costs a batch ten times what its figures do. */
#pragma once

#include "record/base.h"

typedef struct {
  GString *out;
  gboolean is_pretty;
  guint depth;
  gboolean has_members; /* the innermost object or array has */
} GtopJson;

/* Each of these adds a value. Its @name needs no escaping, and is NULL in an array and for the root. */
void gtop_json_open_object (GtopJson *self, const char *name);
void gtop_json_open_array (GtopJson *self, const char *name);
void gtop_json_null (GtopJson *self, const char *name);
void gtop_json_boolean (GtopJson *self, const char *name, gboolean value);
/* Null for NULL. */
void gtop_json_text (GtopJson *self, const char *name, const char *text);
/* Rounded as by gtop_export_round; null unless it is finite. */
void gtop_json_number (GtopJson *self, const char *name, double value, gboolean is_whole);

/* The root ends with a newline. */
void gtop_json_close_object (GtopJson *self);
void gtop_json_close_array (GtopJson *self);

/* Adds @text in quotes. Control characters are escaped, also those that JSON allows and a terminal acts on.
 */
void gtop_json_quote (GString *out, const char *text);
