/* What the writers of JSON share. */
#pragma once

#include "export/wording.h"

#include <json-glib/json-glib.h>
#include <math.h>

static inline void set_number (JsonObject *object, const char *name, double value, gboolean is_whole) {
  double rounded = gtop_export_round (value, is_whole);
  if (!isfinite (rounded))
    json_object_set_null_member (object, name);
  else if (rounded == nearbyint (rounded) && fabs (rounded) < 9e18)
    json_object_set_int_member (object, name, (gint64) rounded);
  else
    json_object_set_double_member (object, name, rounded);
}

static inline void set_text (JsonObject *object, const char *name, const char *text) {
  if (text)
    json_object_set_string_member (object, name, text);
  else
    json_object_set_null_member (object, name);
}

static inline JsonArray *add_array (JsonObject *object, const char *name) {
  JsonArray *array = json_array_new ();
  json_object_set_array_member (object, name, array);
  return array;
}

static inline JsonObject *add_object (JsonArray *array) {
  JsonObject *object = json_object_new ();
  json_array_add_object_element (array, object);
  return object;
}

void gtop_json_fill_verdict (JsonObject *object, const GtopVerdict *verdict);
/* Ends with a newline. */
void gtop_json_append (JsonObject *root, gboolean pretty, GString *out);
