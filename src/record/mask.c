#include "record/mask.h"

#include <string.h>

#define TOKEN_CHARS 16 /* a value in a URI that is this long is taken for a token, whatever its name */

/* Of text that is searched and then gone over again. Real texts need little; past it, the rest is hidden. */
#define MAX_REREAD_BYTES ((gsize) 1024 * 1024)

/* Each rule marks bytes; a run of them becomes one mask. */
typedef struct {
  const char *text;
  guint8 *is_secret;
  gsize n_reread;
} Marks;

static void hide (const Marks *marks, const char *start, const char *end) {
  if (start < end)
    memset (marks->is_secret + (start - marks->text), TRUE, end - start);
}

/* The first of @stops from @at that no backslash protects, or the text's end. */
static const char *skip_to (const char *at, const char *stops) {
  for (; *at && !strchr (stops, *at); at++)
    at += *at == '\\' && at[1];
  return at;
}

/* The first of @wanted, or @end. */
static const char *find (const char *at, const char *end, const char *wanted) {
  while (at < end && !strchr (wanted, *at))
    at++;
  return at;
}

static gboolean ends_with (const Marks *marks, const char *end, const char *word) {
  gsize length = strlen (word);
  return (gsize) (end - marks->text) >= length && g_ascii_strncasecmp (end - length, word, length) == 0;
}

/* Passes back over what may stand between a name and its @equals sign. */
static const char *end_of_name (const Marks *marks, const char *equals) {
  while (equals > marks->text && (g_ascii_isspace (equals[-1]) || equals[-1] == '\\'))
    equals--;
  return equals;
}

static gboolean names_a_secret (const Marks *marks, const char *name_end) {
  static const char *const endings[] = { "password",      "passwd",
                                         "passphrase",    "passcode",
                                         "pwd",           "pw",
                                         "secret",        "token",
                                         "key",           "psk",
                                         "jwt",           "auth",
                                         "authorization", "credential",
                                         "credentials",   "signature",
                                         "sig",           "cookie",
                                         "cookies",       "streamid",
                                         "pem",           "crypto",
                                         "key-mgmt",      "-pass",
                                         "_pass",         "extra-headers",
                                         "http-headers",  "connection-string" };
  for (guint i = 0; i < G_N_ELEMENTS (endings); i++)
    if (ends_with (marks, name_end, endings[i]))
      return TRUE;
  return FALSE;
}

/* People leave @ / ? and # in passwords unescaped, so the last @ before @end is the one that counts.
 * Returns where the host begins. */
static const char *hide_login (const Marks *marks, const char *start, const char *end) {
  const char *path = find (start, end, "/?#"), *colon = *start == '[' ? path : find (start, path, ":");
  const char *sign = memrchr (start, '@', (colon < path ? end : path) - start);
  if (sign) {
    hide (marks, colon < sign ? colon + 1 : start, sign);
    return sign + 1;
  }
  /* No port follows the colon: the text was cut short, as a thread's name is. */
  if (colon < path && !g_ascii_isdigit (colon[1]))
    hide (marks, colon + 1, find (colon, path, " \"'"));
  return start;
}

static gboolean looks_random (const char *start, const char *end) {
  gboolean has_digit = FALSE, has_letter = FALSE, has_upper = FALSE;
  for (const char *at = start; at < end; at++) {
    if (!g_ascii_isalnum (*at) && *at != '-' && *at != '_')
      return FALSE;
    has_digit |= g_ascii_isdigit (*at);
    has_letter |= g_ascii_islower (*at);
    has_upper |= g_ascii_isupper (*at);
  }
  return end - start >= TOKEN_CHARS && has_digit + has_letter + has_upper >= 2;
}

/* RTMP's stream key is all of the path after the application's name. */
static void hide_in_path (const Marks *marks, const char *host, const char *end, gboolean is_rtmp) {
  const char *query = find (host, end, "?"), *slash = find (host, query, "/");
  for (guint n = 0; slash < query; n++) {
    const char *next = find (slash + 1, query, "/");
    if ((is_rtmp && n > 0) || looks_random (slash + 1, next))
      hide (marks, slash + 1, next);
    slash = next;
  }
}

/* Some cameras take these in the path, with no question mark. */
static void hide_parameters (const Marks *marks, const char *at, const char *end) {
  for (const char *value_end = at; (at = find (at, end, "=")) < end; at++) {
    const char *name_end = end_of_name (marks, at);
    if (value_end <= at)
      value_end = find (at, end, "&");
    if (names_a_secret (marks, name_end) || ends_with (marks, name_end, "pass") ||
        value_end - at > TOKEN_CHARS) {
      hide (marks, at + 1, value_end);
      at = value_end - 1;
    }
  }
}

