/* A moment that is kept slice by slice: a late frame, or the end of a thread's activity. */
#pragma once

#include "record/tracks.h"

#define GTOP_MAX_LATE_FRAMES 64U /* the latest half of them, and the worst of those before */
#define GTOP_MAX_TAILS 256U

/* Stored in recordings: append only. */
typedef enum {
  GTOP_EPISODE_LATE,
  GTOP_EPISODE_TAIL,
} GtopEpisodeKind;

/* Times are ns. Zero and NULL mean "none" or "not known". */
typedef struct {
  guint64 kind; /* GtopEpisodeKind */
  guint64 age;  /* how long before the end of its tick, so that it moves with a tick whose time is shifted */
  guint64 subject; /* a tail: its thread's tid, or another number that a newer tail of the same will have */
  guint64 sink, element; /* the ids of where the frame was late, and of the cause */
  guint64 late;          /* how much later than usual it came or, if it was only dropped, than it was due */
  guint64 dropped;       /* frames, this one and those straight after it */
  guint64 extra, usual;  /* the element took their sum */
  guint64 state;         /* most of @extra was GTOP_CPU, GTOP_WAIT or GTOP_RUNNABLE */
  char *sink_name, *element_name;
  GBytes *timeline; /* nullable */
} GtopEpisode;

#define GTOP_EPISODE_NUMBERS 10

/* The numbers by position, for the codec. */
static inline guint64 *gtop_episode_number (const GtopEpisode *self, guint position) {
  return G_STRUCT_MEMBER_P (self, position * sizeof (guint64));
}

/* Returns: (transfer full): an empty list of GtopEpisode. */
GPtrArray *gtop_episodes_new (void);
/* Appends a copy of @episode, which may be on the stack, and lets go of what is then past the limits. */
void gtop_episodes_add (GPtrArray *self, const GtopEpisode *episode);
/* Appends those of a tick that ends @elapsed_ns after the one that @self's ages are counted from. */
void gtop_episodes_merge (GPtrArray *self, const GPtrArray *later, guint64 elapsed_ns);
