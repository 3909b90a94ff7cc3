/* What an object's type offers. It is found by name, so that no library beyond the core is linked, and once
 * for each type, since asking by name is slow. Any thread may call these, holding no lock. */
#pragma once

#include <gst/gst.h>

typedef enum {
  GTOP_AGGREGATOR,
  GTOP_APP_SINK,
  GTOP_APP_SRC,
  GTOP_AUDIO_SINK,
  GTOP_BASE_SINK,
  GTOP_DOWNLOAD_BUFFER,
  GTOP_JITTER_BUFFER,
  GTOP_MULTI_QUEUE,
  GTOP_PLAIN_QUEUE,
  GTOP_QUEUE2,
  GTOP_N_FAMILIES
} GtopFamily;

/* The properties that are read. Each run of three is in buffers, bytes and time. */
typedef enum {
  GTOP_PROP_LEVEL_BUFFERS,
  GTOP_PROP_LEVEL_BYTES,
  GTOP_PROP_LEVEL_TIME,
  GTOP_PROP_MAX_SIZE_BUFFERS,
  GTOP_PROP_MAX_SIZE_BYTES,
  GTOP_PROP_MAX_SIZE_TIME,
  GTOP_PROP_MAX_BUFFERS,
  GTOP_PROP_MAX_BYTES,
  GTOP_PROP_MAX_TIME,
  GTOP_PROP_BUFFER_TIME,
  GTOP_PROP_DROP,
  GTOP_PROP_DROPPED,
  GTOP_PROP_LEAKY,
  GTOP_PROP_LEAKY_TYPE,
  GTOP_PROP_SYNC,
  GTOP_PROP_THREADS, /* by whichever name it has */
  GTOP_N_PROPS
} GtopProp;

typedef struct {
  guint32 families;    /* a bit for each */
  guint32 class_flags; /* of an element: those of GTOP_CODEC, GTOP_HARDWARE and GTOP_DISPLAY that hold */
  guint handoff;       /* the signal, or 0 */
  gboolean has_stats;  /* a property of that name, which is a structure */
  const GParamSpec *specs[GTOP_N_PROPS]; /* NULL unless it can be read as a number */
} GtopTraits;

/* Of the running GStreamer: 22 for 1.22. */
guint gtop_gst_release (void);

/* Returns: (transfer none): never freed. */
const GtopTraits *gtop_traits_of (gpointer object);

static inline gboolean gtop_is_a (const GtopTraits *traits, GtopFamily family) {
  return (traits->families >> family & 1) != 0;
}

/* Reads an integer, boolean or enum property of @object, whose traits these are; a negative value reads as
 * 0. */
gboolean gtop_read_property (const GtopTraits *traits, gpointer object, GtopProp property, guint64 *out);
