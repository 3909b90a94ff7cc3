/* Keeps passwords and tokens out of what is saved or served. The encoder and the model mask every entity's
 * texts, so only the typed pipeline, and text from elsewhere, need a call. Safe on any thread. */
#pragma once

#include "record/entity.h"

/* Puts *** for the secrets in the URIs and NAME=VALUE settings of @text; docs/reports.md has the rules.
 * Returns: (transfer full) (nullable): NULL for a NULL @text. */
char *gtop_mask_secrets (const char *text);
/* The same for the @value of the setting @name. */
char *gtop_mask_value (const char *name, const char *value);
/* Returns: (transfer full): @entity, or a copy with its texts masked. The typed pipeline stays as it is,
 * since a restart needs it. */
GtopEntity *gtop_entity_masked (GtopEntity *entity);
