/* Finds the GPUs and accelerators that a process has open, and turns their load into records. A process with
 * none costs a look at its descriptors now and then, and no library is loaded. Belongs to one thread. */
#pragma once

#include "record/tick.h"

typedef struct GtopGpus GtopGpus;

/* @pid 0 is this process. @next_id makes ids for entities. $GST_TOP_GPU_ROOT is put before /proc and /sys,
 * and $GST_TOP_NVML names another library than libnvidia-ml.so.1. */
GtopGpus *gtop_gpus_new (int pid, guint32 (*next_id) (gpointer data), gpointer data);
void gtop_gpus_free (GtopGpus *self);

/* Reads what tells only the load of the moment. The more often between ticks, the truer their mean.
 * Returns whether there is anything to sample. */
gboolean gtop_gpus_sample (GtopGpus *self);
/* Puts counters for the time since the last call into @tick, and appends to @described every device and
 * engine seen so far. @now_ns is on any steady clock. */
void gtop_gpus_harvest (GtopGpus *self, guint64 now_ns, GtopTick *tick, GPtrArray *described);
