#pragma once

#include <glib.h>

/* Fails unless @text equals tests/screens/@name.txt. With GTOP_UPDATE_SCREENS set, writes that file
 * instead. */
void assert_golden (const char *name, const char *text);
