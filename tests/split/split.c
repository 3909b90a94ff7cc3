/* split: a filter that spends three quarters of its CPU time in one function, and a quarter in another.
 * SPLIT_HABIT in the environment lists how else it behaves:
 *   even     every buffer takes the same time
 *   napper   it then sleeps, and checks that nothing cuts the sleep short
 *   sleeper  it first sleeps until the next beat of a timer
 *   worker   it does that on a helper thread
 *   deaf     the helper blocks every signal
 *   confined the process has a seccomp filter, which ends it for calling perf_event_open
 *   owner    it has handlers for SIGURG and SIGPROF and a profiling timer, and checks that they stay its own
 *   usurper  it takes SIGURG later on, and checks that the signal soon stops coming
 * ticker: a source that is not live, and sleeps until the next beat. SPLIT_RATE beats come a second, or 50.
 */
#include "../elements/elements.h"

#include <gst/base/base.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>

#define MEAN_ROUNDS 400000 /* of a quarter; a few ms for the whole */
#define NAP_NS 1000000
#define USURP_AT 50
#define USURP_PATIENCE_US (2 * G_TIME_SPAN_SECOND)

TEST_ELEMENT (Split, split, GstBaseTransform, GST_TYPE_BASE_TRANSFORM, guint count; GThreadPool * worker;
              GAsyncQueue * done; gint64 usurped_at;)

TEST_ELEMENT (Ticker, ticker, GstPushSrc, GST_TYPE_PUSH_SRC, )

static int urgent, profiled; /* atomic: signals caught */
static volatile guint32 result;

/* Each step needs the one before, so it takes the same time wherever the loop is placed. */
#define SPIN(name, seed)                                                                                     \
  __attribute__ ((noinline)) static void name (guint rounds) {                                               \
    guint32 value = (seed);                                                                                  \
    while (rounds-- > 0)                                                                                     \
      value = value * value + 12345;                                                                         \
    result = value;                                                                                          \
  }
SPIN (three_quarters, result + 1)
SPIN (one_quarter, result + 2)

static gboolean has_habit (const char *habit) {
  const char *habits = g_getenv ("SPLIT_HABIT");
  return habits && strstr (habits, habit);
}

static void await_beat (void) {
  const char *text = g_getenv ("SPLIT_RATE");
  guint64 rate = text ? g_ascii_strtoull (text, NULL, 10) : 50;
  guint64 beat = (guint64) g_get_monotonic_time () * rate / G_USEC_PER_SEC + 1;
  struct timespec at = { (time_t) (beat / rate), (long) (beat % rate * GST_SECOND / rate) };
  g_assert_cmpint (clock_nanosleep (CLOCK_MONOTONIC, TIMER_ABSTIME, &at, NULL), ==, 0);
}

static void spin (void) {
  guint rounds = has_habit ("even") ? MEAN_ROUNDS : g_random_int_range (MEAN_ROUNDS / 2, MEAN_ROUNDS * 3 / 2);
  three_quarters (3 * rounds);
  one_quarter (rounds);
  if (has_habit ("napper"))
    g_assert_cmpint (nanosleep (&(struct timespec){ .tv_nsec = NAP_NS }, NULL), ==, 0);
}

static void work (gpointer job, gpointer self) {
  sigset_t all;
  sigfillset (&all);
  if (has_habit ("deaf"))
    pthread_sigmask (SIG_BLOCK, &all, NULL);
  spin ();
  g_async_queue_push (((TestSplit *) self)->done, job);
}

static void on_signal (int number) {
  g_atomic_int_inc (number == SIGURG ? &urgent : &profiled);
}

static void handle (int number) {
  sigaction (number, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_RESTART }, NULL);
}

static void assert_handled (int number) {
  struct sigaction action;
  g_assert_true (sigaction (number, NULL, &action) == 0 && action.sa_handler == on_signal);
}

static GstFlowReturn transform (GstBaseTransform *base, GstBuffer *buffer) {
  TestSplit *self = (TestSplit *) base;
  if (has_habit ("usurper") && ++self->count == USURP_AT) {
    handle (SIGURG);
    self->usurped_at = g_get_monotonic_time ();
  }
  if (self->usurped_at && g_get_monotonic_time () < self->usurped_at + USURP_PATIENCE_US)
    g_atomic_int_set (&urgent, 0);
  if (has_habit ("sleeper"))
    await_beat ();
  if (!has_habit ("worker") && !has_habit ("deaf")) {
    spin ();
    return GST_FLOW_OK;
  }
  if (!self->worker) {
    self->done = g_async_queue_new ();
    self->worker = g_thread_pool_new (work, self, 1, TRUE, NULL);
  }
  g_thread_pool_push (self->worker, self, NULL);
  g_async_queue_pop (self->done);
  return GST_FLOW_OK;
}

static gboolean stop (GstBaseTransform *base) {
  TestSplit *self = (TestSplit *) base;
  if (self->worker)
    g_thread_pool_free (g_steal_pointer (&self->worker), FALSE, TRUE);
  g_clear_pointer (&self->done, g_async_queue_unref);
  g_assert_cmpint (g_atomic_int_get (&urgent), ==, 0);
  if (has_habit ("owner") || self->usurped_at)
    assert_handled (SIGURG);
  if (has_habit ("owner")) {
    struct itimerval timer;
    assert_handled (SIGPROF);
    g_assert_true (getitimer (ITIMER_PROF, &timer) == 0 && timer.it_interval.tv_usec > 0);
    g_assert_cmpint (g_atomic_int_get (&profiled), >, 0);
  }
  return TRUE;
}

static void add_pad (gpointer class, const char *name, GstPadDirection direction) {
  g_autoptr (GstCaps) any = gst_caps_new_any ();
  gst_element_class_add_pad_template (class, gst_pad_template_new (name, direction, GST_PAD_ALWAYS, any));
}

static void test_split_class_init (TestSplitClass *class) {
  add_pad (class, "sink", GST_PAD_SINK);
  add_pad (class, "src", GST_PAD_SRC);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (class), "Split", "Filter",
                                         "Spends its time 75 to 25", "gst-top");
  class->transform_ip = transform;
  class->stop = stop;
}

static void confine (void) {
  struct sock_filter code[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, nr)),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = { G_N_ELEMENTS (code), code };
  prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  g_assert_cmpint (prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), ==, 0);
}

static void test_split_init (TestSplit *self) {
  gst_base_transform_set_passthrough (&self->parent, TRUE);
  if (has_habit ("confined"))
    confine ();
  if (!has_habit ("owner"))
    return;
  handle (SIGURG);
  handle (SIGPROF);
  setitimer (ITIMER_PROF, &(struct itimerval){ { 0, 10000 }, { 0, 10000 } }, NULL);
}

static GstFlowReturn create (GstPushSrc *source, GstBuffer **buffer) {
  await_beat ();
  *buffer = gst_buffer_new ();
  return GST_FLOW_OK;
}

static void test_ticker_class_init (TestTickerClass *class) {
  add_pad (class, "src", GST_PAD_SRC);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (class), "Ticker", "Source", "Keeps its own time",
                                         "gst-top");
  class->create = create;
}

static void test_ticker_init (TestTicker *self) {
}

static gboolean plugin_init (GstPlugin *plugin) {
  return gst_element_register (plugin, "ticker", GST_RANK_NONE, test_ticker_get_type ()) &&
         gst_element_register (plugin, "split", GST_RANK_NONE, test_split_get_type ());
}

#define PACKAGE "gst-top"
GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, 14, topsplit, "An element of known profile", plugin_init, "1",
                   "MIT/X11", PACKAGE, "Unknown package origin")
