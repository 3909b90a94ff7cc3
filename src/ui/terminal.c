#include "ui/terminal.h"

#include "ui/keyboard.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define TTY "/dev/tty"
#define MOUSE_OFF "\033[?1006;1000l"

static struct {
  FILE *file;
  int fd;
  SCREEN *screen;
  attr_t attributes[GTOP_N_STYLES];
  struct termios modes; /* as they were found */
  char farewell[256];   /* what curses would send on leaving, ready for a signal handler */
  GtopCanvas *shown;    /* nullable: what curses was last given */
  volatile sig_atomic_t taken;
} terminal;

gboolean gtop_terminal_is_available (void) {
  const char *type = g_getenv ("TERM");
  int fd = type && *type && strcmp (type, "dumb") != 0 ? open (TTY, O_RDWR | O_CLOEXEC) : -1;
  if (fd >= 0)
    close (fd);
  return fd >= 0;
}

static void prepare_farewell (void) {
  static const char *const capabilities[] = { "sgr0", "op", "cnorm", "rmkx", "rmcup" };
  g_strlcpy (terminal.farewell, has_mouse () ? MOUSE_OFF : "", sizeof terminal.farewell);
  for (guint i = 0; i < G_N_ELEMENTS (capabilities); i++) {
    const char *sequence = tigetstr (capabilities[i]);
    if (sequence && (intptr_t) sequence != -1) {
      g_autofree char *unpadded =
          g_strndup (sequence, strstr (sequence, "$<") ? strcspn (sequence, "$") : strlen (sequence));
      g_strlcat (terminal.farewell, unpadded, sizeof terminal.farewell);
    }
  }
}

void gtop_terminal_set_theme (const GtopTheme *theme) {
  const char *no_colour = g_getenv ("NO_COLOR");
  gboolean in_colour =
      !(no_colour && *no_colour) && has_colors () && start_color () == OK && use_default_colors () == OK;
  /* A direct-colour terminal takes numbers from 8 up as RGB, and one of 88 has a palette of its own. */
  int n_colours = COLORS > 256 ? 8 : COLORS == 256 ? 256 : MIN (COLORS, 16);
  GtopTheme plain = gtop_theme_plain ();
  g_clear_pointer (&terminal.shown, g_free);
  for (int style = 0; style < GTOP_N_STYLES; style++) {
    const GtopLook *look = &(in_colour ? theme : &plain)->looks[style];
    terminal.attributes[style] = (look->bold ? A_BOLD : 0) | (look->dim ? A_DIM : 0) |
                                 (look->reverse ? A_REVERSE : 0) | (look->underline ? A_UNDERLINE : 0);
    if (in_colour && init_pair ((short) (style + 1), gtop_colour_fit (look->foreground, n_colours),
                                gtop_colour_fit (look->background, n_colours)) == OK)
      terminal.attributes[style] |= COLOR_PAIR (style + 1);
  }
}

gboolean gtop_terminal_open (const GtopTheme *theme, GError **error) {
  terminal.file = fopen (TTY, "r+e");
  if (!terminal.file) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "cannot open " TTY ": %s", g_strerror (errno));
    return FALSE;
  }
  terminal.fd = fileno (terminal.file);
  tcgetattr (terminal.fd, &terminal.modes);
  terminal.screen = newterm (NULL, terminal.file, terminal.file);
  /* Over ssh, a board often has no entry for a newer terminal; they all understand this one. */
  if (!terminal.screen)
    terminal.screen = newterm ("xterm", terminal.file, terminal.file);
  if (!terminal.screen) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT,
                 "the terminal type \"%s\" is unknown here; set TERM to another, or use -b",
                 g_getenv ("TERM"));
    (void) fclose (terminal.file);
    return FALSE;
  }
  prepare_farewell ();
  terminal.taken = TRUE;
  /* Until it has once been left and resumed, ncurses writes at every move of the cursor: 200 times a
   * screen. */
  endwin ();
  refresh ();
  gtop_keyboard_start ();
  leaveok (stdscr, TRUE); /* the cursor is hidden, so nothing need be sent to put it back */
  curs_set (0);
  gtop_terminal_set_theme (theme);
  return TRUE;
}

void gtop_terminal_close (void) {
  if (!terminal.screen)
    return;
  endwin ();
  terminal.taken = FALSE;
  g_clear_pointer (&terminal.screen, delscreen);
  g_clear_pointer (&terminal.shown, g_free);
  (void) fclose (terminal.file);
}

void gtop_terminal_abandon (void) {
  if (!terminal.taken)
    return;
  terminal.taken = FALSE;
  G_GNUC_UNUSED ssize_t sent = write (terminal.fd, terminal.farewell, strlen (terminal.farewell));
  tcsetattr (terminal.fd, TCSANOW, &terminal.modes);
}

void gtop_terminal_suspend (void) {
  struct sigaction stop = { .sa_handler = SIG_DFL }, ours;
  endwin ();
  terminal.taken = FALSE;
  sigaction (SIGTSTP, &stop, &ours);
  (void) raise (SIGTSTP);
  sigaction (SIGTSTP, &ours, NULL);
  tcdrain (terminal.fd); /* after "bg", this stops the process again until it has the terminal */
  terminal.taken = TRUE;
  refresh (); /* this also takes the terminal's new size, if it has one */
}

int gtop_terminal_fd (void) {
  return terminal.fd;
}

void gtop_terminal_set_mouse (gboolean is_on) {
  gtop_keyboard_set_mouse (is_on);
  prepare_farewell ();
}

GtopCanvas *gtop_terminal_canvas (gboolean ascii) {
  struct winsize size;
  if (ioctl (terminal.fd, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0 &&
      is_term_resized (size.ws_row, size.ws_col)) {
    resize_term (size.ws_row, size.ws_col);
    g_clear_pointer (&terminal.shown, g_free);
    clearok (curscr, TRUE);
  }
  return gtop_canvas_new (COLS, LINES, ascii);
}

static gboolean is_shown (const GtopCanvasCell *cell, const GtopCanvasCell *shown) {
  return shown && cell->character == shown->character && cell->style == shown->style;
}

/* @shown is NULL, or what curses has for the row. Telling it of a cell costs far more than comparing one. */
static void show_row (int row, const GtopCanvasCell *cells, const GtopCanvasCell *shown, int columns) {
  for (int column = 0; column < columns; column++) {
    wchar_t character = (wchar_t) cells[column].character;
    if (!character || is_shown (&cells[column], shown ? &shown[column] : NULL))
      continue;
    attrset ((int) terminal.attributes[cells[column].style]);
    mvaddnwstr (row, column, &character, 1);
  }
}

void gtop_terminal_show (const GtopCanvas *canvas) {
  gsize size = sizeof *canvas + sizeof *canvas->cells * canvas->rows * canvas->columns;
  const GtopCanvas *shown = terminal.shown;
  gboolean is_alike = shown && shown->rows == canvas->rows && shown->columns == canvas->columns;
  for (int row = 0, first = 0; row < canvas->rows; row++, first += canvas->columns)
    show_row (row, &canvas->cells[first], is_alike ? &shown->cells[first] : NULL, canvas->columns);
  terminal.shown = memcpy (g_realloc (terminal.shown, size), canvas, size);
  if (terminal.taken)
    refresh ();
}
