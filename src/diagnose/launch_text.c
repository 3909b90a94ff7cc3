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

struct GtopLaunchText {
  const char *text;
  GArray *tokens;
  int *places; /* by the element's index: its token, or -1 */
};

/* The elements of one factory. */
typedef struct {
  GHashTable *named;   /* from a name to its token, or to -1 if it is given twice, in different bins */
  GArray *unnamed;     /* of their tokens' indices */
  GPtrArray *numbered; /* of the GtopElements whose names are not in the text */
} Family;

static GArray *split (const char *text) {
  GArray *tokens = g_array_new (FALSE, FALSE, sizeof (Token));
  /* As bytes: GLib would check the whole text's encoding again for every match. */
  g_autoptr (GRegex) regex = g_regex_new (grammar, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    Token token = { .kind = g_match_info_get_match_count (match) - 2 }; /* the last group that matched */
    g_match_info_fetch_pos (match, 0, &token.start, &token.end);
    g_array_append_val (tokens, token);
  }
  return tokens;
}

static Token token_at (const GtopLaunchText *self, int index) {
  return index >= 0 && index < (int) self->tokens->len ? g_array_index (self->tokens, Token, index)
                                                       : (Token){ .kind = TOKEN_OTHER };
}

/* Whether the token starts with @word, followed by its end, a space or one of @followers. */
static gboolean starts_with (const GtopLaunchText *self, Token token, const char *word,
                             const char *followers) {
  int length = (int) strlen (word);
  const char *text = self->text + token.start;
  return length <= token.end - token.start && strncmp (text, word, length) == 0 &&
         (token.start + length == token.end || g_ascii_isspace (text[length]) ||
          strchr (followers, text[length]));
}

/* The index after the last setting of the element at @index. */
static int end_of_element (const GtopLaunchText *self, int index) {
  while (token_at (self, ++index).kind == TOKEN_SETTING)
    ;
  return index;
}

/* Returns: (transfer full) (nullable) */
static char *typed_name (const GtopLaunchText *self, int index) {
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

static int compare_serials (gconstpointer a, gconstpointer b) {
  long x = serial_of (*(GtopElement *const *) a), y = serial_of (*(GtopElement *const *) b);
  return (x > y) - (x < y);
}

static void family_free (gpointer data) {
  Family *self = data;
  g_hash_table_unref (self->named);
  g_array_unref (self->unnamed);
  g_ptr_array_unref (self->numbered);
  g_free (self);
}

static void add_to_family (const GtopLaunchText *self, GHashTable *families, int index) {
  Token token = token_at (self, index);
  g_autofree char *factory = g_strndup (self->text + token.start, token.end - token.start);
  Family *family = g_hash_table_lookup (families, factory);
  if (!family) {
    family = g_new (Family, 1);
    *family = (Family){ g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                        g_array_new (FALSE, FALSE, sizeof (int)), g_ptr_array_new () };
    g_hash_table_insert (families, g_steal_pointer (&factory), family);
  }
  char *name = typed_name (self, index);
  if (name)
    g_hash_table_insert (family->named, name,
                         GINT_TO_POINTER (g_hash_table_contains (family->named, name) ? -1 : index));
  else
    g_array_append_val (family->unnamed, index);
}

/* Elements with no name are numbered as they are made, which is in the order of the text. */
static void place_numbered (gpointer factory, gpointer data, gpointer places) {
  const Family *family = data;
  if (family->numbered->len != family->unnamed->len)
    return;
  g_ptr_array_sort (family->numbered, compare_serials);
  for (guint i = 0; i < family->numbered->len; i++)
    ((int *) places)[((GtopElement *) family->numbered->pdata[i])->index] =
        g_array_index (family->unnamed, int, i);
}

GtopLaunchText *gtop_launch_text_new (const GtopFigures *figures, const char *text) {
  if (!text)
    text = figures->process && figures->process->detail ? figures->process->detail : "";
  GtopLaunchText *self = g_new (GtopLaunchText, 1);
  *self = (GtopLaunchText){ text, split (text), g_new (int, figures->elements->len) };
  g_autoptr (GHashTable) families = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, family_free);
  for (int i = 0; i < (int) self->tokens->len; i++)
    if (token_at (self, i).kind == TOKEN_ELEMENT)
      add_to_family (self, families, i);
  GTOP_EACH (GtopElement, element, figures->elements) {
    const char *factory = element->entity->type;
    Family *family = factory && is_in_plain_bins (element) ? g_hash_table_lookup (families, factory) : NULL;
    gpointer place;
    self->places[element->index] = -1;
    if (family && g_hash_table_lookup_extended (family->named, element->entity->name, NULL, &place))
      self->places[element->index] = GPOINTER_TO_INT (place);
    else if (family)
      g_ptr_array_add (family->numbered, element);
  }
  g_hash_table_foreach (families, place_numbered, self->places);
  return self;
}

