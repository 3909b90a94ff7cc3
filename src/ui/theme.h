/* Themes give each role on the screen its colours. A role that a theme leaves out is drawn without colour. */
#pragma once

#include "record/base.h"

typedef enum {
  GTOP_STYLE_TEXT,
  GTOP_STYLE_FAINT,
  GTOP_STYLE_STRONG,
  GTOP_STYLE_TITLE,
  GTOP_STYLE_GOOD,
  GTOP_STYLE_WARNING,
  GTOP_STYLE_BAD,
  GTOP_STYLE_HEADING,
  GTOP_STYLE_SORTED,
  GTOP_STYLE_SELECTED,
  GTOP_STYLE_CPU,
  GTOP_STYLE_WAIT,
  GTOP_STYLE_RUNNABLE,
  GTOP_STYLE_CLOCK,
  GTOP_STYLE_BLOCKED,
  GTOP_STYLE_STARVED,
  GTOP_STYLE_QUEUE,
  GTOP_STYLE_HISTORY,
  GTOP_STYLE_KEY,
  GTOP_STYLE_KEY_LABEL,
  GTOP_N_STYLES
} GtopStyle;

typedef struct {
  short foreground, background; /* 0 to 255, or -1 for the terminal's own */
  gboolean bold, dim, reverse, underline;
} GtopLook;

typedef struct {
  GtopLook looks[GTOP_N_STYLES];
} GtopTheme;

/* Attributes only, for NO_COLOR and terminals with no colours. */
GtopTheme gtop_theme_plain (void);
gboolean gtop_theme_load (GtopTheme *self, const char *path, GError **error);
/* @colour, or the nearest of the first eight for a terminal whose @n_colours lack it. */
short gtop_colour_fit (short colour, int n_colours);
