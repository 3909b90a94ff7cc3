#include "source/description.h"

#include <string.h>

#define MEDIA_TYPE "[[:alnum:]-]+/[[:alnum:]-]+"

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
