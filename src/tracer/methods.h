/* Wraps a class's method, for what has no hook. A subclass with a method of its own is left alone: those that
 * matter chain up. */
#pragma once

#include <glib-object.h>

/* Puts @wrapper at @offset in the class of @type and in those of its heirs, wherever @original is. */
void gtop_replace_method (GType type, gsize offset, GCallback original, GCallback wrapper);
