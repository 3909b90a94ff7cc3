/* Finds the element, pad or thread that a trace names, making it on first mention.
 * Every function returns NULL past the limits, and for a NULL argument. */
#pragma once

#include "source/ledger/ledger.h"

typedef enum {
  GTOP_SPELT_ELEMENT, /* the element's name, standing for its only output */
  GTOP_SPELT_COLON,   /* element:pad */
  GTOP_SPELT_JOINED,  /* element_pad */
  GTOP_SPELT_BLURRED, /* element_pad, with '-' turned into '_' */
} GtopSpelling;

void gtop_roster_init (GtopLedger *ledger, const char *name);
void gtop_roster_clear (GtopLedger *ledger);

/* @address, if given, keeps elements of one name apart. */
GtopPart *gtop_roster_part (GtopLedger *ledger, const char *name, const char *address);
/* With no @name, its only output. */
GtopPort *gtop_roster_port (GtopLedger *ledger, GtopPart *part, const char *name, gboolean is_output);
GtopRunner *gtop_roster_thread (GtopLedger *ledger, const char *name);
void gtop_thread_set_name (GtopRunner *self, const char *name);
/* Sets the element's GType name, which says more of its role than its own name does. */
void gtop_part_set_type (GtopPart *self, const char *type);

GtopPort *gtop_roster_learn (GtopLedger *ledger, GtopSpelling spelling, GtopWord word);

static inline GtopPort *gtop_roster_find (GtopLedger *ledger, GtopSpelling spelling, GtopWord word) {
  const GtopName *name = gtop_names_find (&ledger->spellings[spelling], word);
  return G_LIKELY (name) ? name->value : gtop_roster_learn (ledger, spelling, word);
}
