#include "ui/text_box.h"

#include "model/format.h"
#include "ui/keys.h"

#include <string.h>

#define CONTROL_U ('U' & 0x1f)

void gtop_text_box_offer (GtopTextBox *self, const char *text) {
  self->at = (int) g_strlcpy (self->text, strlen (text) < sizeof self->text ? text : "", sizeof self->text);
  self->is_fresh = TRUE;
}

static void replace (GtopTextBox *self, int from, int to, const char *text, int size) {
  int length = (int) strlen (self->text);
  if (length - (to - from) + size >= GTOP_INPUT_BYTES)
    return;
  memmove (self->text + from + size, self->text + to, length - to + 1);
  memcpy (self->text + from, text, size);
  self->at = from + size;
}

gboolean gtop_text_box_press (GtopTextBox *self, int key) {
  const char *cursor = self->text + self->at;
  int length = (int) strlen (self->text),
      before = self->at ? (int) (g_utf8_prev_char (cursor) - self->text) : 0;
  int after = *cursor ? (int) (g_utf8_next_char (cursor) - self->text) : length;
  char bytes[8];
  switch (key) {
  case GTOP_KEY_LEFT: self->at = before; break;
  case GTOP_KEY_RIGHT: self->at = after; break;
  case GTOP_KEY_HOME: self->at = 0; break;
  case GTOP_KEY_END: self->at = length; break;
  case GTOP_KEY_BACKSPACE: replace (self, before, self->at, "", 0); break;
  case GTOP_KEY_DELETE: replace (self, self->at, after, "", 0); break;
  case CONTROL_U: replace (self, 0, length, "", 0); break;
  default:
    if (key >= GTOP_KEY_UP || !g_unichar_isprint (key))
      return FALSE;
    replace (self, self->is_fresh ? 0 : self->at, self->is_fresh ? length : self->at, bytes,
             g_unichar_to_utf8 (key, bytes));
  }
  self->is_fresh = FALSE;
  return TRUE;
}

void gtop_text_box_draw (const GtopTextBox *self, GtopPane pane) {
  g_autofree char *head = g_strndup (self->text, self->at);
  int cursor = gtop_text_width (head), width = gtop_text_width (self->text);
  GtopPane line = gtop_pane_scrolled (pane, MAX (cursor + 2 - pane.columns, 0), 0, width + 1, 1);
  gtop_pane_text (line, 0, 0, self->is_fresh ? GTOP_STYLE_SELECTED : GTOP_STYLE_STRONG, self->text);
  if (cursor == width)
    gtop_pane_put (line, cursor, 0, GTOP_STYLE_STRONG, '_');
  else
    gtop_pane_restyle (gtop_pane_part (line, cursor, 0, 1, 1), GTOP_STYLE_SELECTED);
}
