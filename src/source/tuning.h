/* What only a pipeline that gst-top launched offers: its properties, its bus, and changes to it. The
 * functions are called on the main thread and never wait for the pipeline; answers come as news, on the main
 * thread too. */
#pragma once

#include "record/property.h"

typedef enum {
  GTOP_NEWS_MESSAGE,       /* from the bus */
  GTOP_NEWS_PROBLEM,       /* a warning or an error from the bus */
  GTOP_NEWS_PROPERTIES,    /* of the element whose path is @text */
  GTOP_NEWS_REFUSED,       /* nothing has changed, and @text says why */
  GTOP_NEWS_APPLIED,       /* at once; @settings would take it back. @text is the pipeline with it, or "" */
  GTOP_NEWS_NEEDS_RESTART, /* nothing has changed yet; @text says what a restart would overwrite, or is "" */
  GTOP_NEWS_RESTARTED,
  GTOP_NEWS_WENT_BACK, /* the last change made the pipeline fail with @text; the one before it runs again */
} GtopNewsKind;

typedef struct {
  GtopNewsKind kind;
  char *text;            /* valid UTF-8 */
  GPtrArray *properties; /* of GtopProperty; empty if the element is gone */
  char **settings;
} GtopNews;

typedef struct {
  char *path;        /* of the element that @settings are for */
  char **settings;   /* names and values in turn, the values unquoted; NULL where only the text changes */
  char *description; /* the typed pipeline with the change made; NULL where it cannot be written there */
} GtopEdit;

typedef struct GtopTuning GtopTuning;
struct GtopTuning {
  /* Before the input starts, and with NULL to stop listening. The news is borrowed. */
  void (*listen) (GtopTuning *self, void (*on_news) (const GtopNews *news, gpointer data), gpointer data);
  /* Answers with PROPERTIES. */
  void (*inspect) (GtopTuning *self, const char *path);
  /* Checks @edit, and makes it if that needs no restart. Answers with REFUSED, APPLIED or NEEDS_RESTART. */
  void (*propose) (GtopTuning *self, const GtopEdit *edit);
  /* Answers with REFUSED, RESTARTED or WENT_BACK. */
  void (*restart) (GtopTuning *self, const char *description);
  void (*set_paused) (GtopTuning *self, gboolean paused);
  /* Returns: (transfer full): the pipeline as typed, with the changes so far. */
  char *(*description) (GtopTuning *self);
};

static inline GtopEdit gtop_edit_copy (const GtopEdit *self) {
  return (GtopEdit){ g_strdup (self->path), g_strdupv (self->settings), g_strdup (self->description) };
}

static inline void gtop_edit_clear (GtopEdit *self) {
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->settings, g_strfreev);
  g_clear_pointer (&self->description, g_free);
}
