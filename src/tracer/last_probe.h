/* Before 1.22 no hook tells when a source pad's probes are done and its peer gets the buffer. A probe of our
 * own does, on those pads alone that have others, and for as long as they do. */
#pragma once

#include "tracer/objects.h"

/* Has @callback run after all other buffer probes of @pad, whose lock must not be held. Takes that lock only
 * when they have changed. Returns FALSE if there are none. */
gboolean gtop_last_probe_keep (GstPad *pad, GtopPort *port, GstPadProbeCallback callback);
