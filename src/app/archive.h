/* --record: saves the ticks of any input, on a thread of its own so that a stuck disk holds up nothing. */
#pragma once

#include "record/tick.h"

typedef struct GtopArchive GtopArchive;

GtopArchive *gtop_archive_open (const char *dir, GError **error);
/* @tick is borrowed. Returns: (transfer none) (nullable): once only, why writing has stopped. */
const GError *gtop_archive_add (GtopArchive *self, const GtopTick *tick);
/* Waits a short while for what is left to be written. Returns FALSE if any of the run was not saved. */
gboolean gtop_archive_close (GtopArchive *self, GError **error);
