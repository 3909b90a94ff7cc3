/* The readers, fed from memory: bytes may arrive cut anywhere, and may be anything. */
#include "diagnose/verdict.h"
#include "model/metrics.h"
#include "source/ledger/roster.h"
#include "source/log/line.h"
#include "support/reading.h"

#define FRAMES 300
#define FRAME_US 21000 /* no usual frame rate, which would be a clock's */

static const GtopReadOptions options = { .interval_ns = GTOP_SECOND };

static void put (GString *out, guint64 value, guint size) {
  for (guint i = 0; i < size; i++)
    g_string_append_c (out, (char) (value >> 8 * i));
}

static void put_event (GString *out, guint id, guint stamp, const char *name, guint64 value) {
  put (out, id, 2);
  put (out, stamp, 4);
  if (name)
    g_string_append_len (out, name, (gssize) strlen (name) + 1);
  put (out, value, 8);
}

static GString *make_datastream (void) {
  GString *out = g_string_new ("\xc1\x1f\xfc\xc1");
  while (out->len < 40)
    g_string_append_c (out, 0);
  for (guint frame = 0; frame < FRAMES; frame++) {
    put_event (out, 2, frame * FRAME_US, "a_slow_element", 19 * GTOP_MS);
    put_event (out, 5, frame * FRAME_US, "camera_src", 20 * GTOP_MS);
    if (frame % 50 == 7) /* two cores at 50%, with no metadata to say how many */
      put_event (out, 1, frame * FRAME_US, NULL, G_GUINT64_CONSTANT (0x4248000042480000));
  }
  return out;
}

static GString *make_log (void) {
  static const char *const records[] = {
    "proctime, element=(string)a_slow_element, time=(string)0:00:00.019000000",
    "element-latency, element-id=(string)0x1, element=(string)e, src=(string)src, time=(guint64)5, "
    "ts=(guint64)9",
    "interlatency, from_pad=(string)camera_src, to_pad=(string)display_sink, time=(string)0:00:00.019000000",
    "queuelevel, queue=(string)q, size_buffers=(uint)1, max_size_buffers=(uint)2",
    "new-element, ix=(uint)1, name=(string)n, type=(string)GstBin, is-bin=(boolean)0",
    "buffer, thread-id=(guint64)1, ts=(guint64)1, pad-ix=(uint)0, element-ix=(uint)0, peer-pad-ix=(uint)1, "
    "peer-element-ix=(uint)1, buffer-size=(uint)1",
    "thread-rusage, thread-id=(guint64)1, time=(guint64)1",
    "latency_tracer_pipeline, frame_latency=(double)1.5, frame_num=(uint)1",
  };
  GString *out = g_string_new (NULL);
  for (guint frame = 0; frame < FRAMES; frame++)
    for (guint i = 0; i < G_N_ELEMENTS (records); i++)
      g_string_append_printf (out, "0:00:%02u.%06u000 1 0x1 TRACE GST_TRACER :0:: %s;\n",
                              frame * FRAME_US / G_USEC_PER_SEC, frame * FRAME_US % G_USEC_PER_SEC,
                              records[i]);
  return out;
}

static GtopModel *model_of (const char *bytes, gsize size, gsize step) {
  g_autoptr (GPtrArray) ticks = read_in_steps (NULL, bytes, size, step, &options, G_MAXUINT, NULL);
  GtopModel *model = gtop_model_new (GTOP_SECOND);
  for (GtopTick *tick; (tick = take_first_tick (ticks));)
    gtop_model_apply (model, tick);
  return model;
}

static double slow_count (const GtopModel *model) {
  g_autoptr (GtopFigures) figures = gtop_figures_new (model, GTOP_SCOPE_RUN, FALSE);
  GTOP_EACH (GtopElement, element, figures->rows)
    if (g_str_equal (element->label, "a_slow_element"))
      return gtop_read (element, "count");
  return 0;
}

static void test_bytes_may_be_cut_anywhere (gconstpointer data) {
  const GString *bytes = data;
  for (gsize step = 1; step < 100000; step = 3 * step + 1) {
    g_autoptr (GtopModel) model = model_of (bytes->str, bytes->len, step);
    g_autoptr (GPtrArray) verdicts = gtop_diagnose (model, TRUE, NULL);
    g_assert_cmpfloat (slow_count (model), ==, FRAMES);
    g_assert_cmpuint (model->lost, ==, 0);
    g_assert_cmpuint (model->duration_ns, ==, (FRAMES - 1) * FRAME_US * GTOP_US);
    g_assert_cmpstr (((GtopVerdict *) verdicts->pdata[0])->element, ==, "a_slow_element");
  }
}

