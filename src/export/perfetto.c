/* Trace-event JSON, for Perfetto and chrome://tracing. Each late frame is a process of its own, since it may
 * cover the same time as the threads' tails. */
#include "export/json_writer.h"
#include "export/wording.h"
#include "model/devices.h"
#include "model/late.h"

#define RUN_PID 1
#define LEAST_STATE_NS (50 * GTOP_US) /* a shorter time off the CPU gets no slice of its own */
#define MAX_NESTING 64

typedef struct {
  GtopJson *json;
  guint pid, tid;
  guint64 moment; /* of the episode that is being written */
  guint64 n_events;
} Writer;

static void put_printable (const Writer *self, const char *key, const char *text) {
  g_autofree char *printable = gtop_printable_text (text, FALSE, FALSE);
  gtop_json_text (self->json, key, printable);
}

static void put_us (const Writer *self, const char *key, guint64 ns) {
  gtop_json_number (self->json, key, (double) ns / GTOP_US, FALSE);
}

static guint64 time_of (const Writer *self, gint64 offset) {
  return offset < 0 ? gtop_minus (self->moment, (guint64) -offset) : self->moment + (guint64) offset;
}

/* The caller closes it. */
static GtopJson *open_event (Writer *self, char phase, const char *category, const char *name, gint64 at) {
  self->n_events++;
  gtop_json_open_object (self->json, NULL);
  gtop_json_text (self->json, "ph", (char[]){ phase, '\0' });
  gtop_json_text (self->json, "cat", category);
  gtop_json_number (self->json, "pid", self->pid, TRUE);
  gtop_json_number (self->json, "tid", self->tid, TRUE);
  put_printable (self, "name", name);
  put_us (self, "ts", time_of (self, at));
  return self->json;
}

/* Closes an object's last member, which is an object too, and then that object. */
static void close_twice (const Writer *self) {
  gtop_json_close_object (self->json);
  gtop_json_close_object (self->json);
}

static void write_text (Writer *self, char phase, const char *name, const char *key, const char *text) {
  GtopJson *json = open_event (self, phase, "gst-top", name, 0);
  if (phase == 'i')
    gtop_json_text (json, "s", "p");
  gtop_json_open_object (json, "args");
  put_printable (self, key, text);
  close_twice (self);
}

static void write_slice (Writer *self, const char *category, const char *name, gint64 start, gint64 end) {
  GtopJson *json = open_event (self, 'X', category, name, start);
  put_us (self, "dur", gtop_minus (time_of (self, end), time_of (self, start)));
  gtop_json_close_object (json);
}

static void write_counter (Writer *self, const char *queue, const char *unit, gint64 at, double value) {
  gtop_json_open_object (open_event (self, 'C', "queue", queue, at), "args");
  gtop_json_number (self->json, unit, value, FALSE);
  close_twice (self);
}

/* The calls that are open on a thread, the outermost first. */
typedef struct {
  const GtopSlice *first[MAX_NESTING]; /* each one's first slice */
  guint n;
  gint64 end; /* of the last slice */
} Stack;

static void close_call (Writer *self, Stack *stack) {
  gtop_json_close_object (open_event (self, 'E', "element", stack->first[--stack->n]->name, stack->end));
}

/* A call lasts until a slice of something further out. A thread's own loop is drawn only where it runs. */
static gboolean has_returned (const Stack *stack, const GtopSlice *next) {
  const GtopSlice *call = stack->first[stack->n - 1];
  return next->start != stack->end || call->depth > next->depth ||
         (call->name != next->name && (call->depth == next->depth || call->depth == 0));
}

static void write_own (Writer *self, Stack *stack, const GtopSlice *slice) {
  while (stack->n > 0 && has_returned (stack, slice))
    close_call (self, stack);
  /* A wait, or a ghost pad, is a deeper call of the same element. */
  if (stack->n == 0 || (stack->n < MAX_NESTING && stack->first[stack->n - 1]->name != slice->name)) {
    stack->first[stack->n++] = slice;
    gtop_json_close_object (open_event (self, 'B', "element", slice->name, slice->start));
  }
  stack->end = slice->start + (gint64) slice->length;
  if (gtop_slice_state (slice) != GTOP_CPU && slice->length >= LEAST_STATE_NS)
    write_slice (self, "state", gtop_state_name (gtop_slice_state (slice)), slice->start, stack->end);
}

/* Slices that need not nest among a thread's calls get a track of their own, named @track. */
static void write_apart (Writer *self, const char *category, const char *track, const GtopSlice *slice) {
  g_autofree char *id = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", self->n_events);
  for (const char *phase = "be"; *phase; phase++) {
    open_event (self, *phase, category, track, slice->start + (*phase == 'e' ? (gint64) slice->length : 0));
    gtop_json_open_object (self->json, "id2");
    gtop_json_text (self->json, "local", id);
    close_twice (self);
  }
}

/* A span can begin in one slice of a thread's loop and end in another, so spans are a row below the calls. */
static void write_spans (Writer *self, const GtopSliceTrack *track) {
  g_autofree char *name = g_strconcat (track->name, " spans", NULL);
  gboolean is_named = FALSE;
  self->tid = track->tid + (1U << 30);
  for (guint i = track->slices->len; i-- > 0;) { /* the outer first */
    const GtopSlice *slice = &g_array_index (track->slices, GtopSlice, i);
    if (slice->kind != GTOP_SLICE_SPAN)
      continue;
    if (!is_named)
      write_text (self, 'M', "thread_name", "name", name);
    is_named = TRUE;
    write_slice (self, "span", slice->name, slice->start, slice->start + (gint64) slice->length);
  }
}

