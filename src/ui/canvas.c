#include "ui/canvas.h"

#include "model/format.h"

#include <string.h>

GtopCanvas *gtop_canvas_new (int columns, int rows, gboolean ascii) {
  GtopCanvas *self = g_malloc (sizeof *self + sizeof (GtopCanvasCell) * columns * rows);
  *self = (GtopCanvas){ .columns = columns, .rows = rows, .ascii = ascii };
  for (int i = 0; i < columns * rows; i++)
    self->cells[i] = (GtopCanvasCell){ ' ', GTOP_STYLE_TEXT };
  return self;
}

GtopPane gtop_canvas_pane (GtopCanvas *self) {
  return (GtopPane){ self, 0, 0, self->columns, self->rows, { 0, 0, self->columns, self->rows } };
}

static GtopPane seen_through (GtopPane window, int left, int top, int columns, int rows) {
  left += window.left;
  top += window.top;
  return (GtopPane){ window.canvas,
                     left,
                     top,
                     columns,
                     rows,
                     { MAX (window.visible.left, left), MAX (window.visible.top, top),
                       MIN (window.visible.right, left + columns),
                       MIN (window.visible.bottom, top + rows) } };
}

GtopPane gtop_pane_part (GtopPane parent, int left, int top, int columns, int rows) {
  left = CLAMP (left, 0, parent.columns);
  top = CLAMP (top, 0, parent.rows);
  return seen_through (parent, left, top, CLAMP (columns, 0, parent.columns - left),
                       CLAMP (rows, 0, parent.rows - top));
}

GtopPane gtop_pane_scrolled (GtopPane window, int left, int top, int columns, int rows) {
  return seen_through (window, -left, -top, columns, rows);
}

gboolean gtop_pane_is_visible (GtopPane self) {
  return self.visible.left < self.visible.right && self.visible.top < self.visible.bottom;
}

void gtop_pane_set_target (GtopPane self, GtopTargetKind kind, int value) {
  if (self.canvas->targets && gtop_pane_is_visible (self))
    g_array_append_vals (self.canvas->targets, &(GtopTarget){ self.visible, kind, value }, 1);
}

static gboolean shows (GtopPane pane, int column, int row, int width) {
  return pane.left + column >= pane.visible.left && pane.left + column + width <= pane.visible.right &&
         pane.top + row >= pane.visible.top && pane.top + row < pane.visible.bottom;
}

static GtopCanvasCell *cell_at (GtopPane pane, int column, int row) {
  return &pane.canvas->cells[(pane.top + row) * pane.canvas->columns + pane.left + column];
}

/* The interface's own symbols, for a terminal that has only ASCII. */
static gunichar plain_symbol (gunichar character) {
  static const gunichar symbols[] = U"█▒░·▁▂▃▄▅▆▇▶▼▲─│┌┐└┘├┤┬┴┼←↑↓═║╔╗╚╝╤╧┊×▸▾▓┃";
  static const char plain[] = "#=!._.,-~+*>v^-|+++++++++<^v=|######:x+-%|";
  for (guint i = 0; symbols[i]; i++)
    if (symbols[i] == character)
      return plain[i];
  return character;
}

int gtop_pane_put (GtopPane self, int column, int row, GtopStyle style, gunichar character) {
  gboolean ascii = self.canvas->ascii;
  character = gtop_printable (ascii && character > 0x7f ? plain_symbol (character) : character, ascii);
  int width = gtop_character_width (character);
  if (width == 0 || !shows (self, column, row, width))
    return column + width;
  /* Drawing over half of a wide character blanks its other half. */
  GtopCanvasCell *cell = cell_at (self, column, row);
  if (!cell->character)
    cell[-1].character = ' ';
  if (self.left + column + width < self.canvas->columns && !cell[width].character)
    cell[width].character = ' ';
  cell[width - 1] = (GtopCanvasCell){ 0, style };
  *cell = (GtopCanvasCell){ character, style };
  return column + width;
}

void gtop_pane_fill (GtopPane self, GtopStyle style) {
  for (int row = self.visible.top; row < self.visible.bottom; row++)
    for (int column = self.visible.left; column < self.visible.right; column++)
      gtop_pane_put (self, column - self.left, row - self.top, style, ' ');
}

