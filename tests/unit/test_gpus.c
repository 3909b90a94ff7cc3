/* The GPU probe, on made-up /proc and /sys trees and a stand-in for NVML, through to the model's figures. */
#include "model/devices.h"
#include "probe/gpu.h"
#include "support/files.h"
#include "support/golden.h"

#include <dlfcn.h>
#include <unistd.h>

typedef struct {
  GtopGpus *gpus;
  GtopModel *model;
  GtopFigures *figures;
  GPtrArray *devices;
  guint32 last_id;
} Bench;

static void open_as (int fd, const char *target) {
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd), *full = make_path (path);
  g_assert_cmpint (symlink (target, full), ==, 0);
}

static void put_client (int fd, const char *driver, int id, const char *lines) {
  g_autofree char *path = g_strdup_printf ("/proc/self/fdinfo/%d", fd);
  g_autofree char *text = g_strdup_printf (
      "pos:\t0\nflags:\t02100002\ndrm-driver:\t%s\ndrm-client-id:\t%d\ndrm-pdev:\t0000:00:02.0\n%s", driver,
      id, lines);
  put (path, text);
}

static guint32 next_id (gpointer self) {
  return ++((Bench *) self)->last_id;
}

static void set_up (Bench *self, gconstpointer nvml_mode) {
  g_setenv ("GST_TOP_GPU_ROOT", scratch (), TRUE);
  g_setenv ("GST_TOP_NVML", g_test_get_filename (G_TEST_BUILT, "programs", "libstandin-nvml.so", NULL), TRUE);
  g_setenv ("NVML_MODE", nvml_mode ? nvml_mode : "", TRUE);
  *self =
      (Bench){ gtop_gpus_new (0, next_id, self), gtop_model_new (GTOP_SECOND), .last_id = GTOP_PROCESS_ID };
}

static void forget_figures (Bench *self) {
  g_clear_pointer (&self->devices, g_ptr_array_unref);
  g_clear_pointer (&self->figures, gtop_figures_free);
}

static void tear_down (Bench *self, gconstpointer unused) {
  forget_figures (self);
  gtop_gpus_free (self->gpus);
  gtop_model_free (self->model);
}

/* Returns: (nullable): the first device, over the last of @seconds. */
static const GtopDevice *after (Bench *self, guint seconds) {
  forget_figures (self);
  for (guint i = 0; i < seconds; i++) {
    GtopTick *tick = gtop_tick_new ();
    tick->time_ns = self->model->time_ns + (tick->duration_ns = GTOP_SECOND);
    gtop_gpus_harvest (self->gpus, tick->time_ns, tick, tick->entities);
    gtop_model_apply (self->model, tick);
  }
  self->figures = gtop_figures_new (self->model, GTOP_SCOPE_TICK, FALSE);
  self->devices = gtop_figures_devices (self->figures);
  return self->devices->len ? self->devices->pdata[0] : NULL;
}

#define assert_reads(device, expected) assert_text (gtop_device_describe (device), expected)

static void test_no_gpu (Bench *self, gconstpointer unused) {
  open_as (3, "/dev/null");
  open_as (4, "/dev/nvidiactl");
  open_as (5, "/dev/dri/card0"); /* a driver that keeps no statistics */
  put ("/proc/self/fdinfo/5", "pos:\t0\n");
  put ("/sys/devices/gpu.0/load", "500\n");
  gboolean was_loaded = dlopen (g_getenv ("GST_TOP_NVML"), RTLD_LAZY | RTLD_NOLOAD) != NULL;
  g_assert_null (after (self, 3));
  g_assert_true (isnan (gtop_figures_device_load (self->figures)));
  g_assert_cmpint (dlopen (g_getenv ("GST_TOP_NVML"), RTLD_LAZY | RTLD_NOLOAD) != NULL, ==, was_loaded);
}

static void put_intel (int fd, int id, int render_ms, int video_ms) {
  g_autofree char *lines =
      g_strdup_printf ("drm-total-system0:\t900 MiB\ndrm-resident-system0:\t10 MiB\n"
                       "drm-engine-render:\t%d000000 ns\ndrm-engine-video:\t%d000000 ns\n"
                       "drm-engine-capacity-video:\t2\n",
                       render_ms, video_ms);
  put_client (fd, "i915", id, lines);
}

static void test_clients_and_capacity (Bench *self, gconstpointer unused) {
  for (int fd = 3; fd <= 5; fd++) {
    open_as (fd, "/dev/dri/renderD128");
    put_intel (fd, fd == 5 ? 8 : 7, 90000, 90000);
  }
  assert_reads (after (self, 1), "load -  memory 21.0 MB");
  put_intel (3, 7, 90300, 91000);
  put_intel (4, 7, 90300, 91000);
  put_intel (5, 8, 90100, 90200);
  assert_reads (after (self, 1), "render 40%  video 60%  memory 21.0 MB");
  g_assert_cmpfloat (gtop_figures_device_load (self->figures), ==, 60);
}

