#include "source/description.h"

#include "record/mask.h"

#include <string.h>
#include <unistd.h>

#define MEDIA_TYPE "[[:alnum:]-]+/[[:alnum:]-]+"

static const char *const stdout_names[] = { "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", NULL };

char *gtop_description_join (const char *const *words) {
  if (words[0] && !words[1])
    return g_strstrip (g_strdup (words[0]));
  /* As for gst-launch-1.0, a space inside a word is part of it. */
  GString *text = g_string_new (NULL);
  for (const char *const *word = words; *word; word++) {
    gboolean is_quoted = FALSE;
    if (word != words)
      g_string_append_c (text, ' ');
    for (const char *at = *word; *at; at++) {
      if (*at == '"' && (!is_quoted || at[-1] != '\\'))
        is_quoted = !is_quoted;
      if (*at == ' ' && !is_quoted)
        g_string_append_c (text, '\\');
      g_string_append_c (text, *at);
    }
  }
  return g_string_free (text, FALSE);
}

static gboolean is_too_large (const char *description) {
  guint links = 0;
  for (const char *at = description; (at = strchr (at, '!')); at++)
    links++;
  return links >= 2 * GTOP_MAX_ELEMENTS;
}

GstElement *gtop_description_parse (const char *description, GError **error) {
  if (is_too_large (description)) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT,
                 "the pipeline has more than the %d elements that gst-top can follow", GTOP_MAX_ELEMENTS);
    return NULL;
  }
  g_autoptr (GError) complaint = NULL;
  GstElement *parsed = gst_parse_launch (description, &complaint);
  g_autoptr (GstElement) element = parsed ? gst_object_ref_sink (parsed) : NULL;
  if (complaint || !element) {
    gboolean is_missing = g_error_matches (complaint, GST_PARSE_ERROR, GST_PARSE_ERROR_NO_SUCH_ELEMENT);
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot build the pipeline: %s%s",
                 complaint ? complaint->message : "it is empty",
                 is_missing ? " (gst-inspect-1.0 lists the installed ones)" : "");
    return NULL;
  }
  if (GST_IS_PIPELINE (element))
    return g_steal_pointer (&element);
  GstElement *pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  gst_bin_add (GST_BIN (pipeline), element);
  return pipeline;
}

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

char *gtop_description_with_caps (const char *text, GstElement *element, const char *caps) {
  g_autoptr (GRegex) bare = g_regex_new ("!\\s*(" MEDIA_TYPE "[^!\\\\]*?)\\s*(?=!)", G_REGEX_RAW, 0, NULL);
  g_autoptr (GstCaps) present = NULL;
  g_autoptr (GMatchInfo) match = NULL;
  int start = 0, end = 0, n_found = 0;
  if (g_strcmp0 (G_OBJECT_TYPE_NAME (element), "GstCapsFilter") != 0 ||
      !g_regex_match_simple ("^" MEDIA_TYPE "[^!\\\\]*$", caps, 0, 0))
    return NULL;
  g_object_get (element, "caps", &present, NULL);
  for (g_regex_match (bare, text, 0, &match); present && g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree char *typed = g_match_info_fetch (match, 1);
    g_autoptr (GstCaps) read = gst_caps_from_string (typed);
    if (read && gst_caps_is_equal (read, present))
      n_found += g_match_info_fetch_pos (match, 1, &start, &end);
  }
  return n_found == 1 ? g_strdup_printf ("%.*s%s%s", start, text, caps, text + end) : NULL;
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
