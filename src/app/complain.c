#include "app/complain.h"

#include "model/format.h"
#include "record/mask.h"

#include <stdio.h>

void gtop_complain (const char *format, ...) {
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_autofree char *masked = gtop_mask_secrets (text), *printable = gtop_printable_text (masked, FALSE, FALSE);
  (void) fprintf (stderr, "gst-top: %s\n", printable);
}

static void on_log (const char *domain, GLogLevelFlags level, const char *message, gpointer unused) {
  gtop_complain ("%s%s", level & G_LOG_LEVEL_WARNING ? "warning: " : "", message);
}

void gtop_complain_for_log (void) {
  g_log_set_handler (G_LOG_DOMAIN, G_LOG_LEVEL_WARNING | G_LOG_LEVEL_MESSAGE, on_log, NULL);
}
