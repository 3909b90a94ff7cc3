#include "source/shark/shark.h"

#include "source/shark/subjects.h"

#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "\xc1\x1f\xfc\xc1"
#define PACKET_HEADER_BYTES 40
#define EXTENDED_ID 0xffff
#define EXTENDED_HEADER_BYTES 14 /* that id, the real one in 32 bits, and 64 bits of µs */
#define MAX_METADATA_BYTES (4 * 1024 * 1024)

typedef struct {
  GtopReader reader;
  GtopInput *input;
  GtopLedger *ledger;
  char *metadata_path; /* nullable */
  goffset metadata_size;
  GtopSharkLayouts layouts;
  GtopSharkSubjects subjects;
  GtopSharkLayout guessed_cpuusage;
  guint n_cores;
  guint64 time_us; /* its low 32 bits are the last event's stamp */
  gboolean is_past_preamble, has_time, is_adrift;
} Shark;

static char *find (const char *folder) {
  g_autofree char *own = g_build_filename (folder, "datastream", NULL);
  g_autofree char *metadata = g_build_filename (folder, "metadata", NULL), *newest = NULL;
  if (g_file_test (own, G_FILE_TEST_EXISTS) || g_file_test (metadata, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&own);
  /* Their names hold the time, which unlike a file's survives copying. */
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name (dir));) {
    g_autofree char *child = g_build_filename (folder, name, NULL);
    if (g_str_has_prefix (name, "gstshark_") && g_strcmp0 (child, newest) > 0 &&
        g_file_test (child, G_FILE_TEST_IS_DIR)) {
      g_free (newest);
      newest = g_steal_pointer (&child);
    }
  }
  return newest ? g_build_filename (newest, "datastream", NULL) : NULL;
}

static gboolean recognises (const GtopInput *input) {
  return memcmp (input->at, MAGIC, MIN (gtop_input_size (input), strlen (MAGIC))) == 0;
}

/* It is written late and in pieces, if at all. Returns whether there was more of it. */
static gboolean read_metadata (Shark *self, GError **error) {
  struct stat status;
  if (!self->metadata_path || stat (self->metadata_path, &status) != 0 || !S_ISREG (status.st_mode) ||
      status.st_size == self->metadata_size)
    return FALSE;
  self->metadata_size = status.st_size;
  if (status.st_size > MAX_METADATA_BYTES) {
    g_set_error (error, GTOP_ERROR, GTOP_ERROR_INPUT, "%s is larger than 4 MiB, the limit for trace metadata",
                 self->metadata_path);
    return FALSE;
  }
  g_autofree char *text = NULL;
  gsize size;
  if (!g_file_get_contents (self->metadata_path, &text, &size, error))
    return FALSE;
  gtop_shark_layouts_parse (&self->layouts, text, size);
  gtop_shark_subjects_clear (&self->subjects);
  return TRUE;
}

static gboolean is_declared (const Shark *self, guint id) {
  return id < GTOP_SHARK_MAX_IDS && self->layouts.by_id[id].event != GTOP_SHARK_UNDECLARED;
}

static gboolean could_be_id (guint id) {
  return (id > 0 && id < GTOP_SHARK_MAX_IDS) || id == EXTENDED_ID;
}

/* Anything but a compact header with a declared id. */
static GtopSharkFit split_unusual (Shark *self, GtopSharkFields *fields, guint32 *stamp, GError **error) {
  static const GtopSharkLayout init = { .event = GTOP_SHARK_OTHER };
  const GtopInput *input = self->input;
  const char *body = input->at + GTOP_SHARK_HEADER_BYTES;
  guint id = gtop_shark_id (input->at);
  gboolean is_extended = id == EXTENDED_ID;
  if (is_extended) {
    if (gtop_input_size (input) < EXTENDED_HEADER_BYTES)
      return GTOP_SHARK_CUT;
    id = *stamp;
    *stamp = (guint32) gtop_load64 (body);
    body = input->at + EXTENDED_HEADER_BYTES;
  }
  if (id == 0 && (is_extended || !self->has_time))
    return gtop_shark_split (&init, body, input->end, fields);
  if (is_declared (self, id) || (read_metadata (self, error) && is_declared (self, id)))
    return gtop_shark_split (&self->layouts.by_id[id], body, input->end, fields);
  if (id != GTOP_SHARK_CPUUSAGE_ID || is_extended)
    return GTOP_SHARK_NONSENSE;
  GtopSharkFit fit = gtop_shark_count_cores (input->at, input->end, input->has_ended, &self->n_cores);
  self->guessed_cpuusage =
      (GtopSharkLayout){ .event = GTOP_SHARK_CPUUSAGE, .run_bytes = { self->n_cores * sizeof (float) } };
  return fit == GTOP_SHARK_WHOLE ? gtop_shark_split (&self->guessed_cpuusage, body, input->end, fields) : fit;
}

