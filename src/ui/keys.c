#include "ui/keys.h"

#define FAR 1000000 /* rows: past either end of any list */
#define IN(place) (1U << GTOP_PLACE_##place)
#define LISTS (IN (ELEMENTS) | IN (GRAPH) | IN (THREADS) | IN (QUEUES))
#define ALL (~0U)

/* Where the key bar is short of room, the earlier rows stay, and the last. */
// clang-format off
const GtopBinding gtop_bindings[] = {
  { GTOP_ACTION_HELP, { GTOP_KEY_F (1), '?' }, "Help", ALL, FALSE, "Show the keys and what each column means" },
  { GTOP_ACTION_VIEW, { '1', '2', '3', '4', '5', '6', '7' }, NULL, 0, FALSE, "Show the elements, graph, threads, queues, advice, log or late frames" },
  { GTOP_ACTION_NEXT_VIEW, { GTOP_KEY_TAB }, "Section", IN (DETAIL), FALSE, "Go to the next view, or the next section of the details" },
  { GTOP_ACTION_PREVIOUS_VIEW, { GTOP_KEY_BACK_TAB }, NULL, 0, FALSE, "Go to the one before" },
  { GTOP_ACTION_ADVICE, { 'v' }, NULL, 0, FALSE, "Show every verdict in full, with all the advice" },
  { GTOP_ACTION_SEARCH, { GTOP_KEY_F (3), '/' }, "Search", LISTS | IN (LOG), FALSE, "Search by name, path or factory, or the log by its text" },
  { GTOP_ACTION_NEXT_MATCH, { 'n' }, NULL, 0, FALSE, "Go to the next match" },
  { GTOP_ACTION_PREVIOUS_MATCH, { 'N' }, NULL, 0, FALSE, "Go to the match before" },
  { GTOP_ACTION_FILTER, { GTOP_KEY_F (4), '\\' }, "Filter", LISTS | IN (LOG), FALSE, "Show only the rows that match" },
  { GTOP_ACTION_TREE, { GTOP_KEY_F (5), 't' }, "Tree", IN (ELEMENTS), FALSE, "Switch between a flat list and a tree of bins" },
  { GTOP_ACTION_FOLD, { ' ', '+', '-' }, NULL, 0, FALSE, "Fold or unfold the selected bin" },
  { GTOP_ACTION_SORT_MENU, { GTOP_KEY_F (6), 's' }, "Sort", IN (ELEMENTS) | IN (QUEUES), FALSE, "Choose any metric to sort by" },
  { GTOP_ACTION_SORT_LEFT, { '<', ',' }, NULL, 0, FALSE, "Sort by the column to the left" },
  { GTOP_ACTION_SORT_RIGHT, { '>', '.' }, NULL, 0, FALSE, "Sort by the column to the right" },
  { GTOP_ACTION_INVERT, { 'I' }, NULL, 0, FALSE, "Invert the order" },
  { GTOP_ACTION_CHOOSE, { GTOP_KEY_ENTER }, "Details", LISTS | IN (ADVICE) | IN (LATE), FALSE, "Open the selected element, or choose from a list" },
  { GTOP_ACTION_LEFT, { GTOP_KEY_LEFT, 'h' }, "Upstream", IN (DETAIL), FALSE, "Walk upstream in the details; go a lane left in the graph; fold a bin" },
  { GTOP_ACTION_RIGHT, { GTOP_KEY_RIGHT, 'l' }, "Downstream", IN (DETAIL), FALSE, "Walk downstream; go a lane right; unfold a bin" },
  { GTOP_ACTION_EDIT, { 'e' }, "Edit", IN (DETAIL), TRUE, "Go to the element's properties; edit the selected one" },
  { GTOP_ACTION_BACK, { GTOP_KEY_ESCAPE }, "Back", IN (DETAIL), FALSE, "Go back; then clear the filter; then the selection" },
  { GTOP_ACTION_APPLY, { 'a' }, "Apply", IN (ELEMENTS) | IN (ADVICE), TRUE, "Apply the selected advice, or the one under the verdict" },
  { GTOP_ACTION_UNDO, { 'u' }, "Undo", IN (ADVICE) | IN (DETAIL), TRUE, "Undo the latest change" },
  { GTOP_ACTION_COLUMNS, { GTOP_KEY_F (2), 'c' }, "Columns", IN (ELEMENTS), FALSE, "Choose the columns" },
  { GTOP_ACTION_PAUSE, { 'p' }, "Pause", ALL, TRUE, "Pause or resume the pipeline" },
  { GTOP_ACTION_FREEZE, { 'Z' }, "Freeze", ALL, FALSE, "Freeze the screen, or let it run; measuring goes on" },
  { GTOP_ACTION_SAMPLE, { 'f' }, NULL, 0, FALSE, "Start or stop sampling hot functions, which the details show" },
  { GTOP_ACTION_STEP, { '[', ']' }, NULL, 0, FALSE, "Go a tick back in the run, or on" },
  { GTOP_ACTION_STRIDE, { '{', '}' }, NULL, 0, FALSE, "Go 10 s back or on; twice as far each time, and half as far on turning" },
  { GTOP_ACTION_VERDICT_CHANGE, { '(', ')' }, NULL, 0, FALSE, "Go to the last change of verdict, or the next" },
  { GTOP_ACTION_FOLLOW, { 'L' }, NULL, 0, FALSE, "Go back to the latest figures" },
  { GTOP_ACTION_SCOPE, { 'w' }, "Window/run", ALL, FALSE, "Switch between the rolling window and the whole run" },
  { GTOP_ACTION_WINDOW, { 'W' }, NULL, 0, FALSE, "Change the length of the window" },
  { GTOP_ACTION_RESET, { 'r' }, NULL, 0, FALSE, "Reset the figures" },
  { GTOP_ACTION_SAVE, { 'S' }, "Save", ALL, FALSE, "Save a report of these figures in the current folder: HTML, or as -f says" },
  { GTOP_ACTION_THEME, { 'T' }, NULL, 0, FALSE, "Go to the next theme" },
  { GTOP_ACTION_MOUSE, { 'M' }, NULL, 0, FALSE, "Turn the mouse off, so that text can be selected, or on" },
  { GTOP_ACTION_UP, { GTOP_KEY_UP, 'k' }, NULL, 0, FALSE, "Move up" },
  { GTOP_ACTION_DOWN, { GTOP_KEY_DOWN, 'j' }, NULL, 0, FALSE, "Move down" },
  { GTOP_ACTION_PAGE_UP, { GTOP_KEY_PAGE_UP }, NULL, 0, FALSE, "Move up a page" },
  { GTOP_ACTION_PAGE_DOWN, { GTOP_KEY_PAGE_DOWN }, NULL, 0, FALSE, "Move down a page" },
  { GTOP_ACTION_FIRST, { GTOP_KEY_HOME, 'g' }, NULL, 0, FALSE, "Go to the first row" },
  { GTOP_ACTION_LAST, { GTOP_KEY_END, 'G' }, NULL, 0, FALSE, "Go to the last row" },
  { GTOP_ACTION_QUIT, { GTOP_KEY_F (10), 'q' }, "Quit", ALL, FALSE, "Stop, and leave a summary in the terminal" },
  { 0 },
};
// clang-format on

