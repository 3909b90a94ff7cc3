#include "ui/settings.h"

#include "ui/key_file.h"

#define GROUP "Dashboard"

GtopSettings gtop_settings_default (void) {
  return (GtopSettings){ .sort = gtop_metric_find ("busy"), .uses_mouse = TRUE };
}

static gboolean refuse (const char *key, const char *value, const char *expected, GError **error) {
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "key \"%s\": \"%s\" is not %s", key, value, expected);
  return FALSE;
}

static gboolean take_switch (gboolean *out, const char *key, const char *value, GError **error) {
  *out = g_ascii_strcasecmp (value, "true") == 0;
  return *out || g_ascii_strcasecmp (value, "false") == 0 || refuse (key, value, "true or false", error);
}

static gboolean take_metric (const GtopMetric **out, const char *key, const char *value, GError **error) {
  g_autofree char *lower = g_ascii_strdown (value, -1); /* headings are in capitals */
  *out = gtop_metric_find (lower);
  return *out || refuse (key, value, "the key of a metric, as --sort takes them", error);
}

static gboolean take_columns (GtopSettings *self, GtopColumnChoice choice, const char *key, const char *value,
                              GError **error) {
  g_auto (GStrv) words = g_strsplit_set (value, ";, \t", -1);
  for (char **word = words; *word; word++) {
    const GtopMetric *metric = NULL;
    if (**word && !take_metric (&metric, key, *word, error))
      return FALSE;
    if (metric && metric->read)
      self->columns[metric - gtop_metrics] = choice;
  }
  return TRUE;
}

static gboolean take (const char *key, const char *value, gpointer data, GError **error) {
  GtopSettings *self = data;
  if (g_str_equal (key, "inverted"))
    return take_switch (&self->inverted, key, value, error);
  if (g_str_equal (key, "tree"))
    return take_switch (&self->as_tree, key, value, error);
  if (g_str_equal (key, "mouse"))
    return take_switch (&self->uses_mouse, key, value, error);
  if (g_str_equal (key, "sort"))
    return take_metric (&self->sort, key, value, error);
  if (g_str_equal (key, "show") || g_str_equal (key, "hide"))
    return take_columns (self, g_str_equal (key, "show") ? GTOP_COLUMN_SHOWN : GTOP_COLUMN_HIDDEN, key, value,
                         error);
  if (g_str_equal (key, "theme"))
    return g_strlcpy (self->theme, value, sizeof self->theme) < sizeof self->theme ||
           refuse (key, value, "short enough for a theme's name", error);
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT,
               "key \"%s\" is none of sort, inverted, tree, mouse, show, hide and theme", key);
  return FALSE;
}

gboolean gtop_settings_load (GtopSettings *self, const char *path, GError **error) {
  GtopSettings loaded = *self;
  if (g_file_test (path, G_FILE_TEST_EXISTS) && !gtop_key_file_read (path, GROUP, take, &loaded, error)) {
    g_prefix_error (error, "settings %s: ", path);
    return FALSE;
  }
  *self = loaded;
  return TRUE;
}

static void append_columns (GString *text, const GtopSettings *self, const char *key,
                            GtopColumnChoice choice) {
  g_string_append_printf (text, "%s=", key);
  for (guint i = 0; gtop_metrics[i].key; i++)
    if (self->columns[i] == choice)
      g_string_append_printf (text, "%s;", gtop_metrics[i].key);
  g_string_append_c (text, '\n');
}

char *gtop_settings_to_text (const GtopSettings *self) {
  static const char *const words[] = { "false", "true" };
  GString *text =
      g_string_new ("# gst-top writes this file again whenever a setting was changed in the dashboard.\n");
  g_autofree char *theme = gtop_key_file_quote (self->theme);
  g_string_append_printf (text, "[" GROUP "]\nsort=%s\ninverted=%s\ntree=%s\nmouse=%s\ntheme=%s\n",
                          self->sort->key, words[self->inverted], words[self->as_tree],
                          words[self->uses_mouse], theme);
  append_columns (text, self, "show", GTOP_COLUMN_SHOWN);
  append_columns (text, self, "hide", GTOP_COLUMN_HIDDEN);
  return g_string_free (text, FALSE);
}

gboolean gtop_parse_seconds (const char *text, double least, double most, guint64 *ns) {
  char *end;
  double seconds = g_ascii_strtod (text, &end);
  if (*end || !(seconds >= least && seconds <= most))
    return FALSE;
  *ns = (guint64) nearbyint (seconds * GTOP_SECOND);
  return TRUE;
}