static void test_damage_costs_only_what_is_near_it (gconstpointer data) {
  const GString *whole = data;
  g_autoptr (GRand) chance = g_rand_new_with_seed (1);
  for (guint round = 0; round < 300; round++) {
    g_autoptr (GString) bytes = g_string_new_len (whole->str, (gssize) whole->len);
    for (guint i = 0; i < 10; i++) {
      gsize at = (gsize) g_rand_int_range (chance, 64, (gint32) bytes->len - 64);
      if (i % 2)
        bytes->str[at] = (char) g_rand_int (chance);
      else
        g_string_erase (bytes, (gssize) at, g_rand_int_range (chance, 1, 40));
    }
    g_autoptr (GtopModel) model = model_of (bytes->str, bytes->len, 4096);
    g_autoptr (GPtrArray) verdicts = gtop_diagnose (model, TRUE, NULL);
    g_assert_cmpfloat (slow_count (model), >=, FRAMES - 30);
    g_assert_nonnull (((GtopVerdict *) verdicts->pdata[0])->text);
  }
}

static GtopWord word_of (char **keep, const char *text) {
  g_free (*keep);
  *keep = gtop_word_dup ((GtopWord){ text, strlen (text) });
  return (GtopWord){ *keep, strlen (text) };
}

static void test_numbers (void) {
  g_autofree char *keep = NULL;
  static const char *const none[] = { "",   "-1", "12345678x", "18446744073709551615", "99:99:99.999999999",
                                      "%lu" };
  for (guint i = 0; i < G_N_ELEMENTS (none); i++)
    g_assert_cmpuint (gtop_log_time (word_of (&keep, none[i])), ==, G_MAXUINT64);
  g_assert_cmpuint (gtop_log_time (word_of (&keep, "1234567890123456789")), ==,
                    G_GUINT64_CONSTANT (1234567890123456789));
  g_assert_cmpuint (gtop_log_time (word_of (&keep, "1000:59:58.123456789")), ==,
                    3603598 * GTOP_SECOND + 123456789);
  g_assert_cmpfloat (gtop_log_real (word_of (&keep, "12.50")), ==, 12.5);
  g_assert_cmpfloat (gtop_log_real (word_of (&keep, "12,50")), ==, 12.5);
  g_assert_true (isnan (gtop_log_real (word_of (&keep, "1.2.3"))));
}

static void test_joined_names_are_split (void) {
  static const char *const cases[][3] = {
    { "scale_q_src", "scale_q", "src" },
    { "sink_sink", "sink", "sink" },
    { "my_src_src", "my_src", "src" },
    { "cam_1_src", "cam_1", "src" },
    { "tee_0_src_12", "tee_0", "src_12" },
    { "tsdemux0_video_0_004a", "tsdemux0", "video_0_004a" },
    { "rtpbin0_recv_rtp_src_0_123_96", "rtpbin0", "recv_rtp_src_0_123_96" },
  };
  g_autoptr (GtopLedger) ledger = gtop_ledger_new ("test", &options);
  g_autofree char *keep = NULL;
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    const GtopPort *port = gtop_roster_find (ledger, GTOP_SPELT_JOINED, word_of (&keep, cases[i][0]));
    g_assert_cmpstr (port->part->draft.now.name, ==, cases[i][1]);
    g_assert_cmpstr (port->draft.now.name, ==, cases[i][2]);
  }
  g_assert_null (gtop_roster_find (ledger, GTOP_SPELT_JOINED, word_of (&keep, "sink_proxypad0")));
}

static void test_a_blurred_name_meets_its_element (void) {
  g_autoptr (GtopLedger) ledger = gtop_ledger_new ("test", &options);
  g_autofree char *keep = NULL;
  const GtopPort *blurred = gtop_roster_find (ledger, GTOP_SPELT_BLURRED, word_of (&keep, "dec_0_src"));
  g_assert_true (gtop_roster_find (ledger, GTOP_SPELT_ELEMENT, word_of (&keep, "dec-0")) == blurred);
  g_assert_cmpstr (blurred->part->draft.now.name, ==, "dec-0");
  g_assert_true (gtop_roster_find (ledger, GTOP_SPELT_ELEMENT, word_of (&keep, "dec_0")) != blurred);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_autoptr (GString) datastream = make_datastream (), log = make_log ();
  g_test_add_data_func ("/shark/bytes-may-be-cut-anywhere", datastream, test_bytes_may_be_cut_anywhere);
  g_test_add_data_func ("/shark/damage-costs-only-what-is-near-it", datastream,
                        test_damage_costs_only_what_is_near_it);
  g_test_add_data_func ("/log/bytes-may-be-cut-anywhere", log, test_bytes_may_be_cut_anywhere);
  g_test_add_data_func ("/log/damage-costs-only-what-is-near-it", log,
                        test_damage_costs_only_what_is_near_it);
  g_test_add_func ("/log/numbers", test_numbers);
  g_test_add_func ("/roster/joined-names-are-split", test_joined_names_are_split);
  g_test_add_func ("/roster/a-blurred-name-meets-its-element", test_a_blurred_name_meets_its_element);
  return g_test_run ();
}
