/* Each function reads its values by their places in the table at the end. */
#include "source/log/records.h"

#include "source/log/stats.h"

#include <math.h>

static GtopPort *port_at (GtopLogBook *book, const GtopLogValues *record, guint key, GtopSpelling spelling) {
  return gtop_roster_find (book->ledger, spelling, record->values[key]);
}

static guint64 integer_at (const GtopLogValues *record, guint key) {
  return gtop_log_has (record, key) ? gtop_log_integer (record->values[key]) : G_MAXUINT64;
}

static guint64 time_at (const GtopLogValues *record, guint key) {
  return gtop_log_has (record, key) ? gtop_log_time (record->values[key]) : GTOP_NO_TIME;
}

static guint64 ms_at (const GtopLogValues *record, guint key) {
  double ms = gtop_log_real (record->values[key]);
  return ms < 1e12 ? (guint64) (ms * GTOP_MS + 0.5) : GTOP_NO_TIME;
}

static gboolean is_true (const GtopLogValues *record, guint key) {
  return gtop_log_has (record, key) && (*record->values[key].at == '1' || *record->values[key].at == 't');
}

static guint64 or_zero (guint64 value) {
  return value == G_MAXUINT64 ? 0 : value;
}

/* GstShark and Hailo. */

static void enter_proctime (GtopLogBook *book, const GtopLogValues *record) {
  gtop_enter_proctime (book->ledger, port_at (book, record, 0, GTOP_SPELT_ELEMENT), time_at (record, 1));
}

static void enter_interlatency (GtopLogBook *book, const GtopLogValues *record) {
  GtopPort *from = port_at (book, record, 0, GTOP_SPELT_JOINED);
  gtop_enter_transit (book->ledger, from, port_at (book, record, 1, GTOP_SPELT_JOINED), time_at (record, 2));
}

static void enter_scheduletime (GtopLogBook *book, const GtopLogValues *record) {
  gtop_enter_sighting (book->ledger, port_at (book, record, 0, GTOP_SPELT_JOINED), GTOP_SEEN_GAP);
}

static void enter_framerate (GtopLogBook *book, const GtopLogValues *record) {
  gtop_enter_frame_count (book->ledger, port_at (book, record, 0, GTOP_SPELT_BLURRED),
                          gtop_log_real (record->values[1]));
}

static void enter_bitrate (GtopLogBook *book, const GtopLogValues *record) {
  gtop_enter_bit_count (book->ledger, port_at (book, record, 0, GTOP_SPELT_BLURRED),
                        gtop_log_real (record->values[1]));
}

static void enter_queuelevel (GtopLogBook *book, const GtopLogValues *record) {
  guint64 numbers[2 * GTOP_N_LEVELS];
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    numbers[i] = or_zero (time_at (record, 1 + i));
  gtop_enter_level (book->ledger, port_at (book, record, 0, GTOP_SPELT_ELEMENT), numbers,
                    numbers + GTOP_N_LEVELS);
}

void gtop_log_book_settle (GtopLogBook *self) {
  gtop_enter_core_loads (self->ledger, self->loads, self->n_loads);
  self->n_loads = 0;
}

static void enter_cpuusage (GtopLogBook *book, const GtopLogValues *record) {
  guint64 core = integer_at (record, 0);
  if (core < book->n_loads)
    gtop_log_book_settle (book);
  if (core != book->n_loads || core >= GTOP_LOG_MAX_CORES)
    return;
  book->loads[book->n_loads++] = (float) gtop_log_real (record->values[1]);
}

static void enter_threadmonitor (GtopLogBook *book, const GtopLogValues *record) {
  g_autofree char *name = gtop_word_dup (record->values[0]);
  gtop_enter_cpu_load (book->ledger, gtop_roster_thread (book->ledger, name),
                       gtop_log_real (record->values[1]));
}

static void enter_bufferdrop (GtopLogBook *book, const GtopLogValues *record) {
  g_autofree char *name = gtop_word_dup (record->values[0]);
  GtopPart *part = gtop_roster_part (book->ledger, name, NULL);
  if (!part)
    return;
  part->counts_drops = TRUE;
  part->dropped = or_zero (integer_at (record, 1));
}

/* The core tracers. */

