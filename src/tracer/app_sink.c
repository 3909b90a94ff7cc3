/* All comes from the head of the sink's private part, whose layout up to 1.26 is final. In case a
 * vendor has changed it, the members around the level must agree with their properties. */
#include "tracer/app_sink.h"

#include "record/base.h"
#include "tracer/methods.h"
#include "tracer/traits.h"

#include <gst/base/gstbasesink.h> /* for its structures alone: the library is not linked */

typedef struct {
  gconstpointer caps;
  gboolean emits;
  guint level, limit;
  gboolean drops, waits_on_eos;
} HeadFrom14;

typedef struct {
  gconstpointer caps;
  gboolean emits;
  guint level, events, limit;
  gboolean drops, waits_on_eos;
} HeadFrom20;

typedef struct {
  gconstpointer caps;
  gboolean emits;
  guint64 limit, time_limit, byte_limit;
  gboolean drops, waits_on_eos;
  guint wait_status;
  guint64 bytes, level;
} HeadFrom24;

typedef struct {
  GstBaseSink parent;
  gconstpointer head;
} AppSink;

typedef struct {
  guint64 level, limit;
  gboolean emits, drops, waits_on_eos, has_other_limits;
} State;

/* Written by the sink's streaming thread. */
typedef struct {
  guint64 count;
  gboolean has_begun, is_incomplete; /* until the first buffer, it is open whether they come in lists */
} Drops;

static GstFlowReturn (*render) (GstBaseSink *, GstBuffer *);
static GstFlowReturn (*render_list) (GstBaseSink *, GstBufferList *);
static GQuark drops_quark;

/* An odd release is between two layouts. */
static gboolean is_layout_known (void) {
  return gtop_gst_release () % 2 == 0 && gtop_gst_release () <= 26;
}

#define STATE_OF(head, other_limits)                                                                         \
  ((State){ GTOP_LOAD ((head)->level), GTOP_LOAD ((head)->limit), GTOP_LOAD ((head)->emits),                 \
            GTOP_LOAD ((head)->drops), GTOP_LOAD ((head)->waits_on_eos), other_limits })

static State read_state (gconstpointer sink) {
  gconstpointer head = ((const AppSink *) sink)->head;
  const HeadFrom24 *newest = head;
  return gtop_gst_release () < 20 ? STATE_OF ((const HeadFrom14 *) head, FALSE)
         : gtop_gst_release () < 24
             ? STATE_OF ((const HeadFrom20 *) head, FALSE)
             : STATE_OF (newest, GTOP_LOAD (newest->time_limit) || GTOP_LOAD (newest->byte_limit));
}

gboolean gtop_app_sink_read_level (GstElement *sink, guint64 *buffers) {
  if (!is_layout_known ())
    return FALSE;
  guint limit;
  gboolean emits, drops, waits_on_eos, takes_lists;
  g_object_get (sink, "emit-signals", &emits, "max-buffers", &limit, "drop", &drops, "wait-on-eos",
                &waits_on_eos, "buffer-list", &takes_lists, NULL);
  State state = read_state (sink);
  if (state.limit != limit || !state.emits != !emits || !state.drops != !drops ||
      !state.waits_on_eos != !waits_on_eos ||
      (takes_lists && gtop_gst_release () < 24)) /* a list then counts as one */
    return FALSE;
  *buffers = state.level;
  return TRUE;
}

/* This is just before the sink takes its lock, so a buffer that is pulled in between counts as dropped. */
static void count_drops (GstBaseSink *sink, gboolean is_list) {
  State state = read_state (sink);
  Drops *drops = state.drops ? g_object_get_qdata (G_OBJECT (sink), drops_quark) : NULL;
  if (!drops)
    return;
  if (is_list || state.has_other_limits)
    GTOP_STORE (drops->is_incomplete, TRUE);
  else if (state.limit && state.level >= state.limit)
    GTOP_ADD (drops->count, state.level - state.limit + 1);
  GTOP_PUBLISH (drops->has_begun, TRUE);
}

static GstFlowReturn counted_render (GstBaseSink *sink, GstBuffer *buffer) {
  count_drops (sink, FALSE);
  return render (sink, buffer);
}

static GstFlowReturn counted_render_list (GstBaseSink *sink, GstBufferList *list) {
  count_drops (sink, TRUE);
  return render_list (sink, list);
}

static gpointer wrap_class (gpointer unused) {
  GType type = g_type_from_name ("GstAppSink");
  const GstBaseSinkClass *class = g_type_class_peek (type);
  drops_quark = g_quark_from_static_string ("gst-top-drops");
  render = class->render;
  render_list = class->render_list;
  gtop_replace_method (type, offsetof (GstBaseSinkClass, render), G_CALLBACK (render),
                       G_CALLBACK (counted_render));
  gtop_replace_method (type, offsetof (GstBaseSinkClass, render_list), G_CALLBACK (render_list),
                       G_CALLBACK (counted_render_list));
  return NULL;
}

void gtop_app_sink_watch (GstElement *sink) {
  static GOnce once = G_ONCE_INIT;
  if (!is_layout_known ())
    return;
  g_once (&once, wrap_class, NULL);
  Drops *drops = g_new0 (Drops, 1);
  if (!g_object_replace_qdata (G_OBJECT (sink), drops_quark, NULL, drops, g_free, NULL))
    g_free (drops);
}

gboolean gtop_app_sink_read_drops (GstElement *sink, guint64 *buffers) {
  const Drops *drops = g_object_get_qdata (G_OBJECT (sink), drops_quark);
  guint64 level;
  if (!drops || !GTOP_ACQUIRE (drops->has_begun) || GTOP_LOAD (drops->is_incomplete) ||
      !gtop_app_sink_read_level (sink, &level))
    return FALSE;
  *buffers = GTOP_LOAD (drops->count);
  return TRUE;
}
