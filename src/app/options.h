/* The command line. */
#pragma once

#include "export/export.h"

typedef struct {
  guint64 delay_ns, window_ns;
  guint64 duration_ns; /* 0 for no limit, as with the next */
  guint64 iterations;
  gboolean batch, report, follow, functions, eos, verbose, version;
  const GtopFormat *format; /* NULL where none was asked for */
  const GtopMetric *sort;
  gboolean is_sort_given;
  char *output, *record, *theme, *listen;
  GPtrArray *gates; /* of GtopGate */
  gboolean diff;    /* of the two paths in @words */
  /* At most one input is given. */
  char **words, **command;
  int pid;
  const char *path; /* nullable: the only one of @words, where that is a PATH and no pipeline */
} GtopOptions;

/* Errors are GTOP_ERROR_USAGE. --help and --complete print and exit. */
gboolean gtop_options_parse (GtopOptions *self, char **arguments, GError **error);
void gtop_options_clear (GtopOptions *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GtopOptions, gtop_options_clear)
