#include "app/rewind.h"

#include "diagnose/verdict.h"
#include "source/recording.h"

#define RING_BYTES (3 * 1024 * 1024)
#define LEAST_STRIDE_NS (10 * GTOP_SECOND)
#define SLICE_US 10000 /* of searching, between looks at the keyboard */

/* A search for a change of verdict reads forwards, through one stretch of the tape after another. */
typedef struct {
  int direction;
  guint64 after_ns, before_ns; /* a change counts only between these */
  guint64 found_ns;
  gboolean is_first_stretch; /* of the tape */
  GtopTapeReader *reader;
  GtopModel *model;
  GPtrArray *verdicts; /* the last */
  guint source;
} Search;

struct GtopRewind {
  char *path;
  GtopTape *tape; /* NULL before the first tick */
  GtopArrival on_arrival;
  gpointer data;
  guint64 window_ns, tick_ns;
  guint64 stride_ns;
  int stride_direction;
  Search search;
};

GtopRewind *gtop_rewind_new (const char *path, GtopArrival on_arrival, gpointer data) {
  GtopRewind *self = g_new (GtopRewind, 1);
  *self = (GtopRewind){ .path = g_strdup (path), .on_arrival = on_arrival, .data = data };
  return self;
}

static void end_stretch (Search *search) {
  g_clear_pointer (&search->reader, gtop_tape_reader_free);
  g_clear_pointer (&search->model, gtop_model_free);
  g_clear_pointer (&search->verdicts, g_ptr_array_unref);
}

void gtop_rewind_cancel (GtopRewind *self) {
  g_clear_handle_id (&self->search.source, g_source_remove);
  end_stretch (&self->search);
}

void gtop_rewind_free (GtopRewind *self) {
  gtop_rewind_cancel (self);
  g_clear_pointer (&self->tape, gtop_tape_free);
  g_free (self->path);
  g_free (self);
}

void gtop_rewind_add (GtopRewind *self, const GtopTick *tick) {
  /* After a restart the times on screen go on, and no longer match those in a file. */
  gboolean restarts = (tick->flags & GTOP_TICK_RESTART) != 0;
  if (restarts) {
    gtop_rewind_cancel (self);
    g_clear_pointer (&self->tape, gtop_tape_free);
  }
  if (!(tick->flags & (GTOP_TICK_EXTRA | GTOP_TICK_LAST)))
    self->tick_ns = tick->duration_ns;
  if (self->tape) {
    gtop_tape_append (self->tape, tick);
    return;
  }
  self->tape = self->path && !restarts ? gtop_recording_tape (self->path) : NULL;
  if (!self->tape)
    self->tape = gtop_tape_new (RING_BYTES);
  GtopTick first = *tick;
  first.flags |= GTOP_TICK_CHECKPOINT;
  gtop_tape_append (self->tape, &first);
}

static GtopTapeMark mark_before (const GtopRewind *self, guint64 time_ns, guint64 lead_ns) {
  return gtop_tape_find (self->tape, gtop_minus (time_ns, lead_ns));
}

/* Going back, the last tick at or before @time_ns; going on, the first at or after it. Failing that, the
 * nearest. */
static guint64 tick_near (const GtopRewind *self, guint64 time_ns, int direction) {
  g_autoptr (GtopTapeReader) reader =
      gtop_tape_read (self->tape, mark_before (self, time_ns, 2 * self->tick_ns));
  guint64 found = 0;
  for (GtopTick *next; (next = gtop_tape_next (reader));) {
    g_autoptr (GtopTick) tick = next;
    if (tick->flags & GTOP_TICK_EXTRA)
      continue;
    if (found && tick->time_ns > time_ns && direction < 0)
      break;
    found = tick->time_ns;
    if (found >= time_ns)
      break;
  }
  return found;
}

static void go_to (GtopRewind *self, guint64 time_ns) {
  guint64 lead_ns = GTOP_HISTORY_POINTS * self->tick_ns;
  g_autoptr (GtopTapeReader) reader =
      gtop_tape_read (self->tape, mark_before (self, time_ns, MAX (lead_ns, self->window_ns)));
  GtopModel *model = gtop_model_new (self->window_ns);
  GtopHistory *history = gtop_history_new ();
  for (GtopTick *tick; model->time_ns < time_ns && (tick = gtop_tape_next (reader));) {
    gboolean is_point = !(tick->flags & GTOP_TICK_EXTRA) && tick->time_ns + lead_ns >= time_ns;
    gtop_model_apply (model, tick);
    if (is_point)
      gtop_history_add (history, model);
  }
  self->on_arrival (model, history, NULL, self->data);
}

