/* Enters GstShark's events in the ledger. A subject is a kind of event together with the names in it. A trace
 * has few, in an order that mostly repeats, so that most events need neither splitting nor looking up. */
#pragma once

#include "source/ledger/ledger.h"
#include "source/shark/events.h"

#define GTOP_SHARK_LONG_STEP_US (10U * G_USEC_PER_SEC)
#define GTOP_SHARK_SUBJECT_BITS 12

typedef struct GtopSharkSubject GtopSharkSubject;

/* A cache. All zeroes is an empty one. */
typedef struct {
  GtopSharkSubject *by_hash[1 << GTOP_SHARK_SUBJECT_BITS];
  GtopSharkSubject *last; /* nullable */
  GPtrArray *all;         /* nullable */
} GtopSharkSubjects;

/* Needed whenever a layout changes. */
void gtop_shark_subjects_clear (GtopSharkSubjects *self);

/* Enters the event at @header, whose time the ledger has reached. */
void gtop_shark_enter (GtopSharkSubjects *self, GtopLedger *ledger, const char *header,
                       const GtopSharkFields *fields);
/* Enters events from @at on, and moves *@time_us, for as long as there is nothing new about them: a known
 * subject, a short step in time, and no end of a tick. Returns where it stopped. */
const char *gtop_shark_enter_familiar (GtopSharkSubjects *self, GtopLedger *ledger, const char *at,
                                       const char *end, guint64 *time_us);
