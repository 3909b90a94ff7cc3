/* Named values on top of yajl, which writes JSON as it goes. A tree of it, as json-glib builds, costs a batch
 * several times what its figures do. */
#pragma once

#include "record/base.h"

typedef struct GtopJson GtopJson;

/* Appends to @out. Freeing it ends the line. */
GtopJson *gtop_json_new (GString *out, gboolean is_pretty);
void gtop_json_free (GtopJson *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopJson, gtop_json_free)

/* Each of these adds a value. Its @name is NULL in an array and for the root. */
void gtop_json_open_object (GtopJson *self, const char *name);
void gtop_json_open_array (GtopJson *self, const char *name);
void gtop_json_null (GtopJson *self, const char *name);
void gtop_json_boolean (GtopJson *self, const char *name, gboolean value);
/* Null for NULL. */
void gtop_json_text (GtopJson *self, const char *name, const char *text);
/* Rounded as by gtop_export_round; null unless it is finite. */
void gtop_json_number (GtopJson *self, const char *name, double value, gboolean is_whole);

void gtop_json_close_object (GtopJson *self);
void gtop_json_close_array (GtopJson *self);