/* The three keys from @key on are an element's address, its name and a pad's name. */
static GtopPort *addressed_port (GtopLogBook *book, const GtopLogValues *record, guint key,
                                 gboolean is_output) {
  const GtopWord *words = &record->values[key];
  gboolean has_address = gtop_log_has (record, key);
  const char *start = words[has_address ? 0 : 1].at, *end = words[2].at + words[2].size;
  GtopWord whole = { start, start <= words[1].at && words[1].at < end ? (gsize) (end - start) : 0 };
  const GtopName *known = gtop_names_find (&book->pads, whole);
  if (known)
    return known->value;
  g_autofree char *address = has_address ? gtop_word_dup (words[0]) : NULL;
  g_autofree char *element = gtop_word_dup (words[1]), *pad = gtop_word_dup (words[2]);
  GtopPort *port =
      gtop_roster_port (book->ledger, gtop_roster_part (book->ledger, element, address), pad, is_output);
  if (whole.size)
    gtop_names_add (&book->pads, whole, port);
  return port;
}

static void enter_latency (GtopLogBook *book, const GtopLogValues *record) {
  gboolean is_old = !gtop_log_has (record, 1) || !gtop_log_has (record, 4); /* up to 1.14: element_pad */
  GtopPort *from =
      is_old ? port_at (book, record, 2, GTOP_SPELT_JOINED) : addressed_port (book, record, 0, TRUE);
  GtopPort *to =
      is_old ? port_at (book, record, 5, GTOP_SPELT_JOINED) : addressed_port (book, record, 3, FALSE);
  gtop_enter_transit (book->ledger, from, to, time_at (record, 6));
}

static void enter_element_latency (GtopLogBook *book, const GtopLogValues *record) {
  guint64 departure = integer_at (record, 4);
  gtop_enter_stay (book->ledger, addressed_port (book, record, 0, TRUE),
                   departure == GTOP_NO_TIME ? book->line_time : departure, time_at (record, 3));
}

static GtopRunner *thread_with_id (GtopLogBook *self, GtopWord id) {
  const GtopName *known = gtop_names_find (&self->threads, id);
  if (known)
    return known->value;
  g_autofree char *name = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", gtop_log_integer (id));
  GtopRunner *thread = gtop_roster_thread (self->ledger, name);
  gtop_names_add (&self->threads, id, thread);
  return thread;
}

static void enter_thread_rusage (GtopLogBook *book, const GtopLogValues *record) {
  gtop_enter_cpu_time (book->ledger, thread_with_id (book, record->values[0]), or_zero (time_at (record, 1)));
}

/* Of several processes, the first is the one that is shown. */
static void enter_proc_rusage (GtopLogBook *book, const GtopLogValues *record) {
  GtopRunner *process = &book->ledger->process;
  guint32 pid = (guint32) integer_at (record, 0);
  if (!process->draft.now.system_id)
    process->draft.now.system_id = pid;
  if (process->draft.now.system_id == pid)
    gtop_enter_cpu_time (book->ledger, process, or_zero (time_at (record, 1)));
}

static void enter_new_element (GtopLogBook *book, const GtopLogValues *record) {
  gtop_log_stats_element (book->stats, integer_at (record, 0), record->values[1], record->values[2],
                          is_true (record, 3));
}

static void enter_new_pad (GtopLogBook *book, const GtopLogValues *record) {
  gtop_log_stats_pad (book->stats, integer_at (record, 0), record->values[1], integer_at (record, 2) != 2);
}

/* GstShark's and that of stats share a name. */
static void enter_buffer (GtopLogBook *book, const GtopLogValues *record) {
  if (gtop_log_has (record, 0)) {
    gtop_enter_buffer (book->ledger, port_at (book, record, 0, GTOP_SPELT_COLON),
                       or_zero (integer_at (record, 1)), time_at (record, 2));
  } else if (gtop_log_has (record, 3)) {
    GtopLogPush push = { .thread = thread_with_id (book, record->values[3]),
                         .time = or_zero (integer_at (record, 4)),
                         .pad = integer_at (record, 5),
                         .element = integer_at (record, 6),
                         .peer_pad = integer_at (record, 7),
                         .peer_element = integer_at (record, 8),
                         .bytes = or_zero (integer_at (record, 9)),
                         .duration = integer_at (record, 10) };
    gtop_log_stats_push (book->stats, &push);
  }
}

