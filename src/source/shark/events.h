/* Finds where events begin and end in a datastream, and finds them again after bytes that make no sense. */
#pragma once

#include "source/ledger/names.h"
#include "source/shark/layout.h"

#define GTOP_SHARK_HEADER_BYTES 6 /* a 16-bit id and 32 bits of µs */
#define GTOP_SHARK_MAX_STRING_BYTES 65536
#define GTOP_SHARK_MAX_CORES 1024
#define GTOP_SHARK_CPUUSAGE_ID 1
#define GTOP_SHARK_INTERLATENCY_ID 3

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

static inline float gtop_shark_float (const char *at) {
  guint32 bits = (guint32) gtop_load64 (at);
  float value;
  memcpy (&value, &bits, sizeof value);
  return value;
}

/* @run is the one after the event's names. */
static inline guint64 gtop_shark_number (const GtopSharkLayout *layout, const char *run,
                                         GtopSharkNumber which) {
  return gtop_load64 (run + layout->numbers[which].offset) & layout->numbers[which].mask;
}

/* Splits the fields that start at @at. */
GtopSharkFit gtop_shark_split (const GtopSharkLayout *layout, const char *at, const char *end,
                               GtopSharkFields *out);

/* Works out the number of cores in an undeclared cpuusage event at @header, by where the next event starts.
 * *@n_cores is the last answer, or 0. With @has_ended, no bytes will follow @end. */
GtopSharkFit gtop_shark_count_cores (const char *header, const char *end, gboolean has_ended, guint *n_cores);
/* Moves *@at to the next sure start of an event and returns TRUE, or as far as there is none. */
gboolean gtop_shark_resume (const GtopSharkLayouts *layouts, const char **at, const char *end,
                            gboolean has_ended);
