#include "source/recording.h"

#include "record/codec.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A shorter file is read whole, which takes a small part of a second. */
#define SKIP_ABOVE_BYTES (2 * 1024 * 1024)
/* Before the end, so that the sparklines have a past. */
#define LEAD_NS (70 * GTOP_SECOND)
/* A process that has run no pipeline writes a few dozen bytes a tick, and no element. */
#define PROBED_TICKS 20

typedef struct {
  GtopReader reader;
  GtopInput *input;
  GtopDecoder *decoder;
  gboolean has_ended; /* the run has; whatever follows it is not read */
  guint64 time_ns;
} Recording;

static gboolean has_elements (const char *path) {
  g_autoptr (GtopTape) tape = gtop_tape_open (open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  g_autoptr (GtopTapeReader) reader = gtop_tape_read (tape, (GtopTapeMark){ 0 });
  for (guint i = 0; i < PROBED_TICKS; i++) {
    g_autoptr (GtopTick) tick = gtop_tape_next (reader);
    if (!tick)
      return FALSE;
    GTOP_EACH (GtopEntity, entity, tick->entities)
      if (entity->kind == GTOP_KIND_ELEMENT)
        return TRUE;
  }
  return TRUE; /* it may start one later */
}

static int compare_names (gconstpointer a, gconstpointer b) {
  return strcmp (*(char *const *) b, *(char *const *) a);
}

/* The newest, as names begin with the time. A helper that a script ran under the same settings is passed
 * over. */
static char *find (const char *folder) {
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name (dir));)
    if (g_str_has_suffix (name, GTOP_RECORDING_SUFFIX) && *name != '.')
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, compare_names);
  GTOP_EACH (const char, path, paths)
    if (paths->len == 1 || has_elements (path))
      return g_strdup (path);
  return paths->len ? g_strdup (paths->pdata[0]) : NULL;
}

/* A stream may be joined in the middle, and a file may be damaged at its start. */
static gboolean recognises (const GtopInput *input) {
  return memmem (input->at, gtop_input_size (input), GTOP_BLOCK_MAGIC, GTOP_BLOCK_MAGIC_BYTES) ||
         (input->path && g_str_has_suffix (input->path, GTOP_RECORDING_SUFFIX));
}

static GtopTick *next (GtopReader *reader, GError **error) {
  Recording *self = (Recording *) reader;
  GtopInput *input = self->input;
  if (self->has_ended) {
    input->at = input->end;
    return NULL;
  }
  gtop_decoder_feed (self->decoder, (const guint8 *) input->at, gtop_input_size (input));
  input->at = input->end;
  GtopTick *tick = gtop_decoder_next_in_run (self->decoder, error);
  g_prefix_error (error, "cannot read the recording %s: ", input->name);
  if (!tick)
    return NULL;
  self->has_ended = (tick->flags & GTOP_TICK_LAST) != 0;
  self->time_ns = tick->time_ns;
  return tick;
}

/* Damage at the very end has no later tick to be counted in. A tick that was cut short is no damage. */
static GtopTick *flush (GtopReader *reader) {
  Recording *self = (Recording *) reader;
  guint64 lost = self->time_ns > 0 ? gtop_decoder_take_lost (self->decoder) : 0;
  GtopTick *tick = lost ? gtop_tick_new () : NULL;
  if (tick) {
    tick->time_ns = self->time_ns;
    tick->lost = lost;
    tick->flags = GTOP_TICK_EXTRA;
  }
  return tick;
}

static char *explain (GtopReader *reader) {
  return g_strdup (
      "is a recording with no whole tick to start from: it has just begun, or is cut short or damaged");
}

static void recording_free (GtopReader *reader) {
  gtop_decoder_free (((Recording *) reader)->decoder);
  g_free (reader);
}

static void skip_to_latest (GtopInput *input, guint64 window_ns) {
  struct stat info;
  if (fstat (input->fd, &info) != 0 || info.st_size <= SKIP_ABOVE_BYTES ||
      input->offset != gtop_input_size (input))
    return;
  g_autoptr (GtopTape) tape = gtop_tape_open (fcntl (input->fd, F_DUPFD_CLOEXEC, 0));
  GtopTapeMark last = gtop_tape_find (tape, G_MAXUINT64);
  gtop_input_seek (input, gtop_tape_find (tape, gtop_minus (last.time_ns, MAX (window_ns, LEAD_NS))).offset);
}

static GtopReader *open_recording (GtopInput *input, const GtopReadOptions *options) {
  Recording *self = g_new (Recording, 1);
  *self = (Recording){ .reader = { .next = next, .flush = flush, .explain = explain, .free = recording_free },
                       .input = input,
                       .decoder = gtop_decoder_new () };
  if (input->is_file && options->latest_ns)
    skip_to_latest (input, options->latest_ns);
  return &self->reader;
}

const GtopReaderKind gtop_recording_reader = { find, recognises, open_recording };

GtopTape *gtop_recording_tape (const char *path) {
  g_autofree char *file = g_file_test (path, G_FILE_TEST_IS_DIR) ? find (path) : g_strdup (path);
  int fd = file && g_file_test (file, G_FILE_TEST_IS_REGULAR) ? open (file, O_RDONLY | O_CLOEXEC) : -1;
  char magic[GTOP_BLOCK_MAGIC_BYTES];
  if (fd < 0)
    return NULL;
  g_autoptr (GtopTape) tape = gtop_tape_open (fd);
  gboolean is_recording =
      read (fd, magic, sizeof magic) == sizeof magic && memcmp (magic, GTOP_BLOCK_MAGIC, sizeof magic) == 0;
  return is_recording ? g_steal_pointer (&tape) : NULL;
}
