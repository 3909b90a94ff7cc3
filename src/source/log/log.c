#include "source/log/log.h"

#include "source/log/clues.h"
#include "source/log/stats.h"

#define MAX_CLOCKS 64
#define MAX_DISORDER_NS (2 * GTOP_SECOND) /* how late a thread may write its line */
#define HOUR (3600 * GTOP_SECOND)
#define LEAST_RECORD_BYTES 32

/* Each process counts from its own start, and a log may hold several, side by side or one after another. */
typedef struct {
  guint32 pid;
  guint64 offset; /* to the ledger's time, modulo 2^64 */
} Clock;

typedef struct {
  const GtopLogKind *kind;
  GtopLogForm form;
} Record;

typedef struct {
  GtopReader reader;
  GtopInput *input;
  GtopLogBook book;
  GtopLogShape shape;
  GtopLogClues clues;
  Record *records;
  GtopNames by_name;
  Clock clocks[MAX_CLOCKS];
  guint n_clocks, last_clock;
  gsize n_searched; /* bytes at the input's position that hold no line's end */
  gboolean is_in_long_line;
} Log;

static gboolean recognises (const GtopInput *input) {
  /* A log that was emptied under its writer starts with zeroes. */
  const char *at = input->at;
  while (input->is_file && at < input->end && !*at)
    at++;
  gsize size = (gsize) (input->end - at);
  return !memchr (at, '\0', size) || memmem (at, size, "GST_TRACER", strlen ("GST_TRACER"));
}

/* How far a line lies from the ledger's time by @clock; G_MAXUINT64 if it cannot be on that clock. */
static guint64 distance_by (const Log *self, const Clock *clock, const GtopLogHead *head) {
  gint64 ahead = (gint64) (head->time + clock->offset - self->book.ledger->now);
  return clock->pid != head->pid || ahead < -(gint64) MAX_DISORDER_NS ? G_MAXUINT64 : (guint64) ABS (ahead);
}

/* Where a line breaks into another's number, those digits run into its hours. Returns the new distance. */
static guint64 mend_hours (const Log *self, GtopLogHead *head, guint64 distance) {
  for (guint64 modulus = 10 * HOUR; distance > MAX_DISORDER_NS && modulus <= head->time; modulus *= 10) {
    GtopLogHead shorter = { .time = head->time % modulus, .pid = head->pid };
    if (distance_by (self, &self->clocks[self->last_clock], &shorter) <= MAX_DISORDER_NS) {
      head->time = shorter.time;
      return 0;
    }
  }
  return distance;
}

static guint64 ledger_time (Log *self, GtopLogHead *head) {
  guint64 least = self->n_clocks
                      ? mend_hours (self, head, distance_by (self, &self->clocks[self->last_clock], head))
                      : G_MAXUINT64;
  for (guint i = 0; least > MAX_DISORDER_NS && i < MIN (self->n_clocks, MAX_CLOCKS); i++)
    if (distance_by (self, &self->clocks[i], head) < least) {
      least = distance_by (self, &self->clocks[i], head);
      self->last_clock = i;
    }
  if (least == G_MAXUINT64) {
    guint64 now = MAX (self->book.ledger->now, MAX_DISORDER_NS);
    self->last_clock = self->n_clocks++ % MAX_CLOCKS;
    self->clocks[self->last_clock] = (Clock){ head->pid, now - head->time };
  }
  return MIN (head->time + self->clocks[self->last_clock].offset, GTOP_MAX_TIME_NS);
}

static gboolean is_complete (const GtopLogKind *kind, const GtopLogValues *values) {
  return (values->present & kind->needs[0]) == kind->needs[0] ||
         (kind->needs[1] && (values->present & kind->needs[1]) == kind->needs[1]);
}