/* Whether a stamp far from the last one is damage, going by the header after it. */
static gboolean is_stray (const Shark *self, guint32 stamp, const char *next) {
  guint32 later = gtop_shark_stamp (next);
  return later - (guint32) self->time_us < GTOP_SHARK_LONG_STEP_US ||
         (later - stamp >= GTOP_SHARK_LONG_STEP_US && !is_declared (self, gtop_shark_id (next)));
}

/* Stamps wrap every 71.6 minutes, so only the step from the last one counts. @next is NULL where no header
 * follows yet. */
static void move_time (Shark *self, guint32 stamp, const char *next) {
  guint32 last = (guint32) self->time_us, step = stamp - last;
  if (G_UNLIKELY (step >= GTOP_SHARK_LONG_STEP_US && self->has_time)) {
    gboolean is_late = last - stamp < GTOP_SHARK_LONG_STEP_US;
    if (is_late || (next && is_stray (self, stamp, next)))
      return;
  }
  self->time_us += step;
  self->has_time = TRUE;
}

static gboolean pass_preamble (Shark *self, GError **error) {
  if (self->is_past_preamble || gtop_input_size (self->input) < PACKET_HEADER_BYTES)
    return self->is_past_preamble;
  self->input->at += PACKET_HEADER_BYTES;
  self->is_past_preamble = TRUE;
  read_metadata (self, error);
  return !*error;
}

static GtopTick *next_tick (GtopReader *reader, GError **error) {
  Shark *self = (Shark *) reader;
  GtopInput *input = self->input;
  GtopSharkFields fields = { .layout = &self->layouts.by_id[0] };
  if (!pass_preamble (self, error))
    return NULL;
  while (gtop_input_size (input) >= GTOP_SHARK_HEADER_BYTES) {
    if (G_UNLIKELY (self->is_adrift) &&
        !gtop_shark_resume (&self->layouts, &input->at, input->end, input->has_ended))
      return NULL;
    guint id = gtop_shark_id (input->at);
    guint32 stamp = gtop_shark_stamp (input->at);
    GtopSharkFit fit = G_LIKELY (is_declared (self, id))
                           ? gtop_shark_split (&self->layouts.by_id[id], input->at + GTOP_SHARK_HEADER_BYTES,
                                               input->end, &fields)
                           : split_unusual (self, &fields, &stamp, error);
    if (fit == GTOP_SHARK_CUT || *error)
      return NULL;
    const char *next =
        fit == GTOP_SHARK_WHOLE && input->end - fields.end >= GTOP_SHARK_HEADER_BYTES ? fields.end : NULL;
    /* Damage that begins inside an event shows only after it. */
    self->is_adrift = fit == GTOP_SHARK_NONSENSE ||
                      (next && fields.layout->n_names > 0 && !could_be_id (gtop_shark_id (next)));
    if (G_UNLIKELY (self->is_adrift)) {
      self->ledger->lost++;
      input->at++;
      continue;
    }
    if (fields.layout->event != GTOP_SHARK_OTHER) {
      move_time (self, stamp, next);
      GtopTick *tick =
          gtop_ledger_reach (self->ledger, MIN (self->time_us, GTOP_MAX_TIME_NS / GTOP_US) * GTOP_US);
      if (tick)
        return tick;
      gtop_shark_enter (&self->subjects, self->ledger, input->at, &fields);
    }
    input->at =
        gtop_shark_enter_familiar (&self->subjects, self->ledger, fields.end, input->end, &self->time_us);
  }
  return NULL;
}

static GtopTick *flush (GtopReader *reader) {
  return gtop_ledger_flush (((Shark *) reader)->ledger);
}

static char *explain (GtopReader *reader) {
  const Shark *self = (Shark *) reader;
  if (self->ledger->lost)
    return g_strdup ("starts as a GstShark trace, but holds no event that can be read: it is damaged, or has "
                     "only a fork's events and no metadata");
  return g_strdup (
      "is a GstShark trace with no measurements: no buffer has flowed, or no tracer that measures "
      "is on (graphic only draws). Use GST_TRACERS=\"proctime;interlatency;queuelevel\"; "
      "GST_SHARK_FILE_BUFFERING=0 writes each event at once");
}

static void shark_free (GtopReader *reader) {
  Shark *self = (Shark *) reader;
  gtop_shark_subjects_clear (&self->subjects);
  gtop_ledger_free (self->ledger);
  g_free (self->metadata_path);
  g_free (self);
}

static GtopReader *shark_open (GtopInput *input, const GtopReadOptions *options) {
  Shark *self = g_new0 (Shark, 1);
  g_autofree char *folder = input->path ? g_path_get_dirname (input->path) : NULL;
  g_autofree char *name = g_path_get_basename (folder ? folder : input->name);
  self->reader = (GtopReader){ .next = next_tick, .flush = flush, .explain = explain, .free = shark_free };
  self->input = input;
  self->ledger = gtop_ledger_new (name, options);
  self->metadata_path = folder ? g_build_filename (folder, "metadata", NULL) : NULL;
  gtop_shark_layouts_init (&self->layouts);
  return &self->reader;
}

const GtopReaderKind gtop_shark_reader = { .find = find, .recognises = recognises, .open = shark_open };
