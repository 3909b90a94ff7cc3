/* Checks JSON by RFC 8259, which has no NaN, no infinity and no trailing comma. */
#include "targets.h"

#include <string.h>

static gboolean take (const char **at, const char *word) {
  *at += strspn (*at, " \t\n");
  gboolean is_there = strncmp (*at, word, strlen (word)) == 0;
  *at += is_there ? strlen (word) : 0;
  return is_there;
}

static gboolean take_some (const char **at, const char *wanted) {
  gsize n = strspn (*at, wanted);
  *at += n;
  return n > 0;
}

static gboolean take_string (const char **at) {
  if (!take (at, "\""))
    return FALSE;
  for (; **at != '"'; (*at)++)
    if ((guchar) * *at < ' ' || (**at == '\\' && (!*++*at || !strchr ("\"\\/bfnrtu", **at))))
      return FALSE;
  return take (at, "\"");
}

static gboolean take_number (const char **at) {
  take (at, "-");
  if (!take_some (at, G_CSET_DIGITS) || (take_some (at, ".") && !take_some (at, G_CSET_DIGITS)))
    return FALSE;
  if (!take_some (at, "eE"))
    return TRUE;
  take_some (at, "+-");
  return take_some (at, G_CSET_DIGITS);
}

static gboolean take_value (const char **at) {
  const char *close = take (at, "{") ? "}" : take (at, "[") ? "]" : NULL;
  if (!close)
    return **at == '"' ? take_string (at)
                       : take (at, "null") || take (at, "true") || take (at, "false") || take_number (at);
  if (take (at, close))
    return TRUE;
  do {
    if ((*close == '}' && !(take_string (at) && take (at, ":"))) || !take_value (at))
      return FALSE;
  } while (take (at, ","));
  return take (at, close);
}

void fuzz_assert_is_json (const char *text) {
  const char *at = text;
  if (!take_value (&at) || !take (&at, "") || *at)
    g_error ("bad JSON after: %.80s", at - MIN (at - text, 60));
}
