#include "ui/key_file.h"

gboolean gtop_key_file_read (const char *path, const char *group, GtopKeyFunc take, gpointer data,
                             GError **error) {
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *text = NULL;
  gsize size;
  if (!g_file_get_contents (path, &text, &size, error))
    return FALSE;
  if (size == 0) /* made with touch, and not yet filled in */
    return TRUE;
  gsize mark = g_str_has_prefix (text, "\xef\xbb\xbf") ? 3 : 0; /* as Windows editors begin a file */
  if (!g_key_file_load_from_data (file, text + mark, size - mark, G_KEY_FILE_NONE, error))
    return FALSE;
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  for (char **other = groups; *other; other++)
    if (!g_str_equal (*other, group)) {
      g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "[%s] is unknown; the keys belong under [%s]", *other,
                   group);
      return FALSE;
    }
  g_auto (GStrv) keys = g_key_file_get_keys (file, group, NULL, error);
  for (char **key = keys; key && *key; key++) {
    g_autofree char *value = g_key_file_get_value (file, group, *key, NULL);
    if (!take (*key, g_strstrip (value), data, error))
      return FALSE;
  }
  return keys != NULL;
}
