/* How GstShark's events lie in its datastream, as built in and as its metadata declares. An event is packed
 * fields with no length, so it can only be stepped over by its layout. */
#pragma once

#include "record/base.h"

#define GTOP_SHARK_MAX_STRINGS 8
#define GTOP_SHARK_MAX_IDS 256

typedef enum {
  GTOP_SHARK_UNDECLARED,
  GTOP_SHARK_OTHER, /* a fork's: stepped over */
  GTOP_SHARK_CPUUSAGE,
  GTOP_SHARK_PROCTIME,
  GTOP_SHARK_INTERLATENCY,
  GTOP_SHARK_FRAMERATE,
  GTOP_SHARK_SCHEDULING,
  GTOP_SHARK_QUEUELEVEL,
  GTOP_SHARK_BITRATE,
  GTOP_SHARK_BUFFER,
} GtopSharkEvent;

/* The numbers that are used. Levels and limits are each in the ledger's order. */
typedef enum {
  GTOP_SHARK_VALUE, /* the time, the count or the size */
  GTOP_SHARK_DURATION,
  GTOP_SHARK_LEVELS,
  GTOP_SHARK_LIMITS = GTOP_SHARK_LEVELS + 3,
  GTOP_SHARK_N_NUMBERS = GTOP_SHARK_LIMITS + 3
} GtopSharkNumber;

/* Runs of fixed size, with a string between each two. */
typedef struct {
  GtopSharkEvent event;
  guint n_strings, n_names; /* the second: how many of them name an element or a pad */
  guint run_bytes[GTOP_SHARK_MAX_STRINGS + 1];
  struct {
    guint offset; /* in the run after the event's own names */
    guint64 mask; /* of the eight bytes there; 0 for a number that the event lacks */
  } numbers[GTOP_SHARK_N_NUMBERS];
} GtopSharkLayout;

typedef struct {
  GtopSharkLayout by_id[GTOP_SHARK_MAX_IDS];
} GtopSharkLayouts;

/* All but cpuusage, whose size depends on the machine. */
void gtop_shark_layouts_init (GtopSharkLayouts *self);
/* Takes in each whole declaration in @metadata, which may be cut anywhere. */
void gtop_shark_layouts_parse (GtopSharkLayouts *self, const char *metadata, gsize size);
