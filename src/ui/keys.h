/* The one table of keys. Dispatch, the key bar and help all come from it. */
#pragma once

#include "record/base.h"

/* A key is its character, or one of these. */
enum {
  GTOP_KEY_ENTER = '\n',
  GTOP_KEY_ESCAPE = 27,
  GTOP_KEY_UP = 0x110000,
  GTOP_KEY_DOWN,
  GTOP_KEY_PAGE_UP,
  GTOP_KEY_PAGE_DOWN,
  GTOP_KEY_HOME,
  GTOP_KEY_END,
  GTOP_KEY_F0,
};
#define GTOP_KEY_F(number) (GTOP_KEY_F0 + (number))

typedef enum {
  GTOP_ACTION_NONE,
  GTOP_ACTION_HELP,
  GTOP_ACTION_ADVICE,
  GTOP_ACTION_SORT_MENU,
  GTOP_ACTION_SORT_LEFT,
  GTOP_ACTION_SORT_RIGHT,
  GTOP_ACTION_INVERT,
  GTOP_ACTION_SCOPE,
  GTOP_ACTION_UP,
  GTOP_ACTION_DOWN,
  GTOP_ACTION_PAGE_UP,
  GTOP_ACTION_PAGE_DOWN,
  GTOP_ACTION_FIRST,
  GTOP_ACTION_LAST,
  GTOP_ACTION_CHOOSE,
  GTOP_ACTION_BACK,
  GTOP_ACTION_QUIT,
} GtopAction;

typedef struct {
  GtopAction action;
  int keys[3];       /* 0 where there are fewer; the first is the key bar's */
  const char *label; /* in the key bar; NULL for none */
  const char *help;
} GtopBinding;

/* Ends with GTOP_ACTION_NONE. */
extern const GtopBinding gtop_bindings[];

GtopAction gtop_action_of (int key);
/* Returns: (transfer full) */
char *gtop_key_name (int key);