static void test_counters_step_back (Bench *self, gconstpointer unused) {
  static const int steps[][2] = { { 900, 0 }, { 1250, 25 }, { 9000, 100 } };
  open_as (3, "/dev/dri/renderD128");
  put_intel (3, 7, 1000, 0);
  after (self, 1);
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++) {
    put_intel (3, 7, steps[i][0], 0);
    g_assert_cmpfloat (after (self, 1)->engine_pct[GTOP_ENGINE_RENDER], ==, steps[i][1]);
  }
  put ("/proc/self/fdinfo/3", "pos:\t0\n"); /* closed, and the number used again */
  assert_reads (after (self, 1), "load -  memory -");
}

static void test_other_drivers (Bench *self, gconstpointer unused) {
  after (self, 1); /* opened later */
  open_as (3, "/dev/dri/renderD128");
  open_as (4, "/dev/dri/renderD129");
  put_client (3, "xe", 1, "drm-total-vram0:\t4096 KiB\ndrm-cycles-ccs:\t100\ndrm-total-cycles-ccs:\t5000\n");
  put_client (4, "amdgpu", 1,
              "drm-memory-vram:\t1024 KiB\ndrm-memory-gtt:\t2048 KiB\ndrm-engine-gfx:\t5 ns\n");
  after (self, 1);
  put_client (3, "xe", 1, "drm-total-vram0:\t4096 KiB\ndrm-cycles-ccs:\t850\ndrm-total-cycles-ccs:\t6000\n");
  put_client (
      4, "amdgpu", 1,
      "drm-memory-vram:\t1024 KiB\ndrm-memory-gtt:\t2048 KiB\ndrm-engine-gfx:\t5 ns\n"
      "drm-engine-dec:\t200000000 ns\ndrm-engine-enc:\t300000000 ns\ndrm-engine-dma:\tjunk\ndrm-:\n:\n");
  after (self, 1);
  g_assert_cmpuint (self->devices->len, ==, 2);
  GTOP_EACH (GtopDevice, device, self->devices)
    assert_reads (device, g_str_equal (device->entity->name, "xe")
                              ? "compute 75%  memory 4.19 MB"
                              : "render 0%  decode 20%  encode 30%  memory 3.15 MB");
}

static void test_nvml (Bench *self, gconstpointer mode) {
  open_as (3, "/dev/nvidia1");
  const GtopDevice *device = after (self, 2);
  if (g_str_equal (mode, "broken")) {
    g_assert_null (device);
    return;
  }
  g_assert_cmpuint (self->devices->len, ==, 1);
  g_assert_cmpstr (device->entity->name, ==, "Stand-in 1");
  assert_reads (device, g_str_equal (mode, "container") ? "whole device 55%  memory -"
                        : g_str_equal (mode, "idle")
                            ? "compute 0%  decode 0%  encode 0%  whole device 55%  memory 537 MB"
                            : "compute 40%  decode 12%  encode 0%  whole device 55%  memory 537 MB");
}

static void test_nvml_absent (Bench *self, gconstpointer unused) {
  g_setenv ("GST_TOP_NVML", "libno-such-nvml.so.1", TRUE);
  open_as (3, "/dev/nvidia0");
  g_assert_null (after (self, 2));
}

static void test_jetson (Bench *self, gconstpointer unused) {
  static const char *const loads[] = { "1000\n", "0\n", "junk\n", "200\n" };
  open_as (3, "/dev/nvmap");
  open_as (4, "/dev/nvidia0");
  put ("/sys/devices/platform/bus@0/17000000.gpu/load", "0\n");
  after (self, 1);
  for (guint i = 0; i < G_N_ELEMENTS (loads); i++) {
    put ("/sys/devices/platform/bus@0/17000000.gpu/load", loads[i]);
    gtop_gpus_sample (self->gpus);
  }
  const GtopDevice *device = after (self, 1);
  assert_reads (device, "whole device 40%  memory -");
  g_assert_cmpstr (device->entity->type, ==, "sysfs");
  g_assert_cmpfloat (device->load_pct, ==, 40);
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/gpus/none", Bench, NULL, set_up, test_no_gpu, tear_down);
  g_test_add ("/gpus/drm/clients-and-capacity", Bench, NULL, set_up, test_clients_and_capacity, tear_down);
  g_test_add ("/gpus/drm/counters-step-back", Bench, NULL, set_up, test_counters_step_back, tear_down);
  g_test_add ("/gpus/drm/other-drivers", Bench, NULL, set_up, test_other_drivers, tear_down);
  g_test_add ("/gpus/nvml/working", Bench, "working", set_up, test_nvml, tear_down);
  g_test_add ("/gpus/nvml/idle", Bench, "idle", set_up, test_nvml, tear_down);
  g_test_add ("/gpus/nvml/container", Bench, "container", set_up, test_nvml, tear_down);
  g_test_add ("/gpus/nvml/broken", Bench, "broken", set_up, test_nvml, tear_down);
  g_test_add ("/gpus/nvml/absent", Bench, NULL, set_up, test_nvml_absent, tear_down);
  g_test_add ("/gpus/jetson", Bench, "jetson", set_up, test_jetson, tear_down);
  return g_test_run ();
}
