#include "tracer/last_probe.h"

gboolean gtop_last_probe_keep (GstPad *pad, GtopPort *port, GstPadProbeCallback callback) {
  gulong ours = GTOP_LOAD (port->last_probe);
  gboolean has_others = GTOP_LOAD (pad->num_probes) > (ours != 0);
  /* Probes run in the order in which they were added, which is that of their ids. */
  if (has_others && ours && GTOP_LOAD (pad->probes.seq_id) == ours + 1)
    return TRUE;
  GstPadProbeType type = GST_PAD_PROBE_TYPE_PUSH | GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_BUFFER_LIST;
  gulong added = has_others ? gst_pad_add_probe (pad, type, callback, NULL, NULL) : 0;
  gulong former = __atomic_exchange_n (&port->last_probe, added, __ATOMIC_RELAXED);
  if (former)
    gst_pad_remove_probe (pad, former);
  return has_others;
}
