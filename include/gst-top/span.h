/* Times sections of your own code, for gst-top. Header only, for C and C++ with GCC or Clang; there is
 * nothing to link, and without the tracer a span does nothing. MIT licence: copy it into your project.
 *
 *   {
 *     GST_TOP_SPAN ("detect");                  // until the end of the block
 *     ...
 *     gst_top_span_report ("device", device_ns); // measured elsewhere
 *   }
 *
 * A span appears under the element that is running on its thread, inside any span that is open. Names are
 * copied, up to 63 bytes. Define GST_TOP_NO_SPANS to compile them away. */
#ifndef GST_TOP_SPAN_H
#define GST_TOP_SPAN_H

#include <stdint.h>

#if defined(__linux__) && defined(__GNUC__) && !defined(GST_TOP_NO_SPANS)

#include <dlfcn.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Weak, so that they need no library on the link line. */
static void *gst_top_dlopen (const char *, int) __attribute__ ((weakref ("dlopen")));
static void *gst_top_dlsym (void *, const char *) __attribute__ ((weakref ("dlsym")));
static int gst_top_is_initialized (void) __attribute__ ((weakref ("gst_is_initialized")));

typedef struct {
  void (*begin) (const char *name);
  void (*end) (void);
  void (*report) (const char *name, uint64_t ns);
} GstTopSpanCalls;

/* Returns the tracer's calls, or 0. It is looked for once, when GStreamer has loaded its tracers. */
static inline const GstTopSpanCalls *gst_top_span_calls (void) {
  static const GstTopSpanCalls *found;
  static int has_looked;
  if (__builtin_expect (__atomic_load_n (&has_looked, __ATOMIC_ACQUIRE), 1))
    return __atomic_load_n (&found, __ATOMIC_RELAXED);
  if (gst_top_is_initialized && !gst_top_is_initialized ())
    return 0;
  void *tracer =
      gst_top_dlopen && gst_top_dlsym ? gst_top_dlopen ("libgsttop.so", RTLD_LAZY | RTLD_NOLOAD) : 0;
  const GstTopSpanCalls *calls =
      tracer ? (const GstTopSpanCalls *) gst_top_dlsym (tracer, "gtop_span_calls") : 0;
  __atomic_store_n (&found, calls, __ATOMIC_RELAXED);
  __atomic_store_n (&has_looked, 1, __ATOMIC_RELEASE);
  return calls;
}

static inline const GstTopSpanCalls *gst_top_span_enter (const char *name) {
  const GstTopSpanCalls *calls = gst_top_span_calls ();
  if (calls)
    calls->begin (name);
  return calls;
}

static inline void gst_top_span_leave (const GstTopSpanCalls *const *calls) {
  if (*calls)
    (*calls)->end ();
}

/* For a section that is no block. Each begin needs an end on the same thread. */
static inline void gst_top_span_begin (const char *name) {
  gst_top_span_enter (name);
}

static inline void gst_top_span_end (void) {
  const GstTopSpanCalls *calls = gst_top_span_calls ();
  gst_top_span_leave (&calls);
}

/* A duration that was measured elsewhere, such as by a device, and has just ended. */
static inline void gst_top_span_report (const char *name, uint64_t ns) {
  const GstTopSpanCalls *calls = gst_top_span_calls ();
  if (calls)
    calls->report (name, ns);
}

#ifdef __cplusplus
}
#endif

#define GST_TOP_SPAN_JOIN(a, b) a##b
#define GST_TOP_SPAN_VARIABLE(number) GST_TOP_SPAN_JOIN (gst_top_span_, number)
#define GST_TOP_SPAN(name)                                                                                   \
  __attribute__ ((cleanup (gst_top_span_leave), unused)) const GstTopSpanCalls *const                        \
  GST_TOP_SPAN_VARIABLE (__COUNTER__) = gst_top_span_enter (name)

#else

#define GST_TOP_SPAN(name) ((void) (name))
#define gst_top_span_begin(name) ((void) (name))
#define gst_top_span_end() ((void) 0)
#define gst_top_span_report(name, ns) ((void) (name), (void) (ns))

#endif
#endif
