#include "export/json_writer.h"

#include "export/wording.h"

#include <string.h>

#define INDENT 2

static void append_escaped (GString *out, gunichar character) {
  static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
  const char *found = character < 0x80 ? strchr (special, (int) character) : NULL;
  if (found)
    g_string_append_c (g_string_append_c (out, '\\'), letters[found - special]);
  else if (g_unichar_iscntrl (character))
    g_string_append_printf (out, "\\u%04x", character);
  else
    g_string_append_unichar (out, character);
}

void gtop_json_quote (GString *out, const char *text) {
  g_string_append_c (out, '"');
  gsize plain = gtop_plain_length (text);
  if (!text[plain] && !strpbrk (text, "\"\\")) {
    g_string_append_len (out, text, (gssize) plain);
  } else {
    g_autofree char *valid = g_utf8_make_valid (text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char (at))
      append_escaped (out, g_utf8_get_char (at));
  }
  g_string_append_c (out, '"');
}

static void break_line (const GtopJson *self) {
  if (!self->is_pretty)
    return;
  g_string_append_c (self->out, '\n');
  for (guint i = 0; i < INDENT * self->depth; i++)
    g_string_append_c (self->out, ' ');
}

/* Returns where the value goes. */
static GString *begin_value (GtopJson *self, const char *name) {
  GString *out = self->out;
  if (self->has_members)
    g_string_append_c (out, ',');
  self->has_members = TRUE;
  if (self->depth > 0)
    break_line (self);
  if (!name)
    return out;
  g_string_append (g_string_append_c (out, '"'), name);
  g_string_append_c (out, '"');
  return self->is_pretty ? g_string_append (out, " : ") : g_string_append_c (out, ':');
}

static void open_with (GtopJson *self, const char *name, char bracket) {
  g_string_append_c (begin_value (self, name), bracket);
  self->depth++;
  self->has_members = FALSE;
}

static void close_with (GtopJson *self, char bracket) {
  self->depth--;
  if (self->has_members)
    break_line (self);
  self->has_members = TRUE;
  g_string_append_c (self->out, bracket);
  if (self->depth == 0)
    g_string_append_c (self->out, '\n');
}

void gtop_json_open_object (GtopJson *self, const char *name) {
  open_with (self, name, '{');
}

void gtop_json_open_array (GtopJson *self, const char *name) {
  open_with (self, name, '[');
}

void gtop_json_close_object (GtopJson *self) {
  close_with (self, '}');
}

void gtop_json_close_array (GtopJson *self) {
  close_with (self, ']');
}

void gtop_json_null (GtopJson *self, const char *name) {
  g_string_append (begin_value (self, name), "null");
}

void gtop_json_boolean (GtopJson *self, const char *name, gboolean value) {
  g_string_append (begin_value (self, name), value ? "true" : "false");
}

void gtop_json_text (GtopJson *self, const char *name, const char *text) {
  if (text)
    gtop_json_quote (begin_value (self, name), text);
  else
    gtop_json_null (self, name);
}

void gtop_json_number (GtopJson *self, const char *name, double value, gboolean is_whole) {
  double rounded = gtop_export_round (value, is_whole);
  if (!isfinite (rounded))
    gtop_json_null (self, name);
  else if (rounded == nearbyint (rounded) && fabs (rounded) < 9e18) /* every digit, and no exponent */
    g_string_append (begin_value (self, name), gtop_format_fixed (rounded + 0.0, 0).text);
  else
    gtop_export_number (begin_value (self, name), rounded);
}
