#include "export/table.h"

#include "export/wording.h"

#include <string.h>

#define MAX_NAME_WIDTH 48 /* a longer name pushes its own row out, and not every row */
#define GAP 2

typedef struct {
  GtopText text;
  int size, width; /* bytes, and columns */
} Cell;

/* The first row is the titles. */
typedef struct {
  guint n_rows, n_columns;
  Cell *cells; /* row by row, without the names */
  int *widths;
  int name_width;
} Table;

/* A cell's text is gst-top's own, so all that may need replacing is a unit or an arrow. */
static void make_ascii (char *text) {
  char *to = text;
  for (const char *at = text, *next; *at; at = next) {
    next = g_utf8_next_char (at);
    *to++ = (char) gtop_printable (g_utf8_get_char (at), TRUE);
  }
  *to = '\0';
}

static void measure (Cell *cell, gboolean ascii) {
  char *text = cell->text.text;
  cell->size = cell->width = (int) gtop_plain_length (text);
  if (!text[cell->size])
    return;
  if (ascii)
    make_ascii (text + cell->size);
  cell->width += gtop_text_width (text + cell->size);
  cell->size += (int) strlen (text + cell->size);
}

/* @element is NULL for the titles. */
static void fill_row (Table *self, guint row, const GtopMetric *const *columns, const GtopElement *element,
                      gboolean ascii) {
  for (guint i = 0; i < self->n_columns; i++) {
    Cell *cell = &self->cells[row * self->n_columns + i];
    if (element)
      cell->text = gtop_metric_text (columns[i], element);
    else
      g_strlcpy (cell->text.text, columns[i]->title, sizeof cell->text.text);
    measure (cell, ascii);
    self->widths[i] = MAX (self->widths[i], cell->width);
  }
}

/* @indent is the room that the row's name has left over. */
static void append_cells (GString *out, const Table *self, guint row, int indent) {
  const Cell *cells = &self->cells[row * self->n_columns];
  gsize start = out->len, size = indent;
  for (guint i = 0; i < self->n_columns; i++)
    size += GAP + self->widths[i] - cells[i].width + cells[i].size;
  char *at = memset (g_string_set_size (out, start + size + 1)->str + start, ' ', size);
  at += indent;
  for (guint i = 0; i < self->n_columns; i++)
    at = mempcpy (at + GAP + self->widths[i] - cells[i].width, cells[i].text.text, cells[i].size);
  *at = '\n';
}

/* Returns its width. */
static int append_name (GString *out, const GtopElement *element, gboolean ascii) {
  gsize start = out->len;
  gtop_append_printable (out, element ? element->label : gtop_metrics[0].title, ascii, FALSE);
  return gtop_text_width (out->str + start);
}

static const GtopElement *element_in (const GPtrArray *rows, guint row) {
  return row > 0 ? rows->pdata[row - 1] : NULL;
}

void gtop_append_table (GString *out, const GtopReport *report, const GtopMetric *const *columns,
                        guint max_rows) {
  g_autoptr (GPtrArray) rows = gtop_report_rows (report);
  if (rows->len == 0)
    return;
  Table self = { .n_rows = MIN (rows->len, max_rows) + 1 };
  while (columns[self.n_columns])
    self.n_columns++;
  self.cells = g_new (Cell, (gsize) self.n_rows * self.n_columns);
  self.widths = g_new0 (int, self.n_columns);
  g_autofree GtopBlame *blames = gtop_verdicts_by_element (report->verdicts, report->figures);
  g_autoptr (GString) scratch = g_string_new (NULL);
  for (guint row = 0; row < self.n_rows; row++) {
    int width = append_name (g_string_truncate (scratch, 0), element_in (rows, row), report->ascii);
    self.name_width = MAX (self.name_width, MIN (width, MAX_NAME_WIDTH));
    fill_row (&self, row, columns, element_in (rows, row), report->ascii);
  }
  g_string_append_c (out, '\n');
  for (guint row = 0; row < self.n_rows; row++) {
    const GtopElement *element = element_in (rows, row);
    g_string_append (out, element && blames[element->index].is_named ? "> " : "  ");
    int width = append_name (out, element, report->ascii);
    append_cells (out, &self, row, MAX (self.name_width - width, 0));
  }
  if (rows->len >= self.n_rows)
    g_string_append_printf (out, "  and %u more\n", rows->len + 1 - self.n_rows);
  g_free (self.cells);
  g_free (self.widths);
}