/* @colon is that of "://". Returns the URI's end. */
static const char *hide_in_uri (Marks *marks, const char *colon) {
  const char *scheme = colon, *start = colon + strlen ("://");
  while (scheme > marks->text && g_ascii_isalnum (scheme[-1]))
    scheme--;
  char quote[] = { scheme > marks->text && strchr ("\"'", scheme[-1]) ? scheme[-1] : '\0', '\0' };
  const char *limit = skip_to (start, *quote ? quote : " \t\r\n");
  const char *host = hide_login (marks, start, limit), *end = skip_to (host, " \t\r\n\"");
  marks->n_reread += (gsize) ABS (limit - end);
  end = MIN (end, limit);
  if (*start != '/')
    hide_in_path (marks, host, end, g_ascii_strncasecmp (scheme, "rtmp", strlen ("rtmp")) == 0);
  hide_parameters (marks, host, end);
  return end;
}

/* Moves *@start past a type and an opening quote, and returns the value's end. */
static const char *delimit_value (const char **start) {
  const char *at = *start + strspn (*start, " \t");
  const char *type_end = *at == '(' ? at + 1 + strspn (at + 1, "abcdefghijklmnopqrstuvwxyz") : at;
  gboolean is_typed = g_str_has_prefix (at, "(string)") || g_str_has_prefix (at, "(buffer)");
  *start = at = is_typed ? type_end + 1 : at;
  if (*at == '"' || *at == '\'')
    return skip_to (++*start, *at == '"' ? "\"" : "'");
  if (g_str_has_prefix (at, "\\\"")) { /* quoted inside another value */
    const char *end = strstr (*start += 2, "\\\"");
    return end ? end : at + strlen (at);
  }
  const char *end = skip_to (at, " \t\r\n");
  return end - (end > at && (end[-1] == '"' || (is_typed && end[-1] == ',')));
}

/* Returns where to go on from. */
static const char *hide_in_setting (Marks *marks, const char *equals) {
  const char *name_end = end_of_name (marks, equals), *start = equals + 1;
  gboolean is_proxy = ends_with (marks, name_end, "proxy"); /* which needs no scheme */
  if (!is_proxy && !names_a_secret (marks, name_end))
    return start;
  const char *end = delimit_value (&start);
  if (is_proxy && g_strstr_len (start, end - start, "://")) {
    marks->n_reread += (gsize) (end - start);
    return start;
  }
  if (!is_proxy)
    hide (marks, start, end);
  else
    hide_login (marks, start, end);
  return end;
}

char *gtop_mask_secrets (const char *text) {
  if (!text || !strpbrk (text, ":="))
    return g_strdup (text);
  g_autofree guint8 *is_secret = g_malloc0 (strlen (text));
  Marks marks = { text, is_secret, 0 };
  const char *at = text;
  while (marks.n_reread <= MAX_REREAD_BYTES && (at = strpbrk (at, ":=")))
    at = *at == '='                    ? hide_in_setting (&marks, at)
         : strncmp (at, "://", 3) == 0 ? hide_in_uri (&marks, at)
                                       : at + 1;
  if (at)
    hide (&marks, at, at + strlen (at));
  GString *out = g_string_new (NULL);
  for (gsize i = 0; text[i]; i++)
    if (!is_secret[i])
      g_string_append_c (out, text[i]);
    else if (i == 0 || !is_secret[i - 1])
      g_string_append (out, "***");
  return g_string_free (out, FALSE);
}

char *gtop_mask_value (const char *name, const char *value) {
  if (!value)
    return NULL;
  if (*value && names_a_secret (&(Marks){ .text = name }, name + strlen (name)))
    return g_strdup ("***");
  g_autofree char *setting = g_strconcat (name, "=", value, NULL), *masked = gtop_mask_secrets (setting);
  return g_strdup (masked + MIN (strlen (name) + 1, strlen (masked)));
}

GtopEntity *gtop_entity_masked (GtopEntity *entity) {
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  GtopEntity draft = *entity;
  for (guint i = 0; i < GTOP_ENTITY_TEXTS; i++) {
    char **text = gtop_entity_text (&draft, i);
    if (*text && (entity->kind != GTOP_KIND_PROCESS || text != &draft.detail))
      g_ptr_array_add (texts, *text = gtop_mask_secrets (*text));
  }
  return gtop_entity_equal (entity, &draft) ? gtop_entity_ref (entity) : gtop_entity_new (&draft);
}
