/* "gst-top --complete WORD...": what the shells' completion scripts in data/ ask. */
#pragma once

#include <glib.h>

/* @words are those after the program's name, unquoted, up to the cursor; @options end with
 * G_OPTION_REMAINING. Prints a line that says what the last one can be:
 *
 *   files KEPT, folders KEPT   after its first KEPT characters, the name of a file or folder, or a choice
 *   choices KEPT               the same, but only a choice
 *   command N                  part of another command, which starts after N words
 *
 * and then the choices that fit, each on a line, with a tab and its meaning. */
void gtop_complete (const GOptionEntry *options, char **words);
