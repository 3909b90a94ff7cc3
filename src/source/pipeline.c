#include "source/pipeline.h"

#include "record/mask.h"

#include <string.h>
#include <unistd.h>

static const char *const stdout_names[] = { "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", NULL };

static gboolean has_property (GObject *object, const char *name, GType type) {
  const GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (object), name);
  return spec && spec->value_type == type && (spec->flags & G_PARAM_READABLE);
}

static void keep_element (const GValue *value, gpointer elements) {
  g_ptr_array_add (elements, g_value_dup_object (value));
}

/* Returns: (transfer full): @pipeline and all that is in it. */
static GPtrArray *list_elements (GstElement *pipeline) {
  g_autoptr (GstIterator) iterator = gst_bin_iterate_recurse (GST_BIN (pipeline));
  GPtrArray *elements = g_ptr_array_new_with_free_func (gst_object_unref);
  while (gst_iterator_foreach (iterator, keep_element, elements) == GST_ITERATOR_RESYNC) {
    g_ptr_array_set_size (elements, 0);
    gst_iterator_resync (iterator);
  }
  g_ptr_array_add (elements, gst_object_ref (pipeline));
  return elements;
}

/* Returns: (transfer full) (nullable): where a sink writes. */
static char *location_of (GObject *element) {
  char *location = NULL;
  int fd = -1;
  if (!GST_OBJECT_FLAG_IS_SET (element, GST_ELEMENT_FLAG_SINK))
    return NULL;
  if (has_property (element, "fd", G_TYPE_INT))
    g_object_get (element, "fd", &fd, NULL);
  if (fd != STDOUT_FILENO && has_property (element, "location", G_TYPE_STRING))
    g_object_get (element, "location", &location, NULL);
  return fd == STDOUT_FILENO ? g_strdup (stdout_names[0]) : location;
}

gboolean gtop_pipeline_writes_stdout (GstElement *pipeline) {
  g_autoptr (GPtrArray) elements = list_elements (pipeline);
  GTOP_EACH (GObject, element, elements) {
    g_autofree char *location = location_of (element);
    if (location && g_strv_contains (stdout_names, location))
      return TRUE;
  }
  return FALSE;
}

char *gtop_pipeline_output_files (GstElement *pipeline) {
  g_autoptr (GPtrArray) elements = list_elements (pipeline);
  GString *files = g_string_new (NULL);
  GTOP_EACH (GObject, element, elements) {
    g_autofree char *location = location_of (element);
    gboolean appends = FALSE;
    if (!location || strstr (location, "://") || g_str_equal (location, "/dev/null") ||
        g_strv_contains (stdout_names, location))
      continue;
    if (has_property (element, "append", G_TYPE_BOOLEAN))
      g_object_get (element, "append", &appends, NULL);
    if (!appends)
      g_string_append_printf (files, "%s%s", files->len ? ", " : "", location);
  }
  return g_string_free (files, files->len == 0);
}

static gboolean has_path (GstObject *object, const char *path, gsize size) {
  g_autofree char *real_name = gst_object_get_name (object), *name = gtop_mask_secrets (real_name);
  g_autoptr (GstObject) parent = gst_object_get_parent (object);
  gsize length = strlen (name);
  if (length > size || memcmp (path + size - length, name, length) != 0)
    return FALSE;
  return parent
             ? length < size && path[size - length - 1] == '/' && has_path (parent, path, size - length - 1)
             : length == size;
}

GstElement *gtop_pipeline_find (GstElement *pipeline, const char *path) {
  g_autoptr (GPtrArray) elements = list_elements (pipeline);
  GTOP_EACH (GstObject, element, elements)
    if (has_path (element, path, strlen (path)))
      return gst_object_ref (element);
  return NULL;
}

/* By type, and then by number: all of a type have the same word before it. */
static int compare_serials (gconstpointer left, gconstpointer right) {
  const GstObject *a = *(GstObject *const *) left, *b = *(GstObject *const *) right;
  int by_type = strcmp (G_OBJECT_TYPE_NAME (a), G_OBJECT_TYPE_NAME (b)),
      by_length = (int) strlen (a->name) - (int) strlen (b->name);
  return by_type ? by_type : by_length ? by_length : strcmp (a->name, b->name);
}

/* Returns: (transfer full): the elements that @text makes and does not name, by compare_serials. */
static GPtrArray *list_unnamed (GstElement *pipeline, const char *text) {
  g_autoptr (GRegex) naming =
      g_regex_new ("(?<![\\w-])name\\s*=\\s*(?|\"([^\"]*)|'([^']*)|((?:\\\\.|\\S)+))", G_REGEX_RAW, 0, NULL);
  g_autoptr (GHashTable) typed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (naming, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree char *name = g_match_info_fetch (match, 1);
    g_hash_table_add (typed, g_strcompress (name));
  }
  GPtrArray *elements = list_elements (pipeline);
  for (guint i = elements->len; i-- > 0;) {
    GstObject *element = elements->pdata[i];
    gboolean is_in_text = TRUE;
    for (GstObject *bin = element->parent; bin; bin = bin->parent)
      is_in_text &= G_OBJECT_TYPE (bin) == GST_TYPE_BIN || G_OBJECT_TYPE (bin) == GST_TYPE_PIPELINE;
    if (!is_in_text || g_hash_table_contains (typed, element->name))
      g_ptr_array_remove_index_fast (elements, i);
  }
  g_ptr_array_sort (elements, compare_serials);
  return elements;
}

void gtop_pipeline_inherit_names (GstElement *pipeline, const char *text, GstElement *old,
                                  const char *old_text) {
  g_autoptr (GPtrArray) heirs = list_unnamed (pipeline, text), elders = list_unnamed (old, old_text);
  for (guint i = 0, j = 0; i < heirs->len && j < elders->len;) {
    GstObject *heir = heirs->pdata[i], *elder = elders->pdata[j];
    int order = strcmp (G_OBJECT_TYPE_NAME (heir), G_OBJECT_TYPE_NAME (elder));
    if (order == 0) { /* gst_object_set_name refuses an object that has a parent */
      g_free (heir->name);
      heir->name = g_strdup (elder->name);
    }
    i += order <= 0;
    j += order >= 0;
  }
}
