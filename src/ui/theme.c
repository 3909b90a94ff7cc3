#include "ui/theme.h"

#include "ui/key_file.h"

static const struct {
  const char *key, *plain;
} roles[GTOP_N_STYLES] = {
  [GTOP_STYLE_TEXT] = { "text", "" },
  [GTOP_STYLE_FAINT] = { "faint", "dim" },
  [GTOP_STYLE_STRONG] = { "strong", "bold" },
  [GTOP_STYLE_TITLE] = { "title", "bold" },
  [GTOP_STYLE_GOOD] = { "good", "" },
  [GTOP_STYLE_WARNING] = { "warning", "bold" },
  [GTOP_STYLE_BAD] = { "bad", "bold" },
  [GTOP_STYLE_HEADING] = { "heading", "reverse" },
  [GTOP_STYLE_SORTED] = { "sorted", "reverse bold underline" },
  [GTOP_STYLE_SELECTED] = { "selected", "reverse" },
  [GTOP_STYLE_CPU] = { "cpu", "" },
  [GTOP_STYLE_WAIT] = { "wait", "" },
  [GTOP_STYLE_RUNNABLE] = { "runnable", "" },
  [GTOP_STYLE_CLOCK] = { "clock", "" },
  [GTOP_STYLE_BLOCKED] = { "blocked", "" },
  [GTOP_STYLE_STARVED] = { "starved", "dim" },
  [GTOP_STYLE_QUEUE] = { "queue", "" },
  [GTOP_STYLE_HISTORY] = { "history", "" },
  [GTOP_STYLE_KEY] = { "key", "bold" },
  [GTOP_STYLE_KEY_LABEL] = { "key-label", "reverse" },
};

static gboolean parse_colour (const char *word, short *out) {
  static const char *const names[] = { "default", "black",   "red",  "green", "yellow",
                                       "blue",    "magenta", "cyan", "white" };
  guint64 number;
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (word, names[i])) {
      *out = (short) (i - 1);
      return TRUE;
    }
  if (!g_ascii_string_to_unsigned (word, 10, 0, 255, &number, NULL))
    return FALSE;
  *out = (short) number;
  return TRUE;
}

/* Such as "bold white on blue". Returns: (transfer full): the word that is wrong, or NULL. */
static char *parse_look (const char *text, GtopLook *look) {
  /* Text that is pasted from a page may have other spaces. */
  g_autofree char *valid = g_utf8_make_valid (text, -1),
                  *plain = g_utf8_normalize (valid, -1, G_NORMALIZE_NFKC),
                  *lower = g_ascii_strdown (plain, -1);
  g_auto (GStrv) words = g_strsplit_set (lower, " \t", -1);
  *look = (GtopLook){ .foreground = -1, .background = -1 };
  short *colour = &look->foreground;
  for (char **word = words; *word; word++) {
    if (g_str_equal (*word, "on"))
      colour = &look->background;
    else if (g_str_equal (*word, "bold"))
      look->bold = TRUE;
    else if (g_str_equal (*word, "dim"))
      look->dim = TRUE;
    else if (g_str_equal (*word, "reverse"))
      look->reverse = TRUE;
    else if (g_str_equal (*word, "underline"))
      look->underline = TRUE;
    else if (**word && !parse_colour (*word, colour))
      return g_strdup (*word);
  }
  return NULL;
}

GtopTheme gtop_theme_plain (void) {
  GtopTheme theme;
  for (guint i = 0; i < GTOP_N_STYLES; i++)
    g_free (parse_look (roles[i].plain, &theme.looks[i]));
  return theme;
}

static gboolean load_role (const char *key, const char *value, gpointer data, GError **error) {
  GtopTheme *self = data;
  for (guint i = 0; i < GTOP_N_STYLES; i++) {
    if (!g_str_equal (roles[i].key, key))
      continue;
    g_autofree char *wrong = parse_look (value, &self->looks[i]);
    if (wrong)
      g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT,
                   "key \"%s\": \"%s\" is not a colour, bold, dim, reverse or underline", key, wrong);
    return !wrong;
  }
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT,
               "key \"%s\" is not a style; the default theme lists them all", key);
  return FALSE;
}

gboolean gtop_theme_load (GtopTheme *self, const char *path, GError **error) {
  GtopTheme theme = gtop_theme_plain ();
  if (!gtop_key_file_read (path, "Styles", load_role, &theme, error)) {
    g_prefix_error (error, "theme %s: ", path);
    return FALSE;
  }
  *self = theme;
  return TRUE;
}

short gtop_colour_fit (short colour, int n_colours) {
  if (colour < n_colours)
    return colour;
  if (colour < 16)
    return (short) (colour - 8);
  if (colour >= 232)
    return colour >= 244 ? 7 : 0; /* greys become white or black */
  int red = (colour - 16) / 36, green = (colour - 16) / 6 % 6, blue = (colour - 16) % 6;
  int half = MAX (MAX (red, green), blue) / 2;
  return (short) ((red > half) | (green > half) << 1 | (blue > half) << 2);
}