/* DL Streamer. Its records for an interval only repeat those for each frame. */

static void enter_frame_in_pipeline (GtopLogBook *book, const GtopLogValues *record) {
  static const char nameless[16] = "pipeline";
  GtopWord name = gtop_log_has (record, 2) ? record->values[2] : (GtopWord){ nameless, strlen (nameless) };
  const GtopName *known = gtop_names_find (&book->pads, name);
  GtopPort *sink = known ? known->value : NULL;
  guint64 latency = ms_at (record, 0);
  if (!known) {
    g_autofree char *text = gtop_word_dup (name);
    sink = gtop_roster_port (book->ledger, gtop_roster_part (book->ledger, text, NULL), "sink", FALSE);
    gtop_names_add (&book->pads, name, sink);
  }
  /* Its own rate counts from when the first frame set out. */
  if (sink && !known && integer_at (record, 1) == 1) {
    sink->part->lead = or_zero (latency);
    sink->part->has_lead = TRUE;
  }
  if (sink) /* two frames of one batch have the same latency, and neither is an echo */
    sink->last_transit = GTOP_NO_TIME;
  gtop_enter_transit (book->ledger, NULL, sink, latency);
}

static void enter_frame_in_element (GtopLogBook *book, const GtopLogValues *record) {
  if (!is_true (record, 2))
    gtop_enter_stay (book->ledger, port_at (book, record, 0, GTOP_SPELT_ELEMENT), book->line_time,
                     ms_at (record, 1));
}

#define FIRST(n) ((1U << (n)) - 1)

// clang-format off
const GtopLogKind gtop_log_kinds[] = {
  { "proctime", { "element", "time" }, { FIRST (2) }, FALSE, enter_proctime },
  { "interlatency", { "from_pad", "to_pad", "time" }, { FIRST (3) }, FALSE, enter_interlatency },
  { "scheduletime", { "pad", "time" }, { FIRST (2) }, FALSE, enter_scheduletime },
  { "framerate", { "pad", "fps" }, { FIRST (2) }, FALSE, enter_framerate },
  { "bitrate", { "pad", "bitrate" }, { FIRST (2) }, FALSE, enter_bitrate },
  { "queuelevel", { "queue", "size_buffers", "size_bytes", "size_time", "max_size_buffers", "max_size_bytes",
                    "max_size_time" }, { FIRST (2) }, FALSE, enter_queuelevel },
  { "cpuusage", { "number", "load" }, { FIRST (2) }, FALSE, enter_cpuusage },
  { "threadmonitor", { "name", "cpu_usage" }, { FIRST (2) }, FALSE, enter_threadmonitor },
  { "bufferdrop", { "name", "buffers_drop" }, { FIRST (2) }, FALSE, enter_bufferdrop },
  { "buffer", { "pad", "size", "duration", "thread-id", "ts", "pad-ix", "element-ix", "peer-pad-ix",
                "peer-element-ix", "buffer-size", "buffer-duration" }, { FIRST (2), FIRST (7) << 3 }, FALSE, enter_buffer },
  { "latency", { "src-element-id", "src-element", "src", "sink-element-id", "sink-element", "sink", "time" },
    { 1 << 2 | 1 << 5 | 1 << 6 }, FALSE, enter_latency },
  { "element-latency", { "element-id", "element", "src", "time", "ts" }, { FIRST (3) << 1 }, FALSE, enter_element_latency },
  { "thread-rusage", { "thread-id", "time" }, { FIRST (2) }, FALSE, enter_thread_rusage },
  { "proc-rusage", { "process-id", "time" }, { FIRST (2) }, FALSE, enter_proc_rusage },
  { "new-element", { "ix", "name", "type", "is-bin" }, { FIRST (3) }, TRUE, enter_new_element },
  { "new-pad", { "ix", "name", "pad-direction" }, { FIRST (3) }, TRUE, enter_new_pad },
  { "latency_tracer_pipeline", { "frame_latency", "frame_num", "sink_name" }, { FIRST (1) }, FALSE, enter_frame_in_pipeline },
  { "latency_tracer_element", { "name", "frame_latency", "is_bin" }, { FIRST (2) }, FALSE, enter_frame_in_element },
  { 0 },
};
// clang-format on
