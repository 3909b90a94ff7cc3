/* One property of a running element, all as text, so that whoever shows it needs no GStreamer. */
#pragma once

#include "record/base.h"

typedef struct {
  char *name, *about;
  char *type; /* "integer", "choice" and so on */
  char *value,
      *standard;  /* as they would be typed; NULL where they cannot be shown. @standard is the default */
  char *range;    /* nullable: "0 to 100" */
  char **choices; /* nullable */
  gboolean is_editable;
  gboolean is_live; /* the element says that it can change while playing */
} GtopProperty;

static inline gboolean gtop_property_is_changed (const GtopProperty *self) {
  return self->is_editable && g_strcmp0 (self->value, self->standard) != 0;
}

static inline void gtop_property_free (gpointer data) {
  GtopProperty *self = data;
  char *texts[] = { self->name, self->about, self->type, self->value, self->standard, self->range };
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
  g_strfreev (self->choices);
  g_free (self);
}
