/* Takes the place of symbols.c in a build without libdw. */
#include "source/symbols.h"

const char *const gtop_symbols_missing = "this gst-top was built without libdw, which names functions";

GtopSymbols *gtop_symbols_load (int pid, const char *path, const char *build_id) {
  return g_malloc (1);
}

void gtop_symbols_free (gpointer self) {
  g_free (self);
}

char *gtop_symbols_find (const GtopSymbols *self, guint64 address) {
  return NULL;
}

const char *gtop_symbols_excuse (const GtopSymbols *self) {
  return gtop_symbols_missing;
}