static void write_track (Writer *self, const GtopSliceTrack *track) {
  Stack stack = { .n = 0 };
  self->tid = track->tid;
  if (track->tid)
    write_text (self, 'M', "thread_name", "name", track->name);
  for (guint i = 0; i < track->slices->len; i++) {
    const GtopSlice *slice = &g_array_index (track->slices, GtopSlice, i);
    if (slice->kind == GTOP_SLICE_OWN)
      write_own (self, &stack, slice);
    else if (slice->kind == GTOP_SLICE_LEVEL)
      write_counter (self, slice->name, "buffers", slice->start, (double) slice->length);
    else if (slice->kind != GTOP_SLICE_SPAN)
      write_apart (self, slice->kind == GTOP_SLICE_STAY ? "element" : "span", slice->name, slice);
  }
  while (stack.n > 0)
    close_call (self, &stack);
  write_spans (self, track);
  self->tid = 0;
}

static void write_episode (Writer *self, const GtopModel *model, const GtopEpisode *episode) {
  g_autoptr (GtopTracks) tracks = gtop_tracks_read (episode->timeline);
  self->moment = gtop_minus (model->time_ns, episode->age);
  GTOP_EACH (GtopSliceTrack, track, tracks->list)
    write_track (self, track);
}

static void write_late_frame (Writer *self, const GtopModel *model, const GtopLateFrame *frame) {
  g_autofree char *text = gtop_late_frame_describe (frame);
  g_autofree char *title = g_strdup_printf ("Late frame at %s: %s", gtop_format_clock (frame->time_ns).text,
                                            frame->element ? frame->element : frame->sink);
  self->pid++;
  write_episode (self, model, frame->episode);
  write_text (self, 'M', "process_name", "name", title);
  write_text (self, 'i', "late frame", "text", text);
}

static void write_plot (Writer *self, const GtopReport *report, guint32 id, GtopPlot plot, const char *name,
                        const char *unit) {
  guint n_columns =
      report->timeline ? gtop_timeline_columns (report->timeline, report->figures->model->time_ns) : 0;
  for (guint i = 0; name && i < n_columns; i++) {
    GtopPoint point = gtop_timeline_point (report->timeline, id, plot, i);
    if (point.weight > 0 && isfinite (point.mean))
      write_counter (self, name, unit, (gint64) gtop_timeline_edge (report->timeline, i), point.mean);
  }
}

/* What every input has, over the whole run. */
static void write_plots (Writer *self, const GtopReport *report) {
  static const GtopPlot plots[] = { GTOP_PLOT_FILL, GTOP_PLOT_RATE, GTOP_PLOT_CPU };
  self->pid++;
  self->moment = 0;
  write_text (self, 'M', "process_name", "name", "The whole run");
  GTOP_EACH (GtopElement, element, report->figures->rows)
    for (guint i = 0; i < G_N_ELEMENTS (plots); i++)
      write_plot (self, report, element->entity->id, plots[i], element->label,
                  gtop_plot_metric (plots[i])->key);
  GTOP_EACH (GtopDevicePart, part, report->figures->device_parts) {
    g_autofree char *name = gtop_device_part_name (report->figures, part);
    write_plot (self, report, part->entry->entity->id, GTOP_PLOT_CPU, name, "percent");
    write_plot (self, report, part->entry->entity->id, GTOP_PLOT_FILL, name, "bytes");
  }
}

static const char *contents (const GtopFigures *figures, gboolean has_tails) {
  if (isnan (gtop_figures_late_count (figures)))
    return has_tails ? "The last 16,384 timings and levels of a trace, which shows no threads or late frames"
                     : "Counters only: this input has no slices or late frames";
  return has_tails ? "The late frames, and each thread's last 4,096 slices before the run stopped"
                   : "The late frames only: threads' last 4,096 slices come when the run stops in good order";
}

void gtop_export_perfetto (const GtopReport *report, GString *out) {
  const GtopModel *model = report->figures->model;
  g_autoptr (GtopJson) json = gtop_json_new (out, FALSE);
  Writer self = { .json = json, .pid = RUN_PID };
  gboolean has_tails = FALSE;
  gtop_json_open_object (json, NULL);
  gtop_json_text (json, "displayTimeUnit", "ns");
  gtop_json_open_array (json, "traceEvents");
  GTOP_EACH (GtopEpisode, episode, model->episodes)
    if (episode->kind == GTOP_EPISODE_TAIL) {
      write_episode (&self, model, episode);
      has_tails = TRUE;
    }
  write_text (&self, 'M', "process_name", "name", contents (report->figures, has_tails));
  write_plots (&self, report);
  g_autoptr (GArray) frames = gtop_figures_late_frames (report->figures, TRUE);
  for (guint i = 0; i < frames->len; i++)
    write_late_frame (&self, model, &g_array_index (frames, GtopLateFrame, i));
  gtop_json_close_array (json);
  gtop_json_open_object (json, "otherData");
  gtop_json_text (json, "contents", contents (report->figures, has_tails));
  close_twice (&self);
}
