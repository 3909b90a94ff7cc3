/* The programs and libraries that this process has loaded. Belongs to one thread. */
#pragma once

#include "record/base.h"

typedef struct {
  guintptr start, end; /* of its code */
  guintptr bias;       /* an address here, less this, is the address in its file */
  char *path;          /* as the kernel gives it: "[vdso]", or with " (deleted)" if it has been replaced */
  char *build_id;      /* in hex; nullable */
} GtopModule;

typedef struct GtopModules GtopModules;

GtopModules *gtop_modules_new (void);
void gtop_modules_free (GtopModules *self);
/* Catches up with the loader. Returns FALSE if anything was unloaded since the last call: an address from
 * that time may have been another module's. */
gboolean gtop_modules_update (GtopModules *self);
/* Returns: (transfer none) (nullable): valid until the next update. */
const GtopModule *gtop_modules_find (const GtopModules *self, guintptr address);

/* Returns: (transfer full) */
char *gtop_build_id_text (const guint8 *bytes, gsize size);
