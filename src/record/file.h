/* Where recordings go on disk. */
#pragma once

#include "record/base.h"

/* Makes @dir if need be, and in it a new file named after the time and this process. Nothing is overwritten.
 * Returns a descriptor, or -1 with @error. */
int gtop_recording_create (const char *dir, char **path, GError **error);
