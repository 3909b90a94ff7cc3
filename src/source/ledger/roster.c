#include "source/ledger/roster.h"

#define MAX_PORTS (6 * GTOP_MAX_ELEMENTS)
#define MAX_UNTRACKED 100000

/* Not reused by a trace that replaces another, whose history would otherwise pass for its own. */
static GtopDraft draft_new (GtopKind kind, const char *name) {
  static int last_id = GTOP_PROCESS_ID;
  guint32 id = kind == GTOP_KIND_PROCESS ? GTOP_PROCESS_ID : (guint32) g_atomic_int_add (&last_id, 1) + 1;
  return (GtopDraft){ .now = { .id = id, .kind = kind, .name = g_strdup (name) } };
}

static void draft_clear (GtopDraft *self) {
  g_free (self->now.name);
  g_free (self->now.type);
  g_clear_pointer (&self->told, gtop_entity_unref);
}

static void port_free (gpointer data) {
  GtopPort *self = data;
  g_free (self->proctimes.beats);
  g_free (self->stays.beats);
  draft_clear (&self->draft);
  g_free (self);
}

static void part_free (gpointer data) {
  GtopPart *self = data;
  g_ptr_array_unref (self->ports);
  gtop_tally_clear (&self->proctime);
  gtop_tally_clear (&self->latency);
  draft_clear (&self->draft);
  g_free (self->address);
  g_free (self);
}

static void thread_free (gpointer data) {
  GtopRunner *self = data;
  draft_clear (&self->draft);
  draft_clear (&self->stand_in);
  draft_clear (&self->share);
  g_free (self);
}

void gtop_roster_init (GtopLedger *ledger, const char *name) {
  ledger->parts = g_ptr_array_new_with_free_func (part_free);
  ledger->threads = g_ptr_array_new_with_free_func (thread_free);
  ledger->parts_by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  ledger->parts_by_blur = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  ledger->threads_by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  ledger->untracked = g_hash_table_new (NULL, NULL);
  ledger->process.draft = draft_new (GTOP_KIND_PROCESS, name);
  ledger->process.draft.now.flags = GTOP_THREADLESS;
}

void gtop_roster_clear (GtopLedger *ledger) {
  g_ptr_array_unref (ledger->parts);
  g_ptr_array_unref (ledger->threads);
  g_hash_table_unref (ledger->parts_by_name);
  g_hash_table_unref (ledger->parts_by_blur);
  g_hash_table_unref (ledger->threads_by_name);
  g_hash_table_unref (ledger->untracked);
  draft_clear (&ledger->process.draft);
  for (guint i = 0; i < G_N_ELEMENTS (ledger->spellings); i++)
    gtop_names_clear (&ledger->spellings[i]);
}

static gpointer turn_away (GtopLedger *ledger, const char *name) {
  if (g_hash_table_size (ledger->untracked) < MAX_UNTRACKED)
    g_hash_table_add (ledger->untracked, GUINT_TO_POINTER (g_str_hash (name)));
  return NULL;
}

/* Default names are the factory's, and people keep "queue" or "q" in the ones they give. */
static void guess_role (GtopPart *self, const char *name) {
  static GRegex *clues;
  if (g_once_init_enter (&clues))
    g_once_init_leave (&clues,
                       g_regex_new ("((?<!de|en)queue|jitterbuffer|(?<![a-z])q(?![a-z]))|(clocksync)|"
                                    "((?<!de)mux|mixer|compositor|aggregator|funnel|(?<!de)interleave)",
                                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));
  g_autoptr (GMatchInfo) match = NULL;
  int group = g_regex_match (clues, name, 0, &match) ? g_match_info_get_match_count (match) - 1 : 0;
  self->role = group == 1 ? GTOP_ROLE_QUEUE : group == 3 ? GTOP_ROLE_MERGER : GTOP_ROLE_FILTER;
  gboolean is_codec = group == 0 && g_regex_match_simple ("(en|de)c(oder?)?(?![a-z])", name,
                                                          G_REGEX_CASELESS | G_REGEX_RAW, 0);
  self->draft.now.flags = group == 2 ? GTOP_SYNCS : is_codec ? GTOP_CODEC : 0;
}

