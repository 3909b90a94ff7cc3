/* Joins the terminal to the main loop: keys, resizing, Ctrl-Z and hanging up. */
#pragma once

#include "ui/theme.h"

typedef struct {
  GSourceFunc on_keys;   /* some are waiting for gtop_keyboard_read */
  GSourceFunc redraw;    /* after a resize or Ctrl-Z */
  GSourceFunc on_hangup; /* the terminal has gone; called once */
  gpointer data;
} GtopConsoleHandlers;

/* SIGINT and SIGTERM must have their handlers by now, or curses takes them. What the handlers return is not
 * used. */
gboolean gtop_console_open (const GtopTheme *theme, GtopConsoleHandlers handlers, GError **error);
/* Also for one that did not open. */
void gtop_console_close (void);
