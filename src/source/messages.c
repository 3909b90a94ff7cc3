#include "source/messages.h"

#include <string.h>

/* Debug text starts with a line that names a place in GStreamer's source. */
static void append_report (GString *text, GstMessage *message,
                           void (*parse) (GstMessage *, GError **, char **)) {
  g_autoptr (GError) error = NULL;
  g_autofree char *debug = NULL;
  parse (message, &error, &debug);
  const char *line_end = debug ? strchr (debug, '\n') : NULL, *detail = line_end ? line_end + 1 : debug;
  g_string_append (text, error->message);
  if (detail && *detail && !strstr (error->message, detail))
    g_string_append_printf (text, " (%s)", detail);
}

/* Only numbers and texts: a field may hold a whole frame. */
static gboolean append_field (GQuark name, const GValue *value, gpointer text) {
  GType kind = G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value));
  g_autofree char *shown =
      kind >= G_TYPE_BOOLEAN && kind <= G_TYPE_STRING ? gst_value_serialize (value) : NULL;
  if (shown)
    g_string_append_printf (text, " %s=%s", g_quark_to_string (name), shown);
  return TRUE;
}

char *gtop_message_describe (GstMessage *message) {
  g_autoptr (GString) text = g_string_new (NULL);
  const GstStructure *fields = gst_message_get_structure (message);
  GstState before, state;
  int percent;
  if (!GST_MESSAGE_SRC (message))
    return NULL;
  switch (GST_MESSAGE_TYPE (message)) {
  case GST_MESSAGE_STREAM_STATUS:
  case GST_MESSAGE_TAG: /* parsers keep sending their bit rate */
  case GST_MESSAGE_PROPERTY_NOTIFY: return NULL;
  case GST_MESSAGE_ERROR: append_report (text, message, gst_message_parse_error); break;
  case GST_MESSAGE_WARNING: append_report (text, message, gst_message_parse_warning); break;
  case GST_MESSAGE_INFO: append_report (text, message, gst_message_parse_info); break;
  case GST_MESSAGE_EOS: g_string_append (text, "end of stream"); break;
  case GST_MESSAGE_QOS: g_string_append (text, "a buffer came too late (qos)"); break;
  case GST_MESSAGE_BUFFERING:
    gst_message_parse_buffering (message, &percent);
    g_string_printf (text, "buffering, %d%%", percent);
    break;
  case GST_MESSAGE_STATE_CHANGED:
    if (!GST_IS_PIPELINE (GST_MESSAGE_SRC (message)))
      return NULL;
    gst_message_parse_state_changed (message, &before, &state, NULL);
    g_string_printf (text, "%s → %s", gst_element_state_get_name (before),
                     gst_element_state_get_name (state));
    break;
  case GST_MESSAGE_ELEMENT:
  case GST_MESSAGE_APPLICATION:
    g_string_append (text, fields ? gst_structure_get_name (fields) : GST_MESSAGE_TYPE_NAME (message));
    if (fields)
      gst_structure_foreach (fields, append_field, text);
    break;
  default: g_string_append (text, GST_MESSAGE_TYPE_NAME (message));
  }
  return g_strdelimit (g_strdup_printf ("%s: %s", GST_MESSAGE_SRC_NAME (message), text->str), "\n", ' ');
}
