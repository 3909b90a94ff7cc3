#include "app/reporter.h"

#include "app/output.h"
#include "source/recording.h"

struct GtopReporter {
  const GtopOptions *options;
  const GtopFormat *format; /* for saving */
  GtopTimeline *timeline;   /* nullable */
  guint64 time_ns;
  gboolean has_skipped; /* the input began at a recording's totals */
};

GtopReporter *gtop_reporter_new (const GtopOptions *options, gboolean has_dashboard) {
  GtopReporter *self = g_new (GtopReporter, 1);
  *self = (GtopReporter){ .options = options,
                          .format = options->format ? options->format : gtop_format_find ("html") };
  if (self->format->has_plots && (has_dashboard || options->format))
    self->timeline = gtop_timeline_new ();
  return self;
}

void gtop_reporter_free (GtopReporter *self) {
  g_clear_pointer (&self->timeline, gtop_timeline_free);
  g_free (self);
}

void gtop_reporter_add (GtopReporter *self, const GtopTick *tick) {
  if (!self->timeline)
    return;
  /* After a restart the times go on, and no longer match those in a file. */
  self->has_skipped =
      (self->has_skipped || (tick->flags & GTOP_TICK_TOTALS)) && !(tick->flags & GTOP_TICK_RESTART);
  self->time_ns = tick->time_ns;
  gtop_timeline_add (self->timeline, tick);
}

/* Every tick is read, so that no spike is missed; what makes it quick is that no sample is stored. */
static void read_again (GtopReporter *self, const GtopTape *tape, GtopProgress *progress) {
  g_autoptr (GtopTapeReader) reader = gtop_tape_read (tape, (GtopTapeMark){ 0 });
  gtop_timeline_free (self->timeline);
  self->timeline = gtop_timeline_new ();
  gtop_tape_skim (reader, gtop_timeline_note, self->timeline);
  for (guint64 time_ns = 0; time_ns < self->time_ns;) {
    g_autoptr (GtopTick) tick = gtop_tape_next (reader);
    if (!tick)
      break;
    gtop_timeline_add (self->timeline, tick);
    time_ns = tick->time_ns;
    if (progress)
      gtop_progress_show (progress, "Plotting", (double) time_ns / (double) self->time_ns);
  }
  if (progress)
    gtop_progress_clear (progress);
}

const GtopTimeline *gtop_reporter_timeline (GtopReporter *self, GtopProgress *progress) {
  g_autoptr (GtopTape) tape =
      self->has_skipped && self->options->path ? gtop_recording_tape (self->options->path) : NULL;
  if (tape)
    read_again (self, tape, progress);
  self->has_skipped = FALSE;
  return self->timeline;
}

/* Returns: (transfer full) */
static char *unused_name (const char *suffix) {
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *stem = g_date_time_format (now, "gst-top-%Y%m%d-%H%M%S");
  char *name = g_strconcat (stem, suffix, NULL);
  for (guint n = 2; g_file_test (name, G_FILE_TEST_EXISTS); n++) {
    g_free (name);
    name = g_strdup_printf ("%s-%u%s", stem, n, suffix);
  }
  return name;
}

char *gtop_reporter_save (GtopReporter *self, GtopReport report, GError **error) {
  g_autofree char *name = unused_name (self->format->suffix);
  g_auto (GtopOutput) output = { .fd = -1 };
  if (!gtop_output_open (&output, name, FALSE, error))
    return NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  report.timeline = gtop_reporter_timeline (self, NULL);
  self->format->write (&report, text);
  return gtop_output_write (&output, text, error) ? g_steal_pointer (&name) : NULL;
}