/* Enters the records up to @end, moving the input past each. Stops before one that ends a tick. */
static GtopTick *read_line (Log *self, const char *end) {
  GtopLogHead head;
  GtopLogValues values;
  const char *at = self->input->at;
  while (end - at >= LEAST_RECORD_BYTES && (at = gtop_log_head (&self->shape, at, end, &head))) {
    const GtopName *name = gtop_names_find (&self->by_name, head.name);
    Record *record = name ? name->value : NULL;
    const char *after = record ? gtop_log_fields (&record->form, at, end, &values) : NULL;
    if (!after || !is_complete (record->kind, &values))
      continue;
    if (!record->kind->is_declaration) {
      self->book.line_time = ledger_time (self, &head);
      GtopTick *tick = gtop_ledger_reach (self->book.ledger, self->book.line_time);
      if (tick)
        return tick;
    }
    record->kind->enter (&self->book, &values);
    self->input->at = at = after;
  }
  return NULL;
}

/* Returns: (nullable): NULL where the line goes on past the bytes at hand, or past the limit. */
static const char *find_line_end (const Log *self) {
  const GtopInput *input = self->input;
  gsize size = MIN (gtop_input_size (input), GTOP_MAX_RECORD_BYTES + 1);
  const char *end = memchr (input->at + self->n_searched, '\n', size - self->n_searched);
  if (G_LIKELY (end))
    return end;
  /* A progress display, and some terminals' saved text, have only returns. */
  return size > GTOP_MAX_RECORD_BYTES ? memrchr (input->at, '\r', size)
         : input->has_ended           ? input->end
                                      : NULL;
}

static GtopTick *next_tick (GtopReader *reader, GError **error) {
  Log *self = (Log *) reader;
  GtopInput *input = self->input;
  while (input->at < input->end) {
    const char *start = input->at, *end = find_line_end (self);
    self->n_searched = 0;
    if (G_UNLIKELY (!end) && gtop_input_size (input) <= GTOP_MAX_RECORD_BYTES)
      break;
    if (G_UNLIKELY (!end)) {
      self->book.ledger->lost += !self->is_in_long_line;
      self->is_in_long_line = TRUE;
      input->at += GTOP_MAX_RECORD_BYTES;
      continue;
    }
    GtopTick *tick = self->is_in_long_line ? NULL : read_line (self, end);
    if (tick) {
      self->n_searched = (gsize) (end - input->at);
      return tick;
    }
    if (!self->book.ledger->has_begun)
      gtop_log_clues_read (&self->clues, start, end);
    self->is_in_long_line = FALSE;
    input->at = end + (end < input->end);
  }
  return NULL;
}

static GtopTick *flush (GtopReader *reader) {
  Log *self = (Log *) reader;
  gtop_log_book_settle (&self->book);
  return gtop_ledger_flush (self->book.ledger);
}

static char *explain (GtopReader *reader) {
  const Log *self = (Log *) reader;
  if (self->book.ledger->lost && !self->clues.found)
    return g_strdup ("is not a tracer log: it has no records, and a line longer than the limit of 1 MiB");
  return gtop_log_clues_explain (&self->clues);
}

static void log_free (GtopReader *reader) {
  Log *self = (Log *) reader;
  gtop_log_stats_free (self->book.stats);
  gtop_names_clear (&self->book.pads);
  gtop_names_clear (&self->book.threads);
  gtop_ledger_free (self->book.ledger);
  gtop_names_clear (&self->by_name);
  g_free (self->records);
  g_free (self);
}

static GtopReader *log_open (GtopInput *input, const GtopReadOptions *options) {
  Log *self = g_new0 (Log, 1);
  g_autofree char *name = g_path_get_basename (input->name);
  self->reader = (GtopReader){ .next = next_tick, .flush = flush, .explain = explain, .free = log_free };
  self->input = input;
  self->book.ledger = gtop_ledger_new (name, options);
  self->book.stats = gtop_log_stats_new (self->book.ledger);
  guint n_kinds = 0;
  while (gtop_log_kinds[n_kinds].name)
    n_kinds++;
  self->records = g_new0 (Record, n_kinds);
  for (guint i = 0; i < n_kinds; i++) {
    const GtopLogKind *kind = &gtop_log_kinds[i];
    g_autofree char *padded = gtop_word_dup ((GtopWord){ kind->name, strlen (kind->name) });
    self->records[i] = (Record){ .kind = kind, .form.keys = kind->keys };
    gtop_names_add (&self->by_name, (GtopWord){ padded, strlen (padded) }, &self->records[i]);
  }
  return &self->reader;
}

const GtopReaderKind gtop_log_reader = { .recognises = recognises, .open = log_open };
