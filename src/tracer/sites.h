/* Counts samples by element and address, and describes each such site so that a viewer can name it.
 * Belongs to the collector's thread. */
#pragma once

#include "tracer/objects.h"

typedef struct GtopSites GtopSites;

GtopSites *gtop_sites_new (void);
void gtop_sites_free (GtopSites *self);
/* Call before adding the samples that were taken since the last call. */
void gtop_sites_refresh (GtopSites *self);
void gtop_sites_add (GtopSites *self, guint32 element_id, guintptr address);
/* Stands in for a sample that could not be taken, so that the rest do not pass for the whole.
 * @reason is a static string, or NULL for time in the kernel. */
void gtop_sites_add_missed (GtopSites *self, guint32 element_id, const char *reason);
/* Returns: (transfer full): the sites that were added since the last call, with their samples. */
GtopTick *gtop_sites_take (GtopSites *self);
