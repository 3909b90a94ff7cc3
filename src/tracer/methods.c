#include "tracer/methods.h"

/* Classes initialised from now on copy the wrapper from their parent; those that exist have the old
 * pointer. */
void gtop_replace_method (GType type, gsize offset, GCallback original, GCallback wrapper) {
  gpointer class = g_type_class_peek (type);
  if (!class)
    return;
  if (G_STRUCT_MEMBER (GCallback, class, offset) == original)
    G_STRUCT_MEMBER (GCallback, class, offset) = wrapper;
  g_autofree GType *children = g_type_children (type, NULL);
  for (const GType *child = children; *child; child++)
    gtop_replace_method (*child, offset, original, wrapper);
}
