/* --listen: serves /metrics from the main loop. No socket ever blocks, and ticks go first. */
#pragma once

#include "model/model.h"

typedef struct GtopListener GtopListener;

/* @address is [HOST:]PORT. Borrows @model. Returns: (transfer full) (nullable): NULL with @error, as always
 * in a build without libmicrohttpd. */
GtopListener *gtop_listener_open (const char *address, const GtopModel *model, GError **error);
/* Call after each tick that the model takes. */
void gtop_listener_ticked (GtopListener *self);
void gtop_listener_close (GtopListener *self);
