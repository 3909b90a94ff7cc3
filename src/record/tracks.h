/* What some threads did over a short time, slice by slice. It is kept as bytes, a few for each slice, with
 * the names inside, so that it outlives the elements and needs no translation between inputs. */
#pragma once

#include "record/counters.h"

#define GTOP_TAIL_SLICES 4096U /* kept of each thread; a power of two */

/* Stored in recordings: append only. */
typedef enum {
  GTOP_SLICE_OWN,      /* an element's own time, between two hooks; those of a track do not overlap */
  GTOP_SLICE_SPAN,     /* a section that the program timed */
  GTOP_SLICE_REPORTED, /* a duration measured elsewhere, ending when it was reported */
  GTOP_SLICE_STAY,     /* a buffer's time in an element whose thread is unknown; these may overlap */
  GTOP_SLICE_LEVEL,    /* a reading of a queue: @length is its buffers */
  GTOP_N_SLICE_KINDS
} GtopSliceKind;

typedef struct {
  gint64 start; /* ns from the moment of its episode; negative before it */
  guint64 length;
  const char *name;
  guint8 kind;                  /* GtopSliceKind */
  guint8 state;                 /* the GtopField that its time off the CPU is called */
  guint8 off_pct, runnable_pct; /* the second is part of the first */
  guint32 depth;                /* the calls that it is inside */
} GtopSlice;

typedef struct {
  const char *name;
  guint32 tid;    /* 0 where it is no thread */
  GArray *slices; /* of GtopSlice; those of one kind end in order */
} GtopSliceTrack;

typedef struct {
  GPtrArray *list; /* of GtopSliceTrack */
  GPtrArray *names;
  gint64 start, end; /* of all slices */
} GtopTracks;

/* @bytes may be NULL; reading stops at damage. */
GtopTracks *gtop_tracks_read (GBytes *bytes);
void gtop_tracks_free (GtopTracks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopTracks, gtop_tracks_free)

/* The state that took most of an element's own slice. */
GtopField gtop_slice_state (const GtopSlice *slice);

typedef struct GtopTracksWriter GtopTracksWriter;

GtopTracksWriter *gtop_tracks_begin (void);
void gtop_tracks_open (GtopTracksWriter *self, const char *name, guint32 tid);
/* To the latest track. Its name must stay where it is until the writer has finished. */
void gtop_tracks_add (GtopTracksWriter *self, const GtopSlice *slice);
/* Frees @self. Returns: (transfer full) */
GBytes *gtop_tracks_finish (GtopTracksWriter *self);
