#include "source/description.h"

#include <string.h>
#include <unistd.h>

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

/* Returns 0 for a sink that writes to standard output. */
static int compare_to_stdout (gconstpointer value, gconstpointer unused) {
  static const char *const names[] = { "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", NULL };
  GObject *element = g_value_get_object (value);
  g_autofree char *location = NULL;
  int fd = -1;
  if (!GST_OBJECT_FLAG_IS_SET (element, GST_ELEMENT_FLAG_SINK))
    return 1;
  if (has_property (element, "fd", G_TYPE_INT))
    g_object_get (element, "fd", &fd, NULL);
  if (has_property (element, "location", G_TYPE_STRING))
    g_object_get (element, "location", &location, NULL);
  return fd != STDOUT_FILENO && !(location && g_strv_contains (names, location));
}

gboolean gtop_pipeline_writes_stdout (GstElement *pipeline) {
  g_autoptr (GstIterator) elements = gst_bin_iterate_recurse (GST_BIN (pipeline));
  g_auto (GValue) found = G_VALUE_INIT;
  return gst_iterator_find_custom (elements, compare_to_stdout, &found, NULL);
}
