/* Small things that every folder uses. */
#pragma once

#include <glib.h>

#define GTOP_US G_GUINT64_CONSTANT (1000)
#define GTOP_MS G_GUINT64_CONSTANT (1000000)
#define GTOP_SECOND G_GUINT64_CONSTANT (1000000000)

#define GTOP_MAX_ELEMENTS 10000
#define GTOP_MAX_THREADS 1024
#define GTOP_MAX_GONE 4096       /* entities kept after they have gone, at least: about a thousand elements */
#define GTOP_MAX_ENTITIES 200000 /* of all kinds: more than the limits above allow */
#define GTOP_MAX_NAME_BYTES 256  /* in a file; the rest of a longer one is left out */
#define GTOP_MAX_TIME_NS (G_GUINT64_CONSTANT (1) << 60) /* 36 years, so that a few can be added */
#define GTOP_MAX_RECORD_BYTES (1024 * 1024)

#define GTOP_ERROR g_quark_from_static_string ("gst-top")
typedef enum {
  GTOP_ERROR_INPUT, /* exit status 1 */
  GTOP_ERROR_USAGE, /* exit status 2 */
} GtopError;

/* Loops over a GPtrArray. Items appended meanwhile are visited too. */
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot be parenthesised
#define GTOP_EACH(Type, item, array)                                                                         \
  for (Type * item, *item##_at = NULL; GPOINTER_TO_SIZE (item##_at) < (array)->len &&                        \
                                       (item = (array)->pdata[GPOINTER_TO_SIZE (item##_at)], TRUE);          \
       item##_at = GSIZE_TO_POINTER (GPOINTER_TO_SIZE (item##_at) + 1))
// NOLINTEND(bugprone-macro-parentheses)

#define GTOP_ALWAYS_INLINE inline __attribute__ ((always_inline))

/* For a value with one writer and readers on other threads: never torn, and no dearer than a plain access. */
#define GTOP_LOAD(place) __atomic_load_n (&(place), __ATOMIC_RELAXED)
#define GTOP_STORE(place, value) __atomic_store_n (&(place), (value), __ATOMIC_RELAXED)
#define GTOP_ADD(place, amount) GTOP_STORE (place, GTOP_LOAD (place) + (amount))
/* The same, ordering what was written before the store for whoever sees it. */
#define GTOP_ACQUIRE(place) __atomic_load_n (&(place), __ATOMIC_ACQUIRE)
#define GTOP_PUBLISH(place, value) __atomic_store_n (&(place), (value), __ATOMIC_RELEASE)

/* a - b, or 0 where that would be negative. */
static inline guint64 gtop_minus (guint64 a, guint64 b) {
  return a > b ? a - b : 0;
}

/* As fmax, which the tracer does without, since it is in a library of its own. */
static inline double gtop_larger (double a, double b) {
  return a > b || __builtin_isnan (b) ? a : b;
}

/* How far a running total has passed *@seen, which catches up. A total that steps back adds nothing. */
static inline guint64 gtop_advance (guint64 *seen, guint64 total) {
  guint64 growth = gtop_minus (total, *seen);
  *seen += growth;
  return growth;
}