/* A verdict is as it was live only once a whole window has been read. */
static void begin_stretch (GtopRewind *self, guint64 time_ns) {
  Search *search = &self->search;
  guint64 lead_ns = MAX (self->window_ns, GTOP_RECENT_NS) + 2 * self->tick_ns;
  GtopTapeMark mark = mark_before (self, time_ns, lead_ns + 2);
  end_stretch (search);
  search->is_first_stretch = mark.offset == gtop_tape_find (self->tape, 0).offset;
  search->after_ns = search->direction > 0 ? time_ns : mark.time_ns ? mark.time_ns + lead_ns : 0;
  search->reader = gtop_tape_read (self->tape, mark);
  search->model = gtop_model_new (self->window_ns);
}

static gboolean has_news (const GPtrArray *verdicts, const GPtrArray *before) {
  g_autoptr (GPtrArray) news = gtop_verdicts_news (verdicts, before);
  GTOP_EACH (GtopVerdict, verdict, news)
    if (verdict->kind != GTOP_VERDICT_UNKNOWN)
      return TRUE;
  return FALSE;
}

/* Returns FALSE at the end of the stretch. */
static gboolean search_next_tick (Search *search) {
  GtopTick *tick = gtop_tape_next (search->reader);
  if (!tick)
    return FALSE;
  gboolean is_shown = !(tick->flags & GTOP_TICK_EXTRA);
  gtop_model_apply (search->model, tick);
  guint64 now = search->model->time_ns;
  if (!is_shown || now >= search->before_ns)
    return now < search->before_ns;
  g_autoptr (GPtrArray) previous = search->verdicts;
  search->verdicts = gtop_diagnose (search->model, FALSE, previous);
  if (now > search->after_ns && has_news (search->verdicts, previous))
    search->found_ns = now;
  return !search->found_ns || search->direction < 0;
}

static gboolean search_a_while (gpointer data) {
  GtopRewind *self = data;
  Search *search = &self->search;
  for (gint64 until = g_get_monotonic_time () + SLICE_US; search_next_tick (search);)
    if (g_get_monotonic_time () > until)
      return G_SOURCE_CONTINUE;
  if (!search->found_ns && search->direction < 0 && !search->is_first_stretch) {
    search->before_ns = search->after_ns + 1;
    begin_stretch (self, search->before_ns);
    return G_SOURCE_CONTINUE;
  }
  search->source = 0;
  end_stretch (search);
  if (search->found_ns)
    go_to (self, search->found_ns);
  else
    self->on_arrival (NULL, NULL,
                      search->direction < 0 ? "The verdict did not change before this."
                                            : "The verdict does not change after this.",
                      self->data);
  return G_SOURCE_REMOVE;
}

/* Doubles while the direction holds and halves when it turns, so any moment of a day is a few keys away. */
static guint64 next_stride (GtopRewind *self, int direction) {
  self->stride_ns = direction == self->stride_direction ? 2 * self->stride_ns : self->stride_ns / 2;
  self->stride_ns = MAX (self->stride_ns, LEAST_STRIDE_NS);
  self->stride_direction = direction;
  return self->stride_ns;
}

void gtop_rewind_seek (GtopRewind *self, const GtopModel *shown, GtopSeek how, int direction) {
  guint64 now = shown->time_ns;
  gtop_rewind_cancel (self);
  self->window_ns = shown->window_ns;
  if (how != GTOP_SEEK_STRIDE)
    self->stride_ns = self->stride_direction = 0;
  if (self->tape && how == GTOP_SEEK_VERDICT) {
    self->search = (Search){ .direction = direction, .before_ns = direction < 0 ? now : G_MAXUINT64 };
    begin_stretch (self, now);
    self->search.source = g_idle_add_full (G_PRIORITY_LOW, search_a_while, self, NULL);
    return;
  }
  guint64 distance =
      how == GTOP_SEEK_STRIDE ? next_stride (self, direction) - MIN (self->tick_ns, LEAST_STRIDE_NS) / 2 : 1;
  guint64 target =
      self->tape ? tick_near (self, direction < 0 ? gtop_minus (now, distance) : now + distance, direction)
                 : 0;
  if (target && (direction < 0 ? target < now : target > now)) {
    go_to (self, target);
    return;
  }
  self->stride_ns = self->stride_direction = 0;
  self->on_arrival (NULL, NULL,
                    direction > 0 ? "This is the latest tick; L follows the run again."
                                  : "This is the earliest tick that is kept.",
                    self->data);
}
