/* How much CPU this process can have. @root is "" for the real machine, or a made-up tree. */
#pragma once

#include "record/base.h"

#include <sched.h>

/* The cores in @allowed, or the tightest cgroup quota if that is less, in thousandths of a core. */
guint gtop_machine_millicores (const char *root, const cpu_set_t *allowed);
/* The time since boot that the cores in @allowed were idle, or ran only niced work, which gives way. */
gboolean gtop_machine_idle_ns (const char *root, const cpu_set_t *allowed, guint64 *out);

/* Watches whichever signs of thermal throttling the kernel offers. */
typedef struct GtopThermal GtopThermal;

/* Returns: (transfer full) (nullable): NULL where it offers none. */
GtopThermal *gtop_thermal_new (const char *root);
void gtop_thermal_free (GtopThermal *self);
/* Whether the CPU is being slowed for heat, or has been since the last call. */
gboolean gtop_thermal_is_throttled (GtopThermal *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopThermal, gtop_thermal_free)
