#include "source/shark/subjects.h"

#include "source/ledger/measure.h"

#define MAX_SUBJECTS (8 * GTOP_MAX_ELEMENTS)
#define MAX_NAMES_BYTES 512
#define MAX_ALIKE 64

struct GtopSharkSubject {
  guint id;
  GtopWord names; /* each with its terminator */
  gsize size;     /* of the whole event */
  const GtopSharkLayout *layout;
  GtopPort *ports[2];
  GtopSharkSubject *next;  /* nullable: what came after it last time */
  GtopSharkSubject *alike; /* nullable: another with the same hash */
  guint n_alike;
};

static void subject_free (gpointer self) {
  g_free ((char *) ((GtopSharkSubject *) self)->names.at);
  g_free (self);
}

void gtop_shark_subjects_clear (GtopSharkSubjects *self) {
  g_clear_pointer (&self->all, g_ptr_array_unref);
  memset (self, 0, sizeof *self);
}

static void enter_cpuusage (GtopLedger *ledger, const GtopSharkLayout *layout, const char *run) {
  float loads[GTOP_SHARK_MAX_CORES];
  guint n = MIN (layout->run_bytes[0] / sizeof (float), G_N_ELEMENTS (loads));
  for (guint i = 0; i < n; i++)
    loads[i] = gtop_shark_float (run + i * sizeof (float));
  gtop_enter_core_loads (ledger, loads, n);
}

static void enter_queuelevel (GtopLedger *ledger, GtopPort *port, const GtopSharkLayout *layout,
                              const char *run) {
  guint64 numbers[2 * GTOP_N_LEVELS];
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    numbers[i] = gtop_shark_number (layout, run, GTOP_SHARK_LEVELS + i);
  gtop_enter_level (ledger, port, numbers, numbers + GTOP_N_LEVELS);
}

__attribute__ ((always_inline)) static inline void enter (GtopLedger *ledger, const GtopSharkSubject *subject,
                                                          const char *run) {
  const GtopSharkLayout *layout = subject->layout;
  GtopPort *port = subject->ports[0];
  guint64 value = gtop_shark_number (layout, run, GTOP_SHARK_VALUE);
  switch (layout->event) {
  case GTOP_SHARK_CPUUSAGE: enter_cpuusage (ledger, layout, run); break;
  case GTOP_SHARK_PROCTIME: gtop_enter_proctime (ledger, port, value); break;
  case GTOP_SHARK_INTERLATENCY: gtop_enter_transit (ledger, port, subject->ports[1], value); break;
  case GTOP_SHARK_FRAMERATE: gtop_enter_frame_count (ledger, port, (double) value); break;
  case GTOP_SHARK_SCHEDULING: gtop_enter_sighting (ledger, port, GTOP_SEEN_GAP); break;
  case GTOP_SHARK_QUEUELEVEL: enter_queuelevel (ledger, port, layout, run); break;
  case GTOP_SHARK_BITRATE: gtop_enter_bit_count (ledger, port, (double) value); break;
  case GTOP_SHARK_BUFFER:
    gtop_enter_buffer (ledger, port, value, gtop_shark_number (layout, run, GTOP_SHARK_DURATION));
    break;
  default: break;
  }
}

static inline gboolean is_at (const GtopSharkSubject *self, const char *header, const char *end) {
  return self->id == gtop_shark_id (header) && self->size <= (gsize) (end - header) &&
         gtop_word_is_at (self->names, header + GTOP_SHARK_HEADER_BYTES);
}

/* Of the id, the first name and, where there are two, the second. Reads no further than an input's slack. */
static inline GtopSharkSubject **slot_for (GtopSharkSubjects *self, const char *header, const char *end) {
  guint id = gtop_shark_id (header);
  guint64 hash = id;
  guint n_names = id == GTOP_SHARK_INTERLATENCY_ID ? 2 : 1;
  for (const char *at = header + GTOP_SHARK_HEADER_BYTES; n_names > 0 && at < end;) {
    guint64 bytes = gtop_load64 (at), zeroes = gtop_zero_bytes (bytes);
    hash = (hash ^ (bytes & (zeroes ^ (zeroes - 1)))) * GTOP_HASH_FACTOR;
    at += zeroes ? __builtin_ctzll (zeroes) / 8 + 1 : 8;
    n_names -= zeroes != 0;
  }
  return &self->by_hash[hash >> (64 - GTOP_SHARK_SUBJECT_BITS)];
}

