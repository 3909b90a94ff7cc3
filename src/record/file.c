#include "record/file.h"

#include "record/codec.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int gtop_recording_create (const char *dir, char **path, GError **error) {
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *stamp = g_date_time_format (now, "%Y%m%dT%H%M%S");
  int fd = -1;
  gboolean may_retry = g_mkdir_with_parents (dir, 0777) == 0;
  for (guint attempt = 0; may_retry && fd < 0; attempt++) {
    g_free (*path);
    *path = g_strdup_printf ("%s/%s.%03dZ-%d-%u" GTOP_RECORDING_SUFFIX, dir, stamp,
                             g_date_time_get_microsecond (now) / 1000, (int) getpid (), attempt);
    fd = open (*path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    may_retry = errno == EEXIST;
  }
  if (fd < 0)
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot record in %s: %s", dir, g_strerror (errno));
  return fd;
}
