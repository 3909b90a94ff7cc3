/* The one table of keys. Dispatch, the key bar and help all come from it. */
#pragma once

#include "record/base.h"

/* A key is its character, or one of these. */
enum {
  GTOP_KEY_TAB = '\t',
  GTOP_KEY_ENTER = '\n',
  GTOP_KEY_ESCAPE = 27,
  GTOP_KEY_BACKSPACE = 127,
  GTOP_KEY_UP = 0x110000,
  GTOP_KEY_DOWN,
  GTOP_KEY_PAGE_UP,
  GTOP_KEY_PAGE_DOWN,
  GTOP_KEY_HOME,
  GTOP_KEY_END,
  GTOP_KEY_LEFT,
  GTOP_KEY_RIGHT,
  GTOP_KEY_BACK_TAB,
  GTOP_KEY_DELETE,
  GTOP_KEY_CLICK,
  GTOP_KEY_F0,
};
#define GTOP_KEY_F(number) (GTOP_KEY_F0 + (number))

typedef enum {
  GTOP_ACTION_NONE,
  GTOP_ACTION_HELP,
  GTOP_ACTION_NEXT_VIEW,
  GTOP_ACTION_PREVIOUS_VIEW,
  GTOP_ACTION_VIEW,
  GTOP_ACTION_ADVICE,
  GTOP_ACTION_SEARCH,
  GTOP_ACTION_NEXT_MATCH,
  GTOP_ACTION_PREVIOUS_MATCH,
  GTOP_ACTION_FILTER,
  GTOP_ACTION_TREE,
  GTOP_ACTION_FOLD,
  GTOP_ACTION_SORT_MENU,
  GTOP_ACTION_SORT_LEFT,
  GTOP_ACTION_SORT_RIGHT,
  GTOP_ACTION_INVERT,
  GTOP_ACTION_COLUMNS,
  GTOP_ACTION_SCOPE,
  GTOP_ACTION_WINDOW,
  GTOP_ACTION_FREEZE,
  GTOP_ACTION_STEP,
  GTOP_ACTION_STRIDE,
  GTOP_ACTION_VERDICT_CHANGE,
  GTOP_ACTION_FOLLOW,
  GTOP_ACTION_RESET,
  GTOP_ACTION_SAVE,
  GTOP_ACTION_SAMPLE,
  GTOP_ACTION_EDIT,
  GTOP_ACTION_APPLY,
  GTOP_ACTION_UNDO,
  GTOP_ACTION_PAUSE,
  GTOP_ACTION_THEME,
  GTOP_ACTION_MOUSE,
  GTOP_ACTION_UP,
  GTOP_ACTION_DOWN,
  GTOP_ACTION_LEFT,
  GTOP_ACTION_RIGHT,
  GTOP_ACTION_PAGE_UP,
  GTOP_ACTION_PAGE_DOWN,
  GTOP_ACTION_FIRST,
  GTOP_ACTION_LAST,
  GTOP_ACTION_CHOOSE,
  GTOP_ACTION_BACK,
  GTOP_ACTION_QUIT,
} GtopAction;

typedef enum {
  GTOP_PLACE_ELEMENTS,
  GTOP_PLACE_GRAPH,
  GTOP_PLACE_THREADS,
  GTOP_PLACE_QUEUES,
  GTOP_PLACE_ADVICE,
  GTOP_PLACE_LOG,
  GTOP_PLACE_LATE,
  GTOP_PLACE_DETAIL, /* opens over any of the views before it */
} GtopPlace;
#define GTOP_N_VIEWS GTOP_PLACE_DETAIL

typedef struct {
  GtopAction action;
  int keys[GTOP_N_VIEWS]; /* 0 where there are fewer; the first is the key bar's */
  const char *label;      /* in the key bar; NULL for none */
  guint places;           /* a bit for each GtopPlace whose key bar has it */
  gboolean tunes;         /* it changes the pipeline, so only one that gst-top launched has it */
  const char *help;
} GtopBinding;

/* Ends with GTOP_ACTION_NONE. */
extern const GtopBinding gtop_bindings[];

/* Returns: the table's end for a key that does nothing. */
const GtopBinding *gtop_binding_of (int key);
GtopAction gtop_action_of (int key);
/* How far @action moves in a list: 0 if it is no movement, and past the end for the first and last rows. */
int gtop_rows_moved (GtopAction action, int page_rows);
/* Returns: (transfer full) */
char *gtop_key_name (int key);
