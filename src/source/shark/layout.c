#include "source/shark/layout.h"

#include <string.h>

#define STRING G_MAXUINT /* in place of a type's size */
#define MAX_FIXED_BYTES 65536
#define MAX_ALIASES 256

static const char built_in[] =
    "typealias integer { size = 32; } := uint32_t; typealias integer { size = 64; } := uint64_t;"
    "event { name = proctime; id = 2; fields := struct { string element; uint64_t time; }; };"
    "event { name = interlatency; id = 3; fields := struct { string from; string to; uint64_t time; }; };"
    "event { name = framerate; id = 4; fields := struct { string pad; uint64_t fps; }; };"
    "event { name = scheduling; id = 5; fields := struct { string pad; uint64_t time; }; };"
    "event { name = queuelevel; id = 6; fields := struct { string queue;"
    "  uint32_t size_bytes; uint32_t max_size_bytes; uint32_t size_buffers; uint32_t max_size_buffers;"
    "  uint64_t size_time; uint64_t max_size_time; }; };"
    "event { name = bitrate; id = 7; fields := struct { string pad; uint64_t bps; }; };"
    "event { name = buffer; id = 8; fields := struct { string pad; uint64_t pts; uint64_t dts;"
    "  uint64_t duration; uint64_t offset; uint64_t offset_end; uint64_t size; uint32_t flags;"
    "  uint32_t refcount; }; };";

static const struct {
  const char *name;
  guint n_strings;
  const char *value; /* nullable: the field that it cannot do without */
} events[] = {
  [GTOP_SHARK_CPUUSAGE] = { "cpuusage", 0, NULL },
  [GTOP_SHARK_PROCTIME] = { "proctime", 1, "time" },
  [GTOP_SHARK_INTERLATENCY] = { "interlatency", 2, "time" },
  [GTOP_SHARK_FRAMERATE] = { "framerate", 1, "fps" },
  [GTOP_SHARK_SCHEDULING] = { "scheduling", 1, NULL },
  [GTOP_SHARK_QUEUELEVEL] = { "queuelevel", 1, NULL },
  [GTOP_SHARK_BITRATE] = { "bitrate", 1, "bps" },
  [GTOP_SHARK_BUFFER] = { "buffer", 1, "size" },
};

static const char *const number_names[GTOP_SHARK_N_NUMBERS] = {
  NULL,        "duration",         "size_buffers",   "size_bytes",
  "size_time", "max_size_buffers", "max_size_bytes", "max_size_time"
};

typedef struct {
  GScanner *scanner;
  GHashTable *aliases; /* a type's name to its size */
} Parser;

static gboolean accept (Parser *self, GTokenType token) {
  return g_scanner_peek_next_token (self->scanner) == token && g_scanner_get_next_token (self->scanner);
}

/* Returns: (transfer full) (nullable): an identifier, or a quoted one. */
static char *take_word (Parser *self) {
  return accept (self, G_TOKEN_STRING) ? g_strdup (self->scanner->value.v_string) : NULL;
}

/* Returns @fallback where there is none. */
static guint take_number (Parser *self, guint fallback) {
  return accept (self, G_TOKEN_INT) ? (guint) MIN (self->scanner->value.v_int64, MAX_FIXED_BYTES * 8)
                                    : fallback;
}

/* Moves past the next ';' that is not within braces. Returns FALSE at the end of the text. */
static gboolean skip_statement (Parser *self) {
  int depth = 0;
  for (GTokenType token; (token = g_scanner_get_next_token (self->scanner)) != G_TOKEN_EOF;) {
    depth += (token == '{') - (token == '}');
    if (token == ';' && depth <= 0)
      return TRUE;
  }
  return FALSE;
}

/* Returns the size in bytes, STRING, or 0 for a type that cannot be stepped over. */
static guint parse_type (Parser *self) {
  static const char *const widths[] = { "size", "exp_dig", "mant_dig", NULL };
  g_autofree char *name = take_word (self);
  guint bits = 0, alignment = 8;
  if (!name || g_str_equal (name, "struct"))
    return 0;
  for (gboolean is_open = accept (self, '{'); is_open && !accept (self, '}');
       is_open = skip_statement (self)) {
    g_autofree char *key = take_word (self);
    if (key && accept (self, '=') && g_strv_contains (widths, key))
      bits += take_number (self, 0);
    else if (g_strcmp0 (key, "align") == 0)
      alignment = take_number (self, 8);
  }
  if (g_str_equal (name, "string"))
    return STRING;
  if (bits == 0)
    return GPOINTER_TO_UINT (g_hash_table_lookup (self->aliases, name));
  return bits % 8 == 0 && bits <= 64 && alignment <= 8 ? bits / 8 : 0;
}

