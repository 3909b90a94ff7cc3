#pragma once

#include <glib.h>

/* Fails unless @text equals tests/screens/@name.txt. With GTOP_UPDATE_SCREENS set, writes that file
 * instead. */
void assert_golden (const char *name, const char *text);

/* Takes @text. */
#define assert_text(text, expected)                                                                          \
  G_STMT_START {                                                                                             \
    g_autofree char *found = (text);                                                                         \
    g_assert_cmpstr (found, ==, expected);                                                                   \
  }                                                                                                          \
  G_STMT_END
