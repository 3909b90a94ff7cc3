/* Copies, the reasons for an idle GPU, and how the dashboard shows them. */
#include "model/devices.h"
#include "model/links.h"
#include "support/desk.h"
#include "support/golden.h"
#include "support/verdicts.h"

#define SYSTEM "video/x-raw, format=(string)NV12, width=(int)320, height=(int)240"
#define DEVICE                                                                                               \
  "video/x-raw(memory:GLMemory, meta:GstVideoOverlayComposition), width=(int)320, height=(int)240"
#define ROUND_TRIP "src ! up ! shade ! down ! flip ! up2 ! sink"

/* A letter for each link of @chain: s for system memory, d for a device's, m for a device's under system
 * caps. */
static void set_memory (Rig *rig, const char *chain, const char *letters) {
  g_auto (GStrv) names = g_strsplit (chain, " ! ", -1);
  for (guint i = 0; letters[i]; i++) {
    g_autofree char *key = g_strconcat (names[i], ">", names[i + 1], NULL);
    rig_entity (rig, key)->detail = letters[i] == 'd' ? DEVICE : SYSTEM;
    rig_entity (rig, key)->memory = letters[i] == 's' ? "SystemMemory" : "GLMemoryPBO";
    if (i > 0 && *names[i] != 'q')
      rig_entity (rig, names[i])->type = "filter";
  }
}

static Rig *rig_with (const char *chain, const char *letters, guint rate, double gpu_pct) {
  Rig *rig = rig_new (chain);
  set_memory (rig, chain, letters);
  rig_rate (rig, rate);
  if (!isnan (gpu_pct))
    rig_gpu (rig, gpu_pct);
  return rig;
}

static char *copies_of (Rig *rig) {
  rig_run (rig, 2);
  g_autoptr (GtopFigures) figures = gtop_figures_new (rig_model (rig), GTOP_SCOPE_WINDOW, FALSE);
  g_autoptr (GPtrArray) copies = gtop_figures_copies (figures);
  GString *text = g_string_new (NULL);
  GTOP_EACH (GtopCopy, copy, copies) {
    g_assert_cmpfloat (copy->bytes_per_s, ==, 30 * 115200);
    g_string_append_printf (text, "%s%c%s ", copy->element->label, copy->is_upload ? '+' : '-',
                            copy->downloaded_by ? copy->downloaded_by->label : "");
  }
  return g_strchomp (g_string_free (text, FALSE));
}

static void test_copies (void) {
  static const char *const cases[][4] = {
    /* The chain, its memory, an element that is hardware, and the copies. */
    { ROUND_TRIP, "ssssss", NULL, "" },
    { ROUND_TRIP, "sddssd", NULL, "up+ down- up2+down" },
    { ROUND_TRIP, "mddmmd", NULL, "up+ flip- up2+flip" }, /* the copy happens where it is mapped */
    { "src ! down ! q ! up ! sink", "dmmd", NULL, "" },   /* and here nobody maps it */
    { "src ! down ! bypassed ! up ! sink", "dmmd", NULL, "" },
    { "src ! down ! sink", "dm", NULL, "" },
    { "src ! scale ! sink", "ss", "scale", "scale+ scale-" },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_with (cases[i][0], cases[i][1], 30, NAN);
    if (cases[i][2])
      rig_entity (rig, cases[i][2])->flags |= GTOP_HARDWARE;
    if (strstr (cases[i][0], "flip"))
      rig_spend (rig, "flip", GTOP_CPU, 30);
    g_autofree char *copies = copies_of (rig);
    g_assert_cmpstr (copies, ==, cases[i][3]);
  }
}

static char *causes_of (Rig *rig) {
  GString *text = g_string_new (NULL);
  const GtopVerdict *verdict = rig_judge_after (rig, 6);
  GTOP_EACH (GtopAdvice, advice, verdict->advice)
    if (advice->idle_cause)
      g_string_append_printf (text, "%s:%s ", advice->idle_cause, advice->element);
  return g_strchomp (g_string_free (text, FALSE));
}

#define assert_causes(rig, expected) assert_text (causes_of (rig), expected)

static void test_waits_for_result (void) {
  static const struct {
    const char *memory;
    double gpu_pct;
    const char *causes;
  } cases[] = { { "dd", 60, "waits-for-result:infer" },
                { "dd", 95, "" },
                { "dd", NAN, "" },
                { "ss", 60, "waits-for-result:infer" },
                { "ss", 10, "" } /* it waits for something else */ };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_with ("src ! infer ! sink", cases[i].memory, 50, cases[i].gpu_pct);
    rig_spend (rig, "infer", GTOP_WAIT, 700);
    rig_spend (rig, "infer", GTOP_CPU, 300);
    assert_causes (rig, cases[i].causes);
  }
}

