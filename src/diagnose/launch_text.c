#include "diagnose/launch_text.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
  TOKEN_LINK, /* with any caps */
  TOKEN_SETTING,
  TOKEN_BIN_START,
  TOKEN_URI,
  TOKEN_REFERENCE,
  TOKEN_ELEMENT,
  TOKEN_OTHER,
} TokenKind;

/* gst_parse_launch's words, a group for each kind of token. */
static const char *const grammar =
    "([!:](?:\\s*[[:alnum:]-]+/[[:alnum:]-]+(?:\\\\.|[^!])*+!)?)"
    "|([@\\w][\\w%:-]*\\s*=\\s*(?:\"(?:\\\\.|[^\"])*+\"|'(?:\\\\.|[^'])*+'|(?:\\\\.|\\S)++))"
    "|((?:[\\w-]+\\s*\\.\\s*)?\\()"
    "|((?:[[:alpha:]][[:alnum:]+.-]*://|\\.*/)(?:\\\\.|\\S)*+)"
    "|([\\w%-]*\\.[\\w%,-]*)"
    "|(\\w[\\w%-]*)"
    "|(\\S)";

typedef struct {
  TokenKind kind;
  int start, end; /* bytes */
} Token;

typedef struct {
  const char *text;
  GArray *tokens;
} Typed;