void gtop_part_set_type (GtopPart *self, const char *type) {
  g_free (self->draft.now.type);
  self->draft.now.type = g_strndup (type, GTOP_MAX_NAME_BYTES);
  guess_role (self, type);
}

static GtopPart *add_part (GtopLedger *ledger, const char *name, const char *key) {
  if (ledger->parts->len >= GTOP_MAX_ELEMENTS)
    return turn_away (ledger, key);
  GtopPart *self = g_new (GtopPart, 1);
  *self = (GtopPart){ .ports = g_ptr_array_new_with_free_func (port_free),
                      .billed_to = ledger->now,
                      .draft = draft_new (GTOP_KIND_ELEMENT, name) };
  guess_role (self, name);
  g_ptr_array_add (ledger->parts, self);
  g_hash_table_insert (ledger->parts_by_name, g_strdup (key), self);
  return self;
}

/* A blurred name and an exact one meet in one element, whichever comes first. */
static GtopPart *part_named (GtopLedger *ledger, const char *whole_name, gboolean is_blurred) {
  g_autofree char *name = g_strndup (whole_name, GTOP_MAX_NAME_BYTES);
  g_autofree char *blur = g_strdelimit (g_strdup (name), "-", '_');
  GtopPart *self = g_hash_table_lookup (ledger->parts_by_name, name);
  GtopPart *alike = g_hash_table_lookup (ledger->parts_by_blur, blur);
  if (!self && alike && alike->is_blurred && !is_blurred) {
    g_hash_table_remove (ledger->parts_by_name, blur);
    g_hash_table_insert (ledger->parts_by_name, g_strdup (name), alike);
    g_free (alike->draft.now.name);
    alike->draft.now.name = g_strdup (name);
  }
  if (!self && alike && (alike->is_blurred || is_blurred))
    self = alike;
  if (!self && (self = add_part (ledger, name, name))) {
    self->is_blurred = TRUE;
    if (!alike)
      g_hash_table_insert (ledger->parts_by_blur, g_steal_pointer (&blur), self);
  }
  if (self)
    self->is_blurred &= is_blurred;
  return self;
}

GtopPart *gtop_roster_part (GtopLedger *ledger, const char *name, const char *address) {
  GtopPart *self = part_named (ledger, name, FALSE);
  if (!self || !address)
    return self;
  if (!self->address)
    self->address = g_strndup (address, GTOP_MAX_NAME_BYTES);
  if (strncmp (self->address, address, GTOP_MAX_NAME_BYTES) == 0)
    return self;
  g_autofree char *longer = g_strdup_printf ("%s@%.32s", self->draft.now.name, address);
  GtopPart *namesake = g_hash_table_lookup (ledger->parts_by_name, longer);
  return namesake ? namesake : add_part (ledger, longer, longer);
}

GtopPort *gtop_roster_port (GtopLedger *ledger, GtopPart *part, const char *name, gboolean is_output) {
  if (!part)
    return NULL;
  GtopPort *output = is_output ? part->output : NULL;
  if (output && !output->draft.now.name)
    output->draft.now.name = g_strndup (name, GTOP_MAX_NAME_BYTES);
  if (output && !name)
    return output;
  GTOP_EACH (GtopPort, port, part->ports)
    if (name && port->draft.now.name && strncmp (port->draft.now.name, name, GTOP_MAX_NAME_BYTES) == 0)
      return port;
  if (ledger->n_ports >= MAX_PORTS || part->ports->len >= GTOP_MAX_THREADS)
    return turn_away (ledger, name ? name : "");
  GtopPort *self = g_new (GtopPort, 1);
  *self = (GtopPort){ .part = part, .first_at = G_MAXUINT64, .draft = draft_new (GTOP_KIND_PAD, NULL) };
  self->draft.now.name = g_strndup (name, GTOP_MAX_NAME_BYTES);
  self->draft.now.parent = part->draft.now.id;
  self->draft.now.flags = is_output ? GTOP_OUTPUT : 0;
  if (is_output && !output)
    part->output = self;
  g_ptr_array_add (part->ports, self);
  ledger->n_ports++;
  return self;
}

