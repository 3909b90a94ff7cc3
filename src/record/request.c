#include "record/request.h"

#define PROTOCOL "gst-top/1"
#define MIN_INTERVAL_NS (10 * GTOP_MS)
#define MAX_INTERVAL_NS (86400 * GTOP_SECOND)

char *gtop_request_format (const GtopRequest *self) {
  return g_strdup_printf (PROTOCOL " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, self->interval_ns,
                          self->origin_ns);
}

gboolean gtop_request_parse (GtopRequest *self, const char *line) {
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  return g_strv_length (words) >= 3 && g_str_equal (words[0], PROTOCOL) &&
         g_ascii_string_to_unsigned (words[1], 10, MIN_INTERVAL_NS, MAX_INTERVAL_NS, &self->interval_ns,
                                     NULL) &&
         g_ascii_string_to_unsigned (words[2], 10, 0, G_MAXINT64, &self->origin_ns, NULL);
}

guint64 gtop_request_next_due (const GtopRequest *self, guint64 after_ns) {
  return self->origin_ns +
         (gtop_minus (after_ns, self->origin_ns) / self->interval_ns + 1) * self->interval_ns;
}
