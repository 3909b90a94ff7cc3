#include "source/stream.h"

#include "record/codec.h"

#include <errno.h>
#include <unistd.h>

gboolean gtop_stream_read (int fd, void (*on_tick) (GtopTick *tick, gpointer data), gpointer data,
                           GError **error) {
  g_autoptr (GtopDecoder) decoder = gtop_decoder_new ();
  GError *failure = NULL;
  guint8 bytes[16384];
  for (ssize_t got; !failure && (got = read (fd, bytes, sizeof bytes)) != 0;) {
    if (got < 0 && errno != EINTR)
      failure = g_error_new (GTOP_ERROR, GTOP_ERROR_INPUT, "cannot read the records: %s", g_strerror (errno));
    gtop_decoder_feed (decoder, bytes, MAX (got, 0));
    for (GtopTick *tick; !failure && (tick = gtop_decoder_next (decoder, &failure));)
      on_tick (tick, data);
  }
  if (failure)
    g_propagate_error (error, failure);
  return !failure;
}