void gtop_launch_text_free (GtopLaunchText *self) {
  g_array_unref (self->tokens);
  g_free (self->places);
  g_free (self);
}

char *gtop_launch_with_settings (const GtopLaunchText *self, const GtopElement *element,
                                 const char *settings) {
  int index = self->places[element->index];
  if (index < 0)
    return NULL;
  int end = end_of_element (self, index);
  g_auto (GStrv) words = g_strsplit_set (settings, " =", -1); /* name, value, name, value */
  GString *text = g_string_new_len (self->text, token_at (self, index).end);
  for (int i = index + 1; i < end; i++) {
    Token token = token_at (self, i);
    gboolean is_replaced = FALSE;
    for (guint word = 0; words[word] && words[word + 1]; word += 2)
      is_replaced |= starts_with (self, token, words[word], "=");
    if (!is_replaced)
      g_string_append_len (g_string_append_c (text, ' '), self->text + token.start, token.end - token.start);
  }
  const char *rest = self->text + token_at (self, end - 1).end;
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
static int find_link_end (const GtopLaunchText *self, const GtopElement *element, const GtopElement *other,
                          const GPtrArray *side) {
  const GtopElement *typed = element;
  while (typed->bin && !is_in_plain_bins (typed) && !contains (typed->bin, other))
    typed = typed->bin;
  if (typed == element && side->len == 1)
    return self->places[typed->index];
  for (int i = 0; typed != element && i < (int) self->tokens->len; i++)
    if (token_at (self, i).kind == TOKEN_REFERENCE &&
        starts_with (self, token_at (self, i), typed->entity->name, "."))
      return -1;
  return typed == element ? -1 : self->places[typed->index];
}

static char *insert (const GtopLaunchText *self, int offset, const char *format, const char *queue) {
  g_autofree char *addition = g_strdup_printf (format, queue);
  return g_string_free (g_string_insert (g_string_new (self->text), offset, addition), FALSE);
}

char *gtop_launch_with_queue (const GtopLaunchText *self, const GtopPad *output, const char *queue) {
  const GtopElement *before = output->element, *after = output->peer->element;
  int index = find_link_end (self, after, before, after->inputs);
  if (index >= 0 && token_at (self, index - 1).kind == TOKEN_LINK)
    return insert (self, token_at (self, index).start, "%s ! ", queue);
  /* Caps between two links are no word of the text; the queue does the same on their other side. */
  const GtopPad *input = before->inputs->len == 1 ? before->inputs->pdata[0] : NULL;
  if (g_strcmp0 (before->entity->type, "capsfilter") == 0 && self->places[before->index] < 0 && input &&
      input->peer)
    before = input->peer->element;
  index = find_link_end (self, before, after, before->outputs);
  Token link = token_at (self, index >= 0 ? end_of_element (self, index) : -1);
  return link.kind == TOKEN_LINK ? insert (self, link.start, "! %s ", queue) : NULL;
}