static void typed_clear (Typed *self) {
  g_clear_pointer (&self->tokens, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Typed, typed_clear)

static Typed typed_of (const GtopFigures *figures) {
  Typed self = { figures->process && figures->process->detail ? figures->process->detail : "",
                 g_array_new (FALSE, FALSE, sizeof (Token)) };
  /* As bytes: GLib would check the whole text's encoding again for every match. */
  g_autoptr (GRegex) regex = g_regex_new (grammar, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (regex, self.text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    Token token = { .kind = g_match_info_get_match_count (match) - 2 }; /* the last group that matched */
    g_match_info_fetch_pos (match, 0, &token.start, &token.end);
    g_array_append_val (self.tokens, token);
  }
  return self;
}

static Token token_at (const Typed *self, int index) {
  return index >= 0 && index < (int) self->tokens->len ? g_array_index (self->tokens, Token, index)
                                                       : (Token){ .kind = TOKEN_OTHER };
}

/* Whether the token starts with @word, followed by its end, a space or one of @followers. */
static gboolean starts_with (const Typed *self, Token token, const char *word, const char *followers) {
  int length = (int) strlen (word);
  const char *text = self->text + token.start;
  return length <= token.end - token.start && strncmp (text, word, length) == 0 &&
         (token.start + length == token.end || g_ascii_isspace (text[length]) ||
          strchr (followers, text[length]));
}

/* The index after the last setting of the element at @index. */
static int end_of_element (const Typed *self, int index) {
  while (token_at (self, ++index).kind == TOKEN_SETTING)
    ;
  return index;
}

/* Returns: (transfer full) (nullable) */
static char *typed_name (const Typed *self, int index) {
  for (Token token; (token = token_at (self, ++index)).kind == TOKEN_SETTING;)
    if (starts_with (self, token, "name", "=")) {
      g_autofree char *setting = g_strndup (self->text + token.start, token.end - token.start);
      return g_shell_unquote (g_strstrip (strchr (setting, '=') + 1), NULL);
    }
  return NULL;
}

/* Whether every bin around @element is one that the text itself made. */
static gboolean is_in_plain_bins (const GtopElement *element) {
  guint depth = 0;
  for (const GtopElement *bin = element->bin; bin && depth++ < 64; bin = bin->bin)
    if (g_strcmp0 (bin->entity->type, "pipeline") != 0 && g_strcmp0 (bin->entity->type, "bin") != 0)
      return FALSE;
  return TRUE;
}

static long serial_of (const GtopElement *element) {
  const char *end = element->entity->name + strlen (element->entity->name);
  while (end > element->entity->name && g_ascii_isdigit (end[-1]))
    end--;
  return strtol (end, NULL, 10);
}

/* Elements with no name are numbered as they are made, which is in the order of the text. Returns -1 for
 * none. */
static int find_element (const Typed *self, const GtopElement *element) {
  const char *factory = element->entity->type;
  if (!factory || !is_in_plain_bins (element))
    return -1;
  g_autoptr (GArray) unnamed = g_array_new (FALSE, FALSE, sizeof (int));
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  int named = -1;
  for (int i = 0; i < (int) self->tokens->len; i++) {
    if (token_at (self, i).kind != TOKEN_ELEMENT || !starts_with (self, token_at (self, i), factory, ""))
      continue;
    char *name = typed_name (self, i);
    if (g_strcmp0 (name, element->entity->name) == 0)
      named = named == -1 ? i : -2; /* twice, in different bins */
    if (name)
      g_hash_table_add (names, name);
    else
      g_array_append_val (unnamed, i);
  }
  if (named != -1)
    return MAX (named, -1);
  guint earlier = 0, total = 0;
  GTOP_EACH (GtopElement, other, element->figures->elements)
    if (g_strcmp0 (other->entity->type, factory) == 0 && is_in_plain_bins (other) &&
        !g_hash_table_contains (names, other->entity->name)) {
      total++;
      earlier += serial_of (other) < serial_of (element);
    }
  return total == unnamed->len && earlier < total ? g_array_index (unnamed, int, earlier) : -1;
}

char *gtop_launch_with_settings (const GtopElement *element, const char *settings) {
  g_auto (Typed) typed = typed_of (element->figures);
  int index = find_element (&typed, element);
  if (index < 0)
    return NULL;
  int end = end_of_element (&typed, index);
  g_auto (GStrv) words = g_strsplit_set (settings, " =", -1); /* name, value, name, value */
  GString *text = g_string_new_len (typed.text, token_at (&typed, index).end);
  for (int i = index + 1; i < end; i++) {
    Token token = token_at (&typed, i);
    gboolean is_replaced = FALSE;
    for (guint word = 0; words[word] && words[word + 1]; word += 2)
      is_replaced |= starts_with (&typed, token, words[word], "=");
    if (!is_replaced)
      g_string_append_len (g_string_append_c (text, ' '), typed.text + token.start, token.end - token.start);
  }
  const char *rest = typed.text + token_at (&typed, end - 1).end;
  g_string_append_printf (text, " %s%s%s", settings, *rest && !g_ascii_isspace (*rest) ? " " : "", rest);
  return g_string_free (text, FALSE);
}

static gboolean contains (const GtopElement *bin, const GtopElement *element) {
  for (guint depth = 0; element && depth < 64; element = element->bin, depth++)
    if (element == bin)
      return TRUE;
  return FALSE;
}

/* The token of @element, or of the bin that it is the edge of, if the link to @other is the only one on its
 * side. */
static int find_link_end (const Typed *self, const GtopElement *element, const GtopElement *other,
                          const GPtrArray *side) {
  const GtopElement *typed = element;
  while (typed->bin && !is_in_plain_bins (typed) && !contains (typed->bin, other))
    typed = typed->bin;
  if (typed == element && side->len == 1)
    return find_element (self, typed);
  for (int i = 0; typed != element && i < (int) self->tokens->len; i++)
    if (token_at (self, i).kind == TOKEN_REFERENCE &&
        starts_with (self, token_at (self, i), typed->entity->name, "."))
      return -1;
  return typed == element ? -1 : find_element (self, typed);
}

static char *insert (const Typed *self, int offset, const char *format, const char *queue) {
  g_autofree char *addition = g_strdup_printf (format, queue);
  return g_string_free (g_string_insert (g_string_new (self->text), offset, addition), FALSE);
}

char *gtop_launch_with_queue (const GtopPad *output, const char *queue) {
  g_auto (Typed) typed = typed_of (output->element->figures);
  const GtopElement *before = output->element, *after = output->peer->element;
  int index = find_link_end (&typed, after, before, after->inputs);
  if (index >= 0 && token_at (&typed, index - 1).kind == TOKEN_LINK)
    return insert (&typed, token_at (&typed, index).start, "%s ! ", queue);
  /* Caps between two links are no word of the text; the queue does the same on their other side. */
  const GtopPad *input = before->inputs->len == 1 ? before->inputs->pdata[0] : NULL;
  if (g_strcmp0 (before->entity->type, "capsfilter") == 0 && find_element (&typed, before) < 0 && input &&
      input->peer)
    before = input->peer->element;
  index = find_link_end (&typed, before, after, before->outputs);
  Token link = token_at (&typed, index >= 0 ? end_of_element (&typed, index) : -1);
  return link.kind == TOKEN_LINK ? insert (&typed, link.start, "! %s ", queue) : NULL;
}