/* Six seconds in which @in_driver percent of infer's samples are in @module. */
static void sample_infer (Rig *rig, const char *module, guint in_driver) {
  for (guint second = 0; second < 6; second++) {
    GtopTick *tick = rig_tick (rig);
    for (guint i = 0; i < 2; i++) {
      GtopEntity function = { .id = 9000 + i,
                              .kind = GTOP_KIND_FUNCTION,
                              .parent = rig_entity (rig, "infer")->id,
                              .type = i ? "libnet.so" : (char *) module };
      g_ptr_array_add (tick->entities, gtop_entity_new (&function));
      gtop_counters_put (gtop_tick_counters (tick, function.id), GTOP_SAMPLES,
                         i ? 100 - in_driver : in_driver);
    }
    gtop_counters_put (gtop_tick_counters (tick, GTOP_PROCESS_ID), GTOP_SAMPLES, 0);
    gtop_model_apply (rig_model (rig), tick);
  }
}

static void test_spinning_driver (void) {
  static const struct {
    const char *memory, *module;
    guint in_driver;
    double gpu_pct;
    gboolean spins;
  } cases[] = { { "dd", "libcuda.so.550.54", 60, 60, TRUE },   { "ss", "libcuda.so.550.54", 60, 60, TRUE },
                { "dd", "libcuda.so.550.54", 60, 10, FALSE }, /* it launches many small kernels */
                { "dd", "libcuda.so.550.54", 15, 60, FALSE }, /* it prepares the next frame meanwhile */
                { "dd", "libcuda.so.550.54", 60, NAN, FALSE }, { "dd", "libopencv_core.so", 60, 60, FALSE } };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_with ("src ! infer ! sink", cases[i].memory, 50, cases[i].gpu_pct);
    rig_spend (rig, "infer", GTOP_CPU, 1000);
    sample_infer (rig, cases[i].module, cases[i].in_driver);
    const GtopAdvice *advice = gtop_verdict_idle_advice (rig_verdict (rig));
    g_assert_cmpstr (advice ? advice->idle_cause : NULL, ==, cases[i].spins ? "waits-for-result" : NULL);
    if (advice)
      assert_says (advice, "spinning in the driver for 60% of the time");
  }
  g_autoptr (Rig) unsampled = rig_with ("src ! infer ! sink", "dd", 50, 60);
  rig_spend (unsampled, "infer", GTOP_CPU, 1000);
  assert_causes (unsampled, "");
  assert_says (rig_verdict (unsampled), "--functions");
}

static void test_download_waits_for_earlier_work (void) {
  static const double loads[] = { 70, 95, NAN };
  for (guint i = 0; i < G_N_ELEMENTS (loads); i++) {
    g_autoptr (Rig) rig = rig_with ("src ! up ! shade ! down ! sink", "sdds", 50, loads[i]);
    rig_spend (rig, "shade", GTOP_WAIT, 20);
    rig_spend (rig, "down", GTOP_WAIT, 980);
    assert_causes (rig, i == 0 ? "waits-for-result:down" : "");
    const GPtrArray *advice = rig_verdict (rig)->advice;
    g_assert_cmpstr (((GtopAdvice *) advice->pdata[advice->len - 1])->element, ==, "shade");
    assert_verdict (rig_verdict (rig), "wait", "shade");
    assert_says (rig_verdict (rig), "down waits 19.6 ms a frame for the device to finish the work of shade");
  }
}

static void test_shared_thread (void) {
  g_autoptr (Rig) rig = rig_with ("src ! prepare ! up ! shade ! sink", "ssdd", 50, 25);
  rig_spend (rig, "prepare", GTOP_CPU, 750);
  rig_spend (rig, "up", GTOP_CPU, 10);
  rig_spend (rig, "shade", GTOP_WAIT, 240);
  assert_causes (rig, "shared-thread:up");
  const GtopAdvice *advice = gtop_verdict_idle_advice (rig_verdict (rig));
  assert_says (
      advice,
      "only 25% busy: prepare takes 75% of the thread that feeds shade. Add a queue between prepare and up");
  assert_rate (advice->predicted_rate, 66.6);
}

