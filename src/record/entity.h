/* The description of something that is measured. The numbers here are stored in recordings: append only. */
#pragma once

#include "record/base.h"

typedef enum {
  GTOP_KIND_PROCESS,
  GTOP_KIND_ELEMENT,
  GTOP_KIND_PAD,
  GTOP_KIND_THREAD,
  GTOP_KIND_SHARE,  /* one element on one thread */
  GTOP_KIND_DEVICE, /* a GPU or an accelerator; RSS_BYTES is the process's memory on it */
  GTOP_KIND_ENGINE, /* of a device, with a GtopEngine as its lane: busy for CPU out of SPAN */
  /* Code that an element was sampled in. @type is its module, and @missing says why it has no @name. */
  GTOP_KIND_FUNCTION,
  /* The same from a tracer, gone at once: @name is an address in hex, @type a path, @detail a build id. */
  GTOP_KIND_SITE,
  GTOP_KIND_SPAN, /* a section that the program times: @parent is its element, @peer the span around it */
  GTOP_N_KINDS
} GtopKind;

typedef enum {
  GTOP_ROLE_FILTER,
  GTOP_ROLE_SOURCE,
  GTOP_ROLE_SINK,
  GTOP_ROLE_QUEUE,
  GTOP_ROLE_AGGREGATOR, /* several inputs, combined on a thread of its own */
  GTOP_ROLE_MERGER,     /* any other element with several inputs, which may wait for each other */
  GTOP_ROLE_BIN,
} GtopRole;

/* As GstState. */
typedef enum {
  GTOP_STATE_UNKNOWN,
  GTOP_STATE_NULL,
  GTOP_STATE_READY,
  GTOP_STATE_PAUSED,
  GTOP_STATE_PLAYING,
} GtopState;

typedef enum {
  GTOP_GONE = 1 << 0,
  /* Elements. */
  GTOP_LIVE = 1 << 1,
  GTOP_SYNCS = 1 << 2,      /* holds buffers until their time has come */
  GTOP_LEAKY = 1 << 3,      /* discards buffers when full */
  GTOP_CALLBACKS = 1 << 4,  /* its time is the application's: appsink, appsrc, a connected "handoff" */
  GTOP_CODEC = 1 << 5,      /* may take in many buffers before its first output */
  GTOP_PREROLLING = 1 << 6, /* a pipeline in the middle of a change of state */
  GTOP_BUFFERING = 1 << 7,
  /* Pads. */
  GTOP_OUTPUT = 1 << 8,
  GTOP_EOS = 1 << 9,
  GTOP_PULLED = 1 << 10,
  GTOP_PROBED = 1 << 11,
  GTOP_SPARSE = 1 << 12, /* long silences are normal: subtitles, RTCP */
  GTOP_HELD = 1 << 13,   /* a blocking probe is holding data */
  /* The process. */
  GTOP_THREADLESS = 1 << 14, /* elements are timed one by one, and threads' time is not accounted for */
  /* An element that stands for a thread seen from outside: what it does off the CPU is not known. */
  GTOP_CPU_ONLY = 1 << 15,
  /* An element whose threads are unknown, and whose times are mostly those of buffers waiting inside it. */
  GTOP_HOLDS = 1 << 16,
  /* An element whose threads are unknown, and whose buffers come or go at exactly a usual frame rate. */
  GTOP_ON_BEAT = 1 << 17,
  /* A pad that no hook has seen, while some threads are past the limit: its counts are unknown. */
  GTOP_UNSEEN = 1 << 18,
  /* Elements, by their class. */
  GTOP_HARDWARE = 1 << 24, /* works on a device */
  GTOP_DISPLAY = 1 << 25,  /* shows video */
} GtopFlags;

/* Reference-counted, and never changed once shared: a change is a new entity with the same id.
 * Zero and NULL mean "none" or "not known". */
typedef struct {
  guint32 id;
  guint32 kind;       /* GtopKind */
  guint32 flags;      /* GtopFlags */
  guint32 parent;     /* element: its bin; pad and share: their element; thread: the element that runs it */
  guint32 peer;       /* pad: the real pad at the other end, through any ghost pads */
  guint32 thread;     /* pad: the thread that carries its data; share: its thread */
  guint32 lane;       /* pad: data passes only between pads of an element that have the same lane */
  guint32 role;       /* element: GtopRole */
  guint32 state;      /* pipeline: GtopState */
  guint32 system_id;  /* the kernel's process or thread id */
  guint32 millicores; /* process: the CPU it may use, after affinity and quota */
  guint32 frames, per_seconds; /* pad: the negotiated frame rate */
  guint32 latency_ms;          /* sink: the pipeline's reported latency */
  guint32 threads;             /* element: the value of @thread_property */
  char *name;
  char *type;            /* element: its factory; pad: the media type */
  char *format;          /* pad: the raw format, such as NV12 */
  char *detail;          /* pad: its caps; process: the pipeline as typed, where gst-top launched it */
  char *thread_property; /* element: the property that sets its number of threads */
  char *missing;         /* process: why there is no pipeline to show, and what to do about it */
  char *memory;          /* pad: the allocator's type of memory in the first buffers after its caps */
} GtopEntity;

#define GTOP_ENTITY_NUMBERS 15
#define GTOP_ENTITY_TEXTS 7
#define GTOP_PROCESS_ID 1

/* What is left of an entity that has been gone so long that it is forgotten: the id that its counters pass
 * to, or 0, and whether it counts among the elements that are not shown. */
static inline guint32 gtop_entity_heir (const GtopEntity *self) {
  return self->kind == GTOP_KIND_SHARE ? self->parent : 0;
}

static inline gboolean gtop_entity_is_missed (const GtopEntity *self) {
  return self->kind == GTOP_KIND_ELEMENT && self->role != GTOP_ROLE_BIN;
}

/* The members by position, for code that treats them all alike. */
guint32 *gtop_entity_number (const GtopEntity *self, guint position);
char **gtop_entity_text (const GtopEntity *self, guint position);

/* Returns: (transfer full): a deep copy of @draft, which may be on the stack. */
GtopEntity *gtop_entity_new (const GtopEntity *draft);
GtopEntity *gtop_entity_ref (GtopEntity *self);
void gtop_entity_unref (gpointer self);
gboolean gtop_entity_equal (const GtopEntity *a, const GtopEntity *b);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GtopEntity, gtop_entity_unref)

/* How many entities to keep after they have gone. A large pipeline takes several ticks to end, and stays
 * whole.
 * *@kept is the caller's, from 0. */
static inline guint gtop_gone_to_keep (guint *kept, guint n_live) {
  return *kept = MAX (*kept, MAX (n_live, GTOP_MAX_GONE));
}
