/* The screen, by way of curses, which only this and keyboard.c know. It uses /dev/tty, so standard input and
 * output stay the pipeline's. There is one terminal, and it belongs to the main thread. */
#pragma once

#include "ui/canvas.h"

/* Whether there is a terminal that can hold a dashboard. */
gboolean gtop_terminal_is_available (void);
gboolean gtop_terminal_open (const GtopTheme *theme, GError **error);
void gtop_terminal_close (void);
/* Gives the terminal back from any thread, and safely in a signal handler. Does nothing if it is not
 * taken. */
void gtop_terminal_abandon (void);
/* Gives the terminal back, stops the process as Ctrl-Z does, and takes the terminal again afterwards. */
void gtop_terminal_suspend (void);

int gtop_terminal_fd (void);
void gtop_terminal_set_mouse (gboolean is_on);
void gtop_terminal_set_theme (const GtopTheme *theme);
/* Returns: (transfer full): an empty canvas of the terminal's present size. */
GtopCanvas *gtop_terminal_canvas (gboolean ascii);
/* Sends only what has changed. */
void gtop_terminal_show (const GtopCanvas *canvas);