static void test_download_is_no_device_work (void) {
  g_autoptr (Rig) rig = rig_with ("src ! down ! flip ! sink", "dms", 50, 25);
  rig_spend (rig, "down", GTOP_WAIT, 800);
  rig_spend (rig, "flip", GTOP_CPU, 50);
  rig_spend (rig, "src", GTOP_WAIT, 150);
  assert_causes (rig, "copies:flip");
  assert_says (gtop_verdict_idle_advice (rig_verdict (rig)), "take 85% of their thread");
}

static void test_limit_elsewhere (void) {
  g_autoptr (Rig) rig = rig_with ("src ! q ! up ! shade ! sink", "ssdd", 50, 25);
  rig_spend (rig, "src", GTOP_CPU, 1000);
  rig_spend (rig, "shade", GTOP_WAIT, 400);
  assert_causes (rig, "");
  assert_says (rig_verdict (rig), "The GPU is only 25% busy: src holds its work back.");
}

static void test_paced (void) {
  g_autoptr (Rig) rig = rig_with (ROUND_TRIP, "sddssd", 30, 20);
  rig_entity (rig, "src")->flags |= GTOP_LIVE;
  rig_spend (rig, "shade", GTOP_WAIT, 350);
  rig_spend (rig, "down", GTOP_CPU, 150);
  assert_causes (rig, "");
  assert_says (rig_verdict (rig), "The GPU is 20% busy, which is all that this pace needs.");
}

static void test_gpu_bounds_predictions (void) {
  g_autoptr (Rig) paced = rig_with ("src ! up ! shade ! sink", "sdd", 30, 60);
  rig_entity (paced, "src")->flags |= GTOP_LIVE;
  rig_spend (paced, "shade", GTOP_CPU, 100);
  assert_rate (rig_judge_after (paced, 6)->ceiling, 50);
  assert_says (rig_verdict (paced), "where the GPU would be full");

  g_autoptr (Rig) rig = rig_with ("src ! prepare ! up ! shade ! sink", "ssdd", 40, 80);
  rig_spend (rig, "prepare", GTOP_CPU, 600);
  rig_spend (rig, "shade", GTOP_CPU, 400);
  const GPtrArray *advice = rig_judge_after (rig, 6)->advice;
  assert_rate (((GtopAdvice *) advice->pdata[0])->predicted_rate, 50);
  assert_says ((GtopAdvice *) advice->pdata[advice->len - 1], "the GPU would be full, at 50.0 fps");
  rig_gpu (rig, 98);
  g_assert_cmpuint (rig_judge_after (rig, 6)->advice->len, ==, 1);
  assert_says (rig_verdict (rig), "The GPU is 98% busy.");
}

static void test_no_queue_between_gl_filters (void) {
  g_autoptr (Rig) rig = rig_with ("src ! up ! blur ! shade ! sink", "sddd", 50, NAN);
  for (const char *const *name = (const char *[]){ "blur", "shade", NULL }; *name; name++) {
    rig_spend (rig, *name, GTOP_WAIT, 490);
    gtop_counters_put (rig_counters (rig, *name), GTOP_WORKER_CPU, 480 * GTOP_MS);
  }
  rig_spend (rig, "src", GTOP_CPU, 20);
  const GtopAdvice *best = rig_judge_after (rig, 6)->advice->pdata[0];
  g_assert_cmpstr (best->action, ==, "speed-up");
}

static void test_display (void) {
  static const struct {
    guint rate, work_ms, flags; /* work in each second */
    const char *says;
  } cases[] = {
    { 30, 540, GTOP_DISPLAY, "half of what seems a 60 Hz display: a frame takes 18.0 ms" },
    { 20, 700, GTOP_DISPLAY, "a third of what seems a 60 Hz" },
    { 25, 550, GTOP_DISPLAY, "half of what seems a 50 Hz" },
    { 30, 540, 0, NULL },
    { 30, 540, GTOP_DISPLAY | GTOP_SYNCS, NULL }, /* as negotiated */
    { 30, 100, GTOP_DISPLAY, NULL },              /* the sink is just slow */
    { 33, 600, GTOP_DISPLAY, NULL },
    { 60, 600, GTOP_DISPLAY, NULL },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_with ("src ! sink", "s", cases[i].rate, NAN);
    rig_entity (rig, "sink")->flags |= cases[i].flags;
    rig_spend (rig, "src", GTOP_CPU, cases[i].work_ms);
    rig_spend (rig, "sink", GTOP_WAIT, 1000 - cases[i].work_ms);
    assert_causes (rig, cases[i].says ? "display-snapped:sink" : "");
    if (cases[i].says)
      assert_says (gtop_verdict_idle_advice (rig_verdict (rig)), cases[i].says);
  }
}

