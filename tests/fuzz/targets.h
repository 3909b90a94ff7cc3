/* What the fuzzer and the replay of its seeds and findings can run. A target takes any bytes, and aborts if a
 * promise is broken. */
#pragma once

#include "model/model.h"

typedef struct {
  const char *name;
  void (*run) (const char *bytes, gsize size); /* @bytes has a terminator after it */
  gboolean takes_recordings, is_quick;
} FuzzTarget;

/* Ends with one that has no name. */
extern const FuzzTarget fuzz_targets[];
/* Runs @target on an exact copy, so that a sanitizer sees a read past the end. */
void fuzz_run (const FuzzTarget *target, const guint8 *bytes, gsize size);

/* Returns the path of the file @name, now holding @bytes, in a folder that is removed at exit. */
const char *fuzz_file (const char *name, const char *bytes, gsize size);
/* Valid UTF-8 with no control characters but line breaks and tabs. */
void fuzz_assert_is_text (const char *text);
void fuzz_assert_is_json (const char *text);

/* traces.c */
void fuzz_log (const char *bytes, gsize size);
void fuzz_datastream (const char *bytes, gsize size);
void fuzz_metadata (const char *bytes, gsize size);

/* recordings.c */
void fuzz_blocks (const char *bytes, gsize size);
void fuzz_reports (const char *bytes, gsize size);
void fuzz_dashboard (const char *bytes, gsize size);
/* Returns: (transfer full): the ticks in @bytes, once each block has been given its right length and
 * checksum. */
GPtrArray *fuzz_decode (const char *bytes, gsize size);

/* texts.c */
void fuzz_gate (const char *bytes, gsize size);
void fuzz_launch (const char *bytes, gsize size);
void fuzz_mask (const char *bytes, gsize size);
void fuzz_request (const char *bytes, gsize size);
void fuzz_settings (const char *bytes, gsize size);

/* audience.c: these empty @ticks, and do with them all that the program does. */
void fuzz_report_on (GPtrArray *ticks, gboolean in_every_form);
void fuzz_draw (GPtrArray *ticks);