static inline GtopSharkSubject *look_up (GtopSharkSubjects *self, const char *header, const char *end) {
  GtopSharkSubject *subject = *slot_for (self, header, end);
  while (subject && !is_at (subject, header, end))
    subject = subject->alike;
  return subject;
}

static void remember (GtopSharkSubjects *self, const GtopSharkSubject *draft, const char *header) {
  if (!self->all)
    self->all = g_ptr_array_new_with_free_func (subject_free);
  GtopSharkSubject **slot = slot_for (self, header, header + draft->size);
  guint n_alike = *slot ? (*slot)->n_alike + 1 : 0;
  if (self->all->len >= MAX_SUBJECTS || n_alike > MAX_ALIKE)
    return;
  GtopSharkSubject *subject = g_new (GtopSharkSubject, 1);
  *subject = *draft;
  subject->names.at = gtop_word_dup (draft->names);
  subject->alike = *slot;
  subject->n_alike = n_alike;
  g_ptr_array_add (self->all, self->last = *slot = subject);
}

void gtop_shark_enter (GtopSharkSubjects *self, GtopLedger *ledger, const char *header,
                       const GtopSharkFields *fields) {
  static const GtopSpelling spellings[] = {
    [GTOP_SHARK_PROCTIME] = GTOP_SPELT_ELEMENT,   [GTOP_SHARK_INTERLATENCY] = GTOP_SPELT_JOINED,
    [GTOP_SHARK_FRAMERATE] = GTOP_SPELT_BLURRED,  [GTOP_SHARK_SCHEDULING] = GTOP_SPELT_JOINED,
    [GTOP_SHARK_QUEUELEVEL] = GTOP_SPELT_ELEMENT, [GTOP_SHARK_BITRATE] = GTOP_SPELT_BLURRED,
    [GTOP_SHARK_BUFFER] = GTOP_SPELT_COLON,
  };
  const GtopSharkLayout *layout = fields->layout;
  const char *body = header + GTOP_SHARK_HEADER_BYTES, *run = fields->runs[layout->n_names];
  GtopSharkSubject draft = { .id = gtop_shark_id (header),
                             .names = { body, (gsize) (run - body) },
                             .size = (gsize) (fields->end - header),
                             .layout = layout };
  gsize names_size = 0;
  for (guint i = 0; i < layout->n_names; i++) {
    draft.ports[i] = gtop_roster_find (ledger, spellings[layout->event], fields->strings[i]);
    names_size += fields->strings[i].size + 1;
  }
  enter (ledger, &draft, run);
  gboolean is_names_then_numbers = layout->n_strings == layout->n_names && names_size == draft.names.size;
  if (is_names_then_numbers && names_size > 0 && names_size <= MAX_NAMES_BYTES &&
      !look_up (self, header, fields->end))
    remember (self, &draft, header);
}

const char *gtop_shark_enter_familiar (GtopSharkSubjects *self, GtopLedger *ledger, const char *at,
                                       const char *end, guint64 *time_us) {
  GtopSharkSubject *last = self->last;
  guint64 time = *time_us, tick_end = ledger->tick_end;
  while (last && end - at >= GTOP_SHARK_HEADER_BYTES) {
    GtopSharkSubject *subject = last->next;
    if (G_UNLIKELY (!subject || !is_at (subject, at, end)) &&
        !(subject = last->next = look_up (self, at, end)))
      break;
    guint32 step = gtop_shark_stamp (at) - (guint32) time;
    if (G_UNLIKELY (step >= GTOP_SHARK_LONG_STEP_US || (time + step) * GTOP_US >= tick_end))
      break;
    time += step;
    gtop_ledger_move (ledger, time * GTOP_US);
    enter (ledger, subject, at + GTOP_SHARK_HEADER_BYTES + subject->names.size);
    at += subject->size;
    last = subject;
  }
  self->last = last;
  *time_us = time;
  return at;
}
