/* The functions in one program or library, from its own symbols or from a separate debug file. */
#pragma once

#include "record/base.h"

typedef struct GtopSymbols GtopSymbols;

/* NULL, unless this build can read none; then it says why. */
extern const char *const gtop_symbols_missing;

/* @path is as process @pid sees it; 0 is this process. Given a @build_id, no file with another is used.
 * Asks no server. Returns: (transfer full): never NULL, but it may know no function. */
GtopSymbols *gtop_symbols_load (int pid, const char *path, const char *build_id);
void gtop_symbols_free (gpointer self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopSymbols, gtop_symbols_free)

/* Returns: (transfer full) (nullable): the function whose extent holds @address, never merely the nearest. */
char *gtop_symbols_find (const GtopSymbols *self, guint64 address);
/* Why an address would have no name. */
const char *gtop_symbols_excuse (const GtopSymbols *self);
