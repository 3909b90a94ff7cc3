/* In place of listener.c, where there is no libmicrohttpd. */
#include "app/listener.h"

GtopListener *gtop_listener_open (const char *address, const GtopModel *model, GError **error) {
  g_set_error (error, GTOP_ERROR, GTOP_ERROR_USAGE,
               "--listen needs libmicrohttpd, and this gst-top was built without it; install "
               "libmicrohttpd-dev and build with -Dprometheus=enabled");
  return NULL;
}

void gtop_listener_ticked (GtopListener *self) {
}

void gtop_listener_close (GtopListener *self) {
}
