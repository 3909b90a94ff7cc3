#include "export/json_writer.h"

#include "export/wording.h"

#include <string.h>
#include <yajl/yajl_gen.h>

struct GtopJson {
  yajl_gen generator;
  GString *out, *number;
  gboolean is_pretty;
  gboolean is_unusual; /* the text that is being written is more than plain ASCII */
};

/* JSON allows DEL and the C1 controls as they are, but a terminal acts on them. */
static void append (void *data, const char *piece, size_t length) {
  const GtopJson *self = data;
  if (length == 1 && !self->is_unusual)
    g_string_append_c (self->out, *piece);
  else if (!self->is_unusual)
    g_string_append_len (self->out, piece, (gssize) length);
  for (const char *at = piece; self->is_unusual && at < piece + length; at = g_utf8_next_char (at)) {
    gunichar character = g_utf8_get_char (at);
    if (character > ' ' && g_unichar_iscntrl (character))
      g_string_append_printf (self->out, "\\u%04x", character);
    else
      g_string_append_unichar (self->out, character);
  }
}

GtopJson *gtop_json_new (GString *out, gboolean is_pretty) {
  GtopJson *self = g_new (GtopJson, 1);
  *self = (GtopJson){ yajl_gen_alloc (NULL), out, g_string_new (NULL), is_pretty, FALSE };
  yajl_gen_config (self->generator, yajl_gen_print_callback, append, self);
  yajl_gen_config (self->generator, yajl_gen_beautify, is_pretty);
  yajl_gen_config (self->generator, yajl_gen_indent_string, "  ");
  return self;
}

void gtop_json_free (GtopJson *self) {
  if (!self->is_pretty)
    g_string_append_c (self->out, '\n');
  yajl_gen_free (self->generator);
  g_string_free (self->number, TRUE);
  g_free (self);
}

/* Puts nothing for NULL. Returns where the next value goes. */
static yajl_gen put_string (const GtopJson *self, const char *text) {
  if (text)
    yajl_gen_string (self->generator, (const guchar *) text, strlen (text));
  return self->generator;
}

void gtop_json_open_object (GtopJson *self, const char *name) {
  yajl_gen_map_open (put_string (self, name));
}

void gtop_json_open_array (GtopJson *self, const char *name) {
  yajl_gen_array_open (put_string (self, name));
}

void gtop_json_close_object (GtopJson *self) {
  yajl_gen_map_close (self->generator);
}

void gtop_json_close_array (GtopJson *self) {
  yajl_gen_array_close (self->generator);
  /* yajl gives an empty array three lines. */
  gsize end = self->out->len - 1;
  while (g_ascii_isspace (self->out->str[end - 1]))
    end--;
  if (self->out->str[end - 1] == '[')
    g_string_append_c (g_string_truncate (self->out, end), ']');
}

void gtop_json_null (GtopJson *self, const char *name) {
  yajl_gen_null (put_string (self, name));
}

void gtop_json_boolean (GtopJson *self, const char *name, gboolean value) {
  yajl_gen_bool (put_string (self, name), value);
}

void gtop_json_text (GtopJson *self, const char *name, const char *text) {
  if (!text) {
    gtop_json_null (self, name);
    return;
  }
  put_string (self, name);
  self->is_unusual = text[gtop_plain_length (text)] != '\0';
  g_autofree char *valid = self->is_unusual ? g_utf8_make_valid (text, -1) : NULL;
  put_string (self, valid ? valid : text);
  self->is_unusual = FALSE;
}

void gtop_json_number (GtopJson *self, const char *name, double value, gboolean is_whole) {
  double rounded = gtop_export_round (value, is_whole);
  if (!isfinite (rounded)) {
    gtop_json_null (self, name);
    return;
  }
  g_string_truncate (self->number, 0);
  if (rounded == nearbyint (rounded) && fabs (rounded) < 9e18) /* every digit, and no exponent */
    g_string_append (self->number, gtop_format_fixed (rounded + 0.0, 0).text);
  else
    gtop_export_number (self->number, rounded);
  yajl_gen_number (put_string (self, name), self->number->str, self->number->len);
}
