/* What the user has chosen, and finds again the next time. */
#pragma once

#include "model/metrics.h"

#define GTOP_MAX_METRICS 128
/* Of a window, and of a tick. */
#define GTOP_LEAST_SECONDS 0.01
#define GTOP_MOST_SECONDS 86400

typedef enum {
  GTOP_COLUMN_AUTO, /* shown where it has values and there is room */
  GTOP_COLUMN_SHOWN,
  GTOP_COLUMN_HIDDEN,
} GtopColumnChoice;

typedef struct {
  const GtopMetric *sort;
  gboolean inverted, as_tree, uses_mouse;
  guint8 columns[GTOP_MAX_METRICS]; /* a GtopColumnChoice for each row of the metric table */
  char theme[256];                  /* a name or a file; "" for the default */
} GtopSettings;

GtopSettings gtop_settings_default (void);
/* A missing file is no error. After one, @self is as it was. */
gboolean gtop_settings_load (GtopSettings *self, const char *path, GError **error);
/* Returns: (transfer full): the text of its file. */
char *gtop_settings_to_text (const GtopSettings *self);
/* Returns FALSE unless all of @text is a number from @least to @most. */
gboolean gtop_parse_seconds (const char *text, double least, double most, guint64 *ns);
