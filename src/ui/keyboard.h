/* Keys and the mouse, as curses reads them from the terminal that terminal.h has opened. */
#pragma once

#include "ui/keys.h"

/* Returns 0 when no key is waiting. A click is GTOP_KEY_CLICK, and the wheel is the up and down keys. */
int gtop_keyboard_read (void);
void gtop_keyboard_last_click (int *column, int *row);

/* For terminal.c. */
void gtop_keyboard_start (void);
void gtop_keyboard_set_mouse (gboolean is_on);
