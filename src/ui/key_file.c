#include "ui/key_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define MAX_BYTES 65536
#define BYTE_ORDER_MARK "\xef\xbb\xbf" /* as Windows editors begin a file */

/* Returns: (transfer full) (nullable) */
static char *read_text (const char *path, GError **error) {
  g_autofree char *text = g_malloc0 (MAX_BYTES + 2);
  FILE *file = fopen (path, "re");
  gsize size = file ? fread (text, 1, MAX_BYTES + 1, file) : 0;
  const char *problem = !file || ferror (file) ? g_strerror (errno)
                        : size > MAX_BYTES     ? "it is larger than the limit of 64 KiB"
                        : strlen (text) < size ? "it is not UTF-8 text"
                                               : NULL;
  if (file)
    (void) fclose (file);
  if (problem)
    g_set_error_literal (error, GTOP_ERROR, GTOP_ERROR_INPUT, problem);
  return problem ? NULL : g_steal_pointer (&text);
}

/* Returns: (transfer full) */
static char *replace (const char *text, const char *pattern, const char *replacement) {
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  char *changed = g_regex_replace (regex, text, -1, 0, replacement, 0, NULL);
  return changed ? changed : g_strdup (text);
}

/* Returns: (transfer full) */
static char *unquote (const char *value) {
  return g_strstrip (
      replace (value, "^(?|\"([^\"]*)\" *|'([^']*)' *|(.*?))(?:(?<!\\S)#(?:\\s.*)?)?$", "\\1"));
}

char *gtop_key_file_quote (const char *value) {
  g_autofree char *bare = unquote (value);
  return g_strdup_printf (g_str_equal (bare, value) ? "%s" : strchr (value, '"') ? "'%s'" : "\"%s\"", value);
}

static gboolean read_group (GKeyFile *file, const char *group, GtopKeyFunc take, gpointer data,
                            GError **error) {
  g_auto (GStrv) keys = g_key_file_get_keys (file, group, NULL, NULL);
  for (char **key = keys; *key; key++) {
    g_autofree char *written = g_key_file_get_value (file, group, *key, NULL), *value = unquote (written),
                    *lower = g_ascii_strdown (*key, -1);
    if (!take (lower, value, data, error))
      return FALSE;
  }
  return TRUE;
}

gboolean gtop_key_file_read (const char *path, const char *group, GtopKeyFunc take, gpointer data,
                             GError **error) {
  g_autofree char *saved = read_text (path, error);
  if (!saved)
    return FALSE;
  g_strdelimit (saved, "\r", '\n');
  gsize mark = g_str_has_prefix (saved, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;
  g_autofree char *text = replace (saved + mark, "(?m)^[ \t]*+;", "#"); /* the comments of other INI files */
  g_autoptr (GKeyFile) file = g_key_file_new ();
  if (!g_key_file_load_from_data (file, text, strlen (text), G_KEY_FILE_NONE, error))
    return FALSE;
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  for (char **found = groups; *found; found++) {
    if (g_ascii_strcasecmp (*found, group) != 0) {
      g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "[%s] is unknown; the keys belong under [%s]", *found,
                   group);
      return FALSE;
    }
    if (!read_group (file, *found, take, data, error))
      return FALSE;
  }
  return TRUE;
}
