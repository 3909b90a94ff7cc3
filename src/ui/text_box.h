/* A line of text that the user types. */
#pragma once

#include "ui/canvas.h"

#define GTOP_INPUT_BYTES 4096

/* All zeroes is an empty line. */
typedef struct {
  char text[GTOP_INPUT_BYTES];
  int at;            /* the cursor, in bytes */
  gboolean is_fresh; /* the text was offered, and typing replaces it */
} GtopTextBox;

/* A text that is too long is not offered at all: a part of it would be another value. */
void gtop_text_box_offer (GtopTextBox *self, const char *text);
/* Returns FALSE for a key that has no part in typing. */
gboolean gtop_text_box_press (GtopTextBox *self, int key);
void gtop_text_box_draw (const GtopTextBox *self, GtopPane pane);
