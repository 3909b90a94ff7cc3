/* gst-top's own messages, on standard error. */
#pragma once

#include "record/base.h"

/* Prints a line after "gst-top: ", with no secret, and nothing that a terminal would act on. */
G_GNUC_PRINTF (1, 2) void gtop_complain (const char *format, ...);
/* From now on g_message and g_warning do the same, which is how the other folders complain. */
void gtop_complain_for_log (void);