static void test_screens (Desk *desk, gconstpointer unused) {
  set_memory (desk->rig, ROUND_TRIP, "sddssd");
  rig_rate (desk->rig, 50);
  rig_spend (desk->rig, "down", GTOP_CPU, 600);
  rig_spend (desk->rig, "up2", GTOP_CPU, 320);
  rig_spend (desk->rig, "shade", GTOP_WAIT, 80);
  rig_gpu (desk->rig, 70);
  desk_run (desk, 3);
  rig_gpu (desk->rig, 8);
  desk_run (desk, 6);
  g_assert_cmpfloat (gtop_history_device_mean (desk->history, GTOP_PROCESS_ID, GTOP_TRACK_LOAD,
                                               gtop_history_time (desk->history, 7),
                                               gtop_history_time (desk->history, 5)),
                     ==, 39);
  g_assert_cmpstr (gtop_verdict_idle_advice (rig_verdict (desk->rig))->idle_cause, ==, "copies");
  desk_check (desk, "gpu-header", 80, 24, NULL);
  desk_check (desk, "gpu-graph", 80, 30, KEYS ('2'));
  desk_check (desk, "gpu-detail", 100, 48, KEYS ('1', 'j', '\n'));
}

static void test_whose_drawing_it_is (void) {
  static const struct {
    const char *chain, *memory, *waiter;
    guint rate, megabytes; /* each second */
    double gpu_pct;
    const char *culprit, *says;
  } cases[] = {
    { "src ! up ! blur ! shade ! down ! sink", "sddds", "down", 40, 5, NAN, NULL, "of shade or blur" },
    { "src ! up ! shade ! down ! sink", "sdds", "down", 40, 300, NAN, NULL, "of shade or down" },
    { "src ! up ! shade ! down ! sink", "sdds", "down", 40, 300, 95, NULL, "of shade or down" },
    { "src ! up ! shade ! down ! sink", "sdds", "down", 40, 300, 20, "down", "off the CPU" },
    { "src ! up ! shade ! down ! sink", "sdds", "down", 40, 2000, NAN, "down", "off the CPU" },
    { "src ! up ! shade ! blur ! sink", "sddd", "blur", 40, 0, NAN, NULL, "of shade or blur" },
    { "src ! up ! shade ! sink", "sdd", "sink", 33, 0, NAN, NULL, "of shade or sink" },
    { "src ! up ! shade ! sink", "sdd", "sink", 60, 0, NAN, "sink", "off the CPU" },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_with (cases[i].chain, cases[i].memory, cases[i].rate, cases[i].gpu_pct);
    rig_entity (rig, "sink")->flags |= GTOP_DISPLAY;
    if (cases[i].megabytes)
      gtop_counters_put (rig_counters (rig, "down>sink"), GTOP_BYTES, cases[i].megabytes * (guint64) 1000000);
    if (strstr (cases[i].chain, "blur"))
      rig_spend (rig, "blur", GTOP_WAIT, 10);
    rig_spend (rig, "shade", GTOP_WAIT, 10);
    rig_spend (rig, cases[i].waiter, GTOP_WAIT, 980);
    const GtopVerdict *verdict = rig_judge_after (rig, 6);
    assert_verdict (verdict, cases[i].culprit ? "wait" : "unknown", cases[i].culprit);
    assert_says (verdict, cases[i].says);
    g_assert_cmpfloat_with_epsilon (verdict->ceiling, cases[i].rate, 1);
  }
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/idle/copies", test_copies);
  g_test_add_func ("/idle/waits-for-result", test_waits_for_result);
  g_test_add_func ("/idle/spinning-driver", test_spinning_driver);
  g_test_add_func ("/idle/download-waits-for-earlier-work", test_download_waits_for_earlier_work);
  g_test_add_func ("/idle/shared-thread", test_shared_thread);
  g_test_add_func ("/idle/download-is-no-device-work", test_download_is_no_device_work);
  g_test_add_func ("/idle/limit-elsewhere", test_limit_elsewhere);
  g_test_add_func ("/idle/paced", test_paced);
  g_test_add_func ("/idle/gpu-bounds-predictions", test_gpu_bounds_predictions);
  g_test_add_func ("/idle/no-queue-between-gl-filters", test_no_queue_between_gl_filters);
  g_test_add_func ("/idle/display", test_display);
  g_test_add ("/idle/screens", Desk, ROUND_TRIP, desk_set_up, test_screens, desk_tear_down);
  g_test_add_func ("/idle/whose-drawing-it-is", test_whose_drawing_it_is);
  return g_test_run ();
}
