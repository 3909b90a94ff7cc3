#include "ui/keys.h"

const GtopBinding gtop_bindings[] = {
  { GTOP_ACTION_HELP, { GTOP_KEY_F (1), '?' }, "Help", "Show the keys and what each column means" },
  { GTOP_ACTION_ADVICE,
    { GTOP_KEY_F (2), 'v' },
    "Advice",
    "Show every verdict in full, with all the advice" },
  { GTOP_ACTION_SORT_MENU, { GTOP_KEY_F (6), 's' }, "Sort", "Choose any metric to sort by" },
  { GTOP_ACTION_SORT_LEFT, { '<', ',' }, NULL, "Sort by the column to the left" },
  { GTOP_ACTION_SORT_RIGHT, { '>', '.' }, NULL, "Sort by the column to the right" },
  { GTOP_ACTION_INVERT, { 'I' }, "Invert", "Invert the order" },
  { GTOP_ACTION_SCOPE, { 'w' }, "Window/run", "Switch between the rolling window and the whole run" },
  { GTOP_ACTION_UP, { GTOP_KEY_UP, 'k' }, NULL, "Move up" },
  { GTOP_ACTION_DOWN, { GTOP_KEY_DOWN, 'j' }, NULL, "Move down" },
  { GTOP_ACTION_PAGE_UP, { GTOP_KEY_PAGE_UP }, NULL, "Move up a page" },
  { GTOP_ACTION_PAGE_DOWN, { GTOP_KEY_PAGE_DOWN }, NULL, "Move down a page" },
  { GTOP_ACTION_FIRST, { GTOP_KEY_HOME, 'g' }, NULL, "Go to the first row" },
  { GTOP_ACTION_LAST, { GTOP_KEY_END, 'G' }, NULL, "Go to the last row" },
  { GTOP_ACTION_CHOOSE, { GTOP_KEY_ENTER }, NULL, "Choose from a list" },
  { GTOP_ACTION_BACK, { GTOP_KEY_ESCAPE }, NULL, "Close a list, or clear the selection" },
  { GTOP_ACTION_QUIT, { GTOP_KEY_F (10), 'q' }, "Quit", "Stop, and leave a summary in the terminal" },
  { 0 },
};

GtopAction gtop_action_of (int key) {
  for (const GtopBinding *binding = gtop_bindings; key && binding->action; binding++)
    for (guint i = 0; i < G_N_ELEMENTS (binding->keys); i++)
      if (binding->keys[i] == key)
        return binding->action;
  return GTOP_ACTION_NONE;
}

char *gtop_key_name (int key) {
  static const char *const names[] = { "Up", "Down", "PgUp", "PgDn", "Home", "End" };
  if (key >= GTOP_KEY_F0)
    return g_strdup_printf ("F%d", key - GTOP_KEY_F0);
  if (key >= GTOP_KEY_UP)
    return g_strdup (names[key - GTOP_KEY_UP]);
  return key == GTOP_KEY_ENTER    ? g_strdup ("Enter")
         : key == GTOP_KEY_ESCAPE ? g_strdup ("Esc")
                                  : g_strdup_printf ("%c", key);
}