const GtopBinding *gtop_binding_of (int key) {
  const GtopBinding *binding = gtop_bindings;
  for (; binding->action; binding++)
    for (guint i = 0; key && i < G_N_ELEMENTS (binding->keys); i++)
      if (binding->keys[i] == key)
        return binding;
  return binding;
}

GtopAction gtop_action_of (int key) {
  return gtop_binding_of (key)->action;
}

int gtop_rows_moved (GtopAction action, int page_rows) {
  switch (action) {
  case GTOP_ACTION_UP: return -1;
  case GTOP_ACTION_DOWN: return 1;
  case GTOP_ACTION_PAGE_UP: return -MAX (page_rows, 1);
  case GTOP_ACTION_PAGE_DOWN: return MAX (page_rows, 1);
  case GTOP_ACTION_FIRST: return -FAR;
  case GTOP_ACTION_LAST: return FAR;
  default: return 0;
  }
}

char *gtop_key_name (int key) {
  static const char *const names[] = { "Up", "Down", "PgUp",      "PgDn", "Home", "End",
                                       "←",  "→",    "Shift-Tab", "Del",  "Click" };
  if (key >= GTOP_KEY_F0)
    return g_strdup_printf ("F%d", key - GTOP_KEY_F0);
  if (key >= GTOP_KEY_UP)
    return g_strdup (names[key - GTOP_KEY_UP]);
  const char *word = key == GTOP_KEY_ENTER    ? "Enter"
                     : key == GTOP_KEY_ESCAPE ? "Esc"
                     : key == GTOP_KEY_TAB    ? "Tab"
                     : key == ' '             ? "Space"
                                              : NULL;
  return word ? g_strdup (word) : g_strdup_printf ("%c", key);
}