static void parse_alias (Parser *self) {
  guint size = parse_type (self);
  g_autofree char *name = accept (self, ':') && accept (self, '=') ? take_word (self) : NULL;
  if (name && g_hash_table_size (self->aliases) < MAX_ALIASES)
    g_hash_table_insert (self->aliases, g_steal_pointer (&name), GUINT_TO_POINTER (size));
}

static void place_number (GtopSharkLayout *layout, const char *name, guint size) {
  for (guint i = 0; i < GTOP_SHARK_N_NUMBERS; i++)
    if (g_strcmp0 (name, i == GTOP_SHARK_VALUE ? events[layout->event].value : number_names[i]) == 0) {
      layout->numbers[i].offset = layout->run_bytes[layout->n_strings];
      layout->numbers[i].mask = G_MAXUINT64 >> (64 - 8 * size);
    }
}

static gboolean parse_field (Parser *self, GtopSharkLayout *layout) {
  guint size = parse_type (self), count = 1;
  g_autofree char *name = take_word (self);
  if (accept (self, '[') && (!(count = take_number (self, 0)) || !accept (self, ']')))
    return FALSE;
  if (!size || !name || !accept (self, ';'))
    return FALSE;
  if (size == STRING)
    return (layout->n_strings += count) <= GTOP_SHARK_MAX_STRINGS;
  if (layout->n_strings == events[layout->event].n_strings)
    place_number (layout, name + (*name == '_'), size);
  return (layout->run_bytes[layout->n_strings] += size * count) <= MAX_FIXED_BYTES;
}

static gboolean parse_fields (Parser *self, GtopSharkLayout *layout) {
  g_autofree char *keyword = accept (self, ':') && accept (self, '=') ? take_word (self) : NULL;
  gboolean is_good = g_strcmp0 (keyword, "struct") == 0 && accept (self, '{');
  while (is_good && !accept (self, '}'))
    is_good = parse_field (self, layout);
  return is_good;
}

/* Forks give the same ids to different events, so it is the name that says what one is. */
static GtopSharkEvent take_event_name (Parser *self) {
  g_autofree char *name = take_word (self);
  for (GtopSharkEvent event = 0; name && event < G_N_ELEMENTS (events); event++)
    if (g_strcmp0 (events[event].name, name) == 0)
      return event;
  return GTOP_SHARK_OTHER;
}

static void parse_event (Parser *self, GtopSharkLayouts *layouts) {
  GtopSharkLayout layout = { .event = GTOP_SHARK_OTHER };
  guint id = 0;
  while (!accept (self, '}')) {
    g_autofree char *key = take_word (self);
    if (g_strcmp0 (key, "name") == 0 && accept (self, '='))
      layout.event = take_event_name (self);
    else if (g_strcmp0 (key, "id") == 0 && accept (self, '='))
      id = take_number (self, 0);
    else if (g_strcmp0 (key, "fields") == 0 && !parse_fields (self, &layout))
      return;
    if (!skip_statement (self))
      return;
  }
  layout.n_names = events[layout.event].n_strings;
  if (layout.n_strings < layout.n_names ||
      (events[layout.event].value && !layout.numbers[GTOP_SHARK_VALUE].mask))
    layout.event = GTOP_SHARK_OTHER;
  /* Id 0 is the init event of the preamble; later, zeroes are damage. */
  if (id > 0 && id < GTOP_SHARK_MAX_IDS)
    layouts->by_id[id] = layout;
}

void gtop_shark_layouts_parse (GtopSharkLayouts *self, const char *metadata, gsize size) {
  g_autoptr (GScanner) scanner = g_scanner_new (NULL);
  g_autoptr (GHashTable) aliases = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Parser parser = { scanner, aliases };
  scanner->config->identifier_2_string = TRUE;
  scanner->config->scan_identifier_1char = TRUE;
  scanner->config->store_int64 = TRUE;
  g_scanner_input_text (scanner, metadata, (guint) size);
  do {
    g_autofree char *keyword = take_word (&parser);
    if (g_strcmp0 (keyword, "typealias") == 0)
      parse_alias (&parser);
    else if (g_strcmp0 (keyword, "event") == 0 && accept (&parser, '{'))
      parse_event (&parser, self);
  } while (skip_statement (&parser));
}

void gtop_shark_layouts_init (GtopSharkLayouts *self) {
  *self = (GtopSharkLayouts){ 0 };
  gtop_shark_layouts_parse (self, built_in, strlen (built_in));
}
