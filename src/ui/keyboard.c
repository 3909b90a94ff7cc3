#include "ui/keyboard.h"

#include <curses.h>

#define ESCAPE_DELAY_MS 50
#define CONTROL_L ('L' & 0x1f)
#define MAX_MOUSE_EVENTS 8 /* as many as curses keeps */

#ifndef BUTTON5_PRESSED /* ncurses 5's interface, which Yocto builds, has no room for it */
#define BUTTON5_PRESSED 0
#endif

/* After an event that was not asked for, get_wch waits for the next key, even with nodelay. So all are asked
 * for, but not clicks, which would take the place of their presses. */
#define MOUSE_EVENTS                                                                                         \
  (BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON2_PRESSED | BUTTON2_RELEASED | BUTTON3_PRESSED |               \
   BUTTON3_RELEASED | BUTTON4_PRESSED | BUTTON4_RELEASED | BUTTON5_PRESSED | REPORT_MOUSE_POSITION)

static struct {
  MEVENT events[MAX_MOUSE_EVENTS]; /* the oldest last */
  int n_events;
  MEVENT click;
} mouse;

void gtop_keyboard_start (void) {
  /* As PuTTY, tmux and rxvt send them, whatever TERM says. */
  static const struct {
    const char *sequence;
    int key;
  } variants[] = { { "\033[1~", KEY_HOME },   { "\033[7~", KEY_HOME },   { "\033[H", KEY_HOME },
                   { "\033[4~", KEY_END },    { "\033[8~", KEY_END },    { "\033[F", KEY_END },
                   { "\033[11~", KEY_F (1) }, { "\033[12~", KEY_F (2) }, { "\033[13~", KEY_F (3) },
                   { "\033[14~", KEY_F (4) } };
  cbreak ();
  noecho ();
  keypad (stdscr, TRUE);
  nodelay (stdscr, TRUE);
  set_escdelay (ESCAPE_DELAY_MS);
  typeahead (-1);
  for (guint i = 0; i < G_N_ELEMENTS (variants); i++)
    if (key_defined (variants[i].sequence) == 0)
      define_key (variants[i].sequence, variants[i].key);
}

void gtop_keyboard_set_mouse (gboolean is_on) {
  mouseinterval (0); /* or curses would wait to see whether a second click follows */
  mousemask (is_on ? MOUSE_EVENTS : 0, NULL);
}

void gtop_keyboard_last_click (int *column, int *row) {
  *column = mouse.click.x;
  *row = mouse.click.y;
}

/* One KEY_MOUSE stands for all the events that came together. */
static void collect_mouse_events (void) {
  while (mouse.n_events < MAX_MOUSE_EVENTS && getmouse (&mouse.events[mouse.n_events]) == OK)
    mouse.n_events++;
}

static int take_mouse_event (void) {
  mouse.click = mouse.events[--mouse.n_events];
  return mouse.click.bstate & BUTTON1_PRESSED   ? GTOP_KEY_CLICK
         : mouse.click.bstate & BUTTON4_PRESSED ? GTOP_KEY_UP
         : mouse.click.bstate & BUTTON5_PRESSED ? GTOP_KEY_DOWN
                                                : 0;
}

/* After an escape. Curses hands over a sequence that it does not know byte by byte, and those are no keys. */
static gboolean skip_sequence (void) {
  int byte = getch ();
  if (byte != '[' && byte != 'O') {
    if (byte != ERR)
      ungetch (byte);
    return FALSE;
  }
  do
    byte = getch ();
  while (byte >= ' ' && byte < '@');
  return TRUE;
}

static int translate_character (wint_t character) {
  if (character == CONTROL_L)
    clearok (curscr, TRUE);
  if (character == GTOP_KEY_ESCAPE && skip_sequence ())
    return 0;
  return character == '\b' ? GTOP_KEY_BACKSPACE : (int) character;
}

static int translate_code (int code) {
  switch (code) {
  case KEY_UP: return GTOP_KEY_UP;
  case KEY_DOWN: return GTOP_KEY_DOWN;
  case KEY_LEFT: return GTOP_KEY_LEFT;
  case KEY_RIGHT: return GTOP_KEY_RIGHT;
  case KEY_PPAGE: return GTOP_KEY_PAGE_UP;
  case KEY_NPAGE: return GTOP_KEY_PAGE_DOWN;
  case KEY_HOME: return GTOP_KEY_HOME;
  case KEY_END: return GTOP_KEY_END;
  case KEY_BTAB: return GTOP_KEY_BACK_TAB;
  case KEY_DC: return GTOP_KEY_DELETE;
  case KEY_BACKSPACE: return GTOP_KEY_BACKSPACE;
  case KEY_ENTER: return GTOP_KEY_ENTER;
  case KEY_MOUSE: collect_mouse_events (); return 0;
  default: return code > KEY_F0 && code <= KEY_F (12) ? GTOP_KEY_F (code - KEY_F0) : 0;
  }
}

int gtop_keyboard_read (void) {
  int key = 0;
  while (!key) {
    wint_t got;
    if (mouse.n_events > 0) {
      key = take_mouse_event ();
      continue;
    }
    int result = get_wch (&got);
    if (result == ERR)
      return 0;
    key = result == OK ? translate_character (got) : translate_code ((int) got);
  }
  return key;
}