void gtop_pane_restyle (GtopPane self, GtopStyle style) {
  for (int row = self.visible.top; row < self.visible.bottom; row++)
    for (int column = self.visible.left; column < self.visible.right; column++)
      cell_at (self, column - self.left, row - self.top)->style = style;
}

int gtop_pane_text (GtopPane self, int column, int row, GtopStyle style, const char *text) {
  gboolean is_cut = column < self.columns && column + gtop_text_width (text) > self.columns;
  for (; *text && column < self.columns; text = g_utf8_next_char (text))
    column = gtop_pane_put (self, column, row, style, g_utf8_get_char (text));
  if (is_cut)
    gtop_pane_put (self, self.columns - 1, row, style, U'…');
  return column;
}

int gtop_pane_printf (GtopPane self, int column, int row, GtopStyle style, const char *format, ...) {
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return gtop_pane_text (self, column, row, style, text);
}

void gtop_pane_text_right (GtopPane self, int row, GtopStyle style, const char *text) {
  int column = self.columns - gtop_text_width (text);
  gtop_pane_text (self, MAX (column, 0), row, style, text);
}

/* The end of the longest start of @text that fits, at a space if there is one. */
static const char *line_end (const char *text, int columns) {
  const char *at = text, *space = NULL;
  for (int width = 0; *at; at = g_utf8_next_char (at)) {
    if (*at == ' ' && at > text)
      space = at;
    width += gtop_character_width (gtop_printable (g_utf8_get_char (at), FALSE));
    if (width > columns && at > text)
      return space ? space : at;
  }
  return at;
}

int gtop_pane_paragraph (GtopPane self, GtopStyle style, const char *text) {
  int row = 0;
  for (; *text; row++) {
    const char *end = line_end (text, self.columns);
    if (gtop_pane_is_visible (gtop_pane_row (self, row))) {
      g_autofree char *line = row == self.rows - 1 ? g_strdup (text) : g_strndup (text, end - text);
      gtop_pane_text (self, 0, row, style, line);
    }
    text = end + strspn (end, " ");
  }
  return row;
}

int gtop_pane_name (GtopPane self, GtopStyle style, const char *name) {
  int width = gtop_text_width (name), head = self.columns / 2;
  if (width <= self.columns)
    return gtop_pane_text (self, 0, 0, style, name);
  const char *tail = name;
  for (; *tail && width > self.columns - head; tail = g_utf8_next_char (tail))
    width -= gtop_character_width (gtop_printable (g_utf8_get_char (tail), FALSE));
  gtop_pane_text (gtop_pane_part (self, 0, 0, head, 1), 0, 0, style, name);
  return gtop_pane_text (self, head, 0, style, tail);
}

void gtop_pane_join (GtopPane self, int column, int row, GtopStyle style, guint directions) {
  static const gunichar pieces[] = U"   └ │┌├ ┘─┴┐┤┬┼"; /* by their GtopDirections */
  gunichar present = shows (self, column, row, 1) ? cell_at (self, column, row)->character : ' ';
  for (guint i = 0; present != ' ' && pieces[i]; i++)
    if (present == (self.canvas->ascii ? plain_symbol (pieces[i]) : pieces[i]))
      directions |= i;
  gtop_pane_put (self, column, row, style, pieces[directions]);
}

GtopPane gtop_pane_frame (GtopPane self, const char *title) {
  static const gunichar parts[3][4] = { U"┌─┐", U"│ │", U"└─┘" };
  for (int row = 0; row < self.rows; row++)
    for (int column = 0; column < self.columns; column++)
      gtop_pane_put (self, column, row, GTOP_STYLE_FAINT,
                     parts[(row > 0) + (row > 0 && row == self.rows - 1)]
                          [(column > 0) + (column > 0 && column == self.columns - 1)]);
  gtop_pane_printf (gtop_pane_part (self, 2, 0, self.columns - 4, 1), 0, 0, GTOP_STYLE_TITLE, " %s ", title);
  return gtop_pane_part (self, 2, 1, self.columns - 4, self.rows - 2);
}
