/* Finds where events begin and end in a datastream, and finds them again after bytes that make no sense. */
#pragma once

#include "source/ledger/names.h"
#include "source/shark/layout.h"

#define GTOP_SHARK_HEADER_BYTES 6 /* a 16-bit id and 32 bits of µs */
#define GTOP_SHARK_MAX_STRING_BYTES 65536
#define GTOP_SHARK_MAX_CORES 1024

typedef enum {
  GTOP_SHARK_WHOLE,
  GTOP_SHARK_CUT, /* more bytes are needed to tell */
  GTOP_SHARK_NONSENSE,
} GtopSharkFit;

typedef struct {
  const GtopSharkLayout *layout;
  const char *runs[GTOP_SHARK_MAX_STRINGS + 1];
  GtopWord strings[GTOP_SHARK_MAX_STRINGS];
  const char *end;
} GtopSharkFields;

static inline guint gtop_shark_id (const char *header) {
  return (guint16) gtop_load64 (header);
}

static inline guint32 gtop_shark_stamp (const char *header) {
  return (guint32) (gtop_load64 (header) >> 16);
}

static inline guint64 gtop_shark_number (const GtopSharkFields *fields, GtopSharkNumber which) {
  const GtopSharkLayout *layout = fields->layout;
  return gtop_load64 (fields->runs[layout->numbers[which].run] + layout->numbers[which].offset) &
         layout->numbers[which].mask;
}

/* Splits the fields that start at @at. */
static inline GtopSharkFit gtop_shark_split (const GtopSharkLayout *layout, const char *at, const char *end,
                                             GtopSharkFields *out) {
  out->layout = layout;
  for (guint i = 0;; i++) {
    if (end - at < (gssize) layout->run_bytes[i])
      return GTOP_SHARK_CUT;
    out->runs[i] = at;
    out->end = at += layout->run_bytes[i];
    if (i == layout->n_strings)
      return GTOP_SHARK_WHOLE;
    const char *zero = memchr (at, '\0', MIN (end - at, GTOP_SHARK_MAX_STRING_BYTES));
    if (!zero)
      return end - at < GTOP_SHARK_MAX_STRING_BYTES ? GTOP_SHARK_CUT : GTOP_SHARK_NONSENSE;
    out->strings[i] = (GtopWord){ at, (gsize) (zero - at) };
    at = zero + 1;
  }
}

/* Whether its strings look like names: neither empty, nor with control characters, nor badly encoded. */
gboolean gtop_shark_has_names (const GtopSharkFields *fields);
/* Works out the number of cores in an undeclared cpuusage event at @header, by where the next event starts.
 * *@n_cores is the last answer, or 0. With @has_ended, no bytes will follow @end. */
GtopSharkFit gtop_shark_count_cores (const char *header, const char *end, gboolean has_ended, guint *n_cores);
/* Moves *@at to the next sure start of an event and returns TRUE, or as far as there is none. */
gboolean gtop_shark_resume (const GtopSharkLayouts *layouts, guint32 last_stamp, const char **at,
                            const char *end, gboolean has_ended);
