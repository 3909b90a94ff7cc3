/* Bus messages as lines of text. */
#pragma once

#include <gst/gst.h>

/* Returns: (transfer full) (nullable): "ELEMENT: what it says"; NULL for routine ones that tell nobody
 * anything. */
char *gtop_message_describe (GstMessage *message);
