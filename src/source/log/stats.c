#include "source/log/stats.h"

#define MAX_INDEXES (10 * GTOP_MAX_ELEMENTS)

typedef struct {
  char *name, *type; /* NULL in a log that starts after they were declared */
  gboolean is_bin, has_input;
  GtopPart *part;
  /* Its latest input, until an output has been timed against it. */
  const GtopRunner *thread;
  guint64 arrival;
  GtopPort *origin; /* of a bin: where that input came from */
} Element;

typedef struct {
  char *name;
  gboolean is_input;
  GtopPort *port;
} Pad;

struct GtopLogStats {
  GtopLedger *ledger;
  GHashTable *elements, *pads; /* by index */
};

static void element_free (gpointer data) {
  Element *self = data;
  g_free (self->name);
  g_free (self->type);
  g_free (self);
}

static void pad_free (gpointer self) {
  g_free (((Pad *) self)->name);
  g_free (self);
}

GtopLogStats *gtop_log_stats_new (GtopLedger *ledger) {
  GtopLogStats *self = g_new (GtopLogStats, 1);
  *self = (GtopLogStats){ ledger, g_hash_table_new_full (NULL, NULL, NULL, element_free),
                          g_hash_table_new_full (NULL, NULL, NULL, pad_free) };
  return self;
}

void gtop_log_stats_free (GtopLogStats *self) {
  g_hash_table_unref (self->elements);
  g_hash_table_unref (self->pads);
  g_free (self);
}

/* Returns: (nullable): the entry at @index, zeroed if it is new or to be declared @afresh. */
static gpointer entry_at (GHashTable *table, guint64 index, gsize size, gboolean afresh) {
  if (index >= G_MAXUINT32)
    return NULL;
  gpointer entry = g_hash_table_lookup (table, GUINT_TO_POINTER (index));
  if (entry ? afresh : g_hash_table_size (table) < MAX_INDEXES)
    g_hash_table_insert (table, GUINT_TO_POINTER (index), entry = g_malloc0 (size));
  return entry;
}

static char *copy_name (GtopWord word) {
  return g_strndup (word.at, MIN (word.size, GTOP_MAX_NAME_BYTES));
}

void gtop_log_stats_element (GtopLogStats *self, guint64 index, GtopWord name, GtopWord type,
                             gboolean is_bin) {
  Element *element = entry_at (self->elements, index, sizeof *element, TRUE);
  if (element)
    *element = (Element){ .name = copy_name (name), .type = copy_name (type), .is_bin = is_bin };
}

void gtop_log_stats_pad (GtopLogStats *self, guint64 index, GtopWord name, gboolean is_output) {
  Pad *pad = entry_at (self->pads, index, sizeof *pad, TRUE);
  if (pad)
    *pad = (Pad){ .name = copy_name (name), .is_input = !is_output };
}

/* An element is listed once data touches it. */
static GtopPort *port_of (GtopLogStats *self, Element *element, guint64 element_index, guint64 pad_index,
                          gboolean is_output) {
  Pad *pad = element && !element->is_bin ? entry_at (self->pads, pad_index, sizeof *pad, FALSE) : NULL;
  if (!pad || (pad->port && pad->port->part == element->part))
    return pad ? pad->port : NULL;
  g_autofree char *number = g_strdup_printf ("%u", (guint) element_index);
  g_autofree char *element_name = g_strconcat ("element-", number, NULL);
  g_autofree char *pad_name = g_strdup_printf ("pad-%u", (guint) pad_index);
  if (!element->part) {
    element->part = gtop_roster_part (self->ledger, element->name ? element->name : element_name, number);
    if (element->part && element->type)
      gtop_part_set_type (element->part, element->type);
  }
  return pad->port =
             gtop_roster_port (self->ledger, element->part, pad->name ? pad->name : pad_name, is_output);
}

/* An end of the pipeline is one for as long as nothing is seen on its other side. */
static void settle_role (const Element *element) {
  GtopPart *part = element->part;
  if (part->role == GTOP_ROLE_FILTER || part->role == GTOP_ROLE_SOURCE || part->role == GTOP_ROLE_SINK)
    part->role = !element->has_input ? GTOP_ROLE_SOURCE : !part->output ? GTOP_ROLE_SINK : GTOP_ROLE_FILTER;
}

static void carry (GtopLogStats *self, const Element *element, GtopPort *port, const GtopLogPush *push) {
  gtop_enter_buffer (self->ledger, port, push->bytes, push->duration);
  port->draft.now.thread = push->thread ? push->thread->draft.now.id : 0;
  settle_role (element);
}

/* A thread is named after the first pad that it pushes on, as GStreamer names it. */
static void name_thread (GtopRunner *thread, const GtopPort *output) {
  if (strchr (thread->draft.now.name, ':'))
    return;
  g_autofree char *name = g_strconcat (output->part->draft.now.name, ":", output->draft.now.name, NULL);
  gtop_thread_set_name (thread, name);
  if (!thread->draft.now.parent)
    thread->draft.now.parent = output->part->draft.now.id;
}

static void enter_push (GtopLogStats *self, const GtopLogPush *push, gboolean is_pulled) {
  Element *from = entry_at (self->elements, push->element, sizeof *from, FALSE);
  Element *to = entry_at (self->elements, push->peer_element, sizeof *to, FALSE);
  GtopPort *output = port_of (self, from, push->element, push->pad, TRUE);
  GtopPort *input = port_of (self, to, push->peer_element, push->peer_pad, FALSE);
  if (from && output) {
    carry (self, from, output, push);
    if (push->thread && !is_pulled)
      name_thread (push->thread, output);
    /* From a push into it to its own next push on that thread, the thread did nothing else. */
    if (push->thread && from->thread == push->thread && push->time >= from->arrival)
      gtop_enter_proctime (self->ledger, output, push->time - from->arrival);
    from->thread = NULL;
  }
  GtopPort *origin = from && from->is_bin ? from->origin : output;
  if (to) {
    to->has_input = TRUE;
    to->thread = push->thread;
    to->arrival = push->time;
    to->origin = origin;
  }
  if (to && input)
    carry (self, to, input, push);
  if (input && origin) {
    input->draft.now.peer = origin->draft.now.id;
    origin->draft.now.peer = input->draft.now.id;
  }
}

void gtop_log_stats_push (GtopLogStats *self, const GtopLogPush *push) {
  const Pad *pad = entry_at (self->pads, push->pad, sizeof *pad, FALSE);
  gboolean is_pulled = pad && pad->is_input;
  GtopLogPush turned = *push;
  if (is_pulled) { /* logged from the side that asked */
    turned.pad = push->peer_pad;
    turned.element = push->peer_element;
    turned.peer_pad = push->pad;
    turned.peer_element = push->element;
  }
  enter_push (self, &turned, is_pulled);
}