void gtop_thread_set_name (GtopRunner *self, const char *name) {
  g_free (self->draft.now.name);
  g_free (self->stand_in.now.name);
  self->draft.now.name = g_strdup (name);
  self->stand_in.now.name = g_strconcat ("thread ", name, NULL);
}

GtopRunner *gtop_roster_thread (GtopLedger *ledger, const char *whole_name) {
  g_autofree char *name = g_strndup (whole_name, GTOP_MAX_NAME_BYTES);
  GtopRunner *self = g_hash_table_lookup (ledger->threads_by_name, name);
  if (self)
    return self;
  if (ledger->threads->len >= GTOP_MAX_THREADS)
    return turn_away (ledger, name);
  self = g_new (GtopRunner, 1);
  *self = (GtopRunner){ .draft = draft_new (GTOP_KIND_THREAD, NULL),
                        .stand_in = draft_new (GTOP_KIND_ELEMENT, NULL),
                        .share = draft_new (GTOP_KIND_SHARE, NULL) };
  self->stand_in.now.flags = GTOP_CPU_ONLY;
  self->share.now.parent = self->stand_in.now.id;
  self->share.now.thread = self->draft.now.id;
  gtop_thread_set_name (self, name);
  g_ptr_array_add (ledger->threads, self);
  g_hash_table_insert (ledger->threads_by_name, g_steal_pointer (&name), self);
  return self;
}

/* Both halves may hold '_'. Pads follow a few patterns, such as src, video_0_0041 and recv_rtp_src_0. */
static char *find_joint (char *joined) {
  static GRegex *pad;
  if (g_once_init_enter (&pad))
    g_once_init_leave (&pad, g_regex_new ("(?<=.)_((recv|send)_rtc?p_)?[^_0-9][^_]*(_[0-9][0-9a-f]*)*$",
                                          G_REGEX_RAW, 0, NULL));
  g_autoptr (GMatchInfo) match = NULL;
  int start;
  return g_regex_match (pad, joined, 0, &match) && g_match_info_fetch_pos (match, 0, &start, NULL)
             ? joined + start
             : strrchr (joined, '_');
}

static GtopPort *resolve (GtopLedger *ledger, GtopSpelling spelling, char *text) {
  char *joint = spelling == GTOP_SPELT_ELEMENT ? NULL
                : spelling == GTOP_SPELT_COLON ? strrchr (text, ':')
                                               : find_joint (text);
  const char *pad = joint ? joint + 1 : NULL;
  if (joint)
    *joint = '\0';
  /* The inner side of a ghost pad is named after that pad, and is no element's. */
  if (joint == text || (pad && g_str_has_prefix (pad, "proxypad")))
    return NULL;
  GtopPart *part = part_named (ledger, text, spelling == GTOP_SPELT_BLURRED);
  return gtop_roster_port (ledger, part, pad, !pad || !strstr (pad, "sink"));
}

GtopPort *gtop_roster_learn (GtopLedger *ledger, GtopSpelling spelling, GtopWord word) {
  g_autofree char *text = gtop_word_dup ((GtopWord){ word.at, MIN (word.size, 2 * GTOP_MAX_NAME_BYTES) });
  GtopPort *port = word.size > 0 ? resolve (ledger, spelling, text) : NULL;
  gtop_names_add (&ledger->spellings[spelling], word, port);
  return port;
}
