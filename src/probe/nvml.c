#include "probe/nvml.h"

#include "probe/nvml_api.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#define POLL_INTERVAL_NS (900 * GTOP_MS) /* the driver's figures are no fresher, and asking is dear */
#define FIRST_CAPACITY 64
#define MAX_CAPACITY 65536

typedef int (*ListProcesses) (gpointer device, guint *count, GtopNvmlProcess *processes);
typedef int (*ReadCodec) (gpointer device, guint *percent, guint *period_us);

typedef struct {
  gpointer handle;
  gboolean is_open;   /* the process had its device file open */
  gboolean is_listed; /* the driver has named the process among its users */
  GtopEngine shaders; /* what its time on the multiprocessors is called */
  guint64 seen_us;    /* the newest sample's time */
  GtopReading latest;
} Device;

struct GtopNvml {
  guint pid;
  guint64 poll_at;
  GPtrArray *devices;
  int (*shut_down) (void);
  /* Each of these may be missing. */
  int (*read_rates) (gpointer device, GtopNvmlRates *rates);
  int (*read_samples) (gpointer device, GtopNvmlSample *samples, guint *count, guint64 since_us);
  ListProcesses list_compute, list_graphics;
  ReadCodec read_encoder, read_decoder;
};

static int started_in;      /* the process id; the child of a fork must leave its parent's NVML alone */
static gboolean is_exiting; /* NVML may have cleaned up by the time of the last tick */

static void note_exit (void) {
  GTOP_STORE (is_exiting, TRUE);
}

static gpointer find_either (gpointer library, const char *preferred, const char *other) {
  gpointer symbol = dlsym (library, preferred);
  return symbol ? symbol : dlsym (library, other);
}

static void find_devices (GtopNvml *self, gpointer library, guint64 minors) {
  int (*get_count) (guint *) = find_either (library, "nvmlDeviceGetCount_v2", "nvmlDeviceGetCount");
  int (*get_handle) (guint, gpointer *) =
      find_either (library, "nvmlDeviceGetHandleByIndex_v2", "nvmlDeviceGetHandleByIndex");
  int (*get_name) (gpointer, char *, guint) = dlsym (library, "nvmlDeviceGetName");
  int (*get_minor) (gpointer, guint *) = dlsym (library, "nvmlDeviceGetMinorNumber");
  guint count = 0;
  if (!get_count || !get_handle || get_count (&count) != GTOP_NVML_SUCCESS)
    return;
  for (guint i = 0; i < MIN (count, GTOP_MAX_DEVICES); i++) {
    gpointer handle;
    char name[96] = "NVIDIA";
    guint minor = i;
    if (get_handle (i, &handle) != GTOP_NVML_SUCCESS)
      continue;
    if (get_name)
      get_name (handle, name, sizeof name - 1);
    if (get_minor)
      get_minor (handle, &minor);
    g_autofree char *address = g_strdup_printf ("nvidia%u", minor);
    Device *device = g_new (Device, 1);
    *device = (Device){ .handle = handle,
                        .is_open = minor < GTOP_MAX_DEVICES && (minors >> minor & 1),
                        .seen_us = (guint64) g_get_real_time (),
                        .latest = gtop_reading ("nvml", name, address) };
    g_ptr_array_add (self->devices, device);
  }
}

/* The library is never unloaded: it may have threads, and the program may use it too. */
GtopNvml *gtop_nvml_new (const char *library_name, int pid, guint64 minors) {
  if (started_in && started_in != getpid ())
    return NULL;
  gpointer library = dlopen (library_name, RTLD_LAZY | RTLD_LOCAL);
  int (*start) (void) = library ? find_either (library, "nvmlInit_v2", "nvmlInit") : NULL;
  if (!start || start () != GTOP_NVML_SUCCESS)
    return NULL;
  if (!started_in)
    (void) atexit (note_exit); /* registered after NVML's own handlers, so it runs before them */
  started_in = getpid ();
  GtopNvml *self = g_new (GtopNvml, 1);
  *self = (GtopNvml){
    .pid = (guint) pid,
    .devices = g_ptr_array_new_with_free_func (g_free),
    .read_rates = dlsym (library, "nvmlDeviceGetUtilizationRates"),
    .read_samples = dlsym (library, "nvmlDeviceGetProcessUtilization"),
    .list_compute = find_either (library, "nvmlDeviceGetComputeRunningProcesses_v2",
                                 "nvmlDeviceGetComputeRunningProcesses_v3"),
    .list_graphics = find_either (library, "nvmlDeviceGetGraphicsRunningProcesses_v2",
                                  "nvmlDeviceGetGraphicsRunningProcesses_v3"),
    .read_encoder = dlsym (library, "nvmlDeviceGetEncoderUtilization"),
    .read_decoder = dlsym (library, "nvmlDeviceGetDecoderUtilization"),
    .shut_down = dlsym (library, "nvmlShutdown"),
  };
  find_devices (self, library, minors);
  return self;
}

void gtop_nvml_free (GtopNvml *self) {
  if (self->shut_down && !GTOP_LOAD (is_exiting))
    self->shut_down (); /* NVML counts its users */
  g_ptr_array_unref (self->devices);
  g_free (self);
}

/* The driver now and then gives values far above 100. */
static double fraction (guint percent) {
  return percent <= 100 ? percent / 100.0 : NAN;
}

static double whole_load (const GtopNvml *self, gpointer handle) {
  GtopNvmlRates rates;
  if (!self->read_rates || self->read_rates (handle, &rates) != GTOP_NVML_SUCCESS || rates.gpu > 100)
    return NAN;
  double load = fraction (rates.gpu);
  const ReadCodec codecs[] = { self->read_encoder, self->read_decoder };
  for (guint i = 0, percent, period; i < G_N_ELEMENTS (codecs); i++)
    if (codecs[i] && codecs[i](handle, &percent, &period) == GTOP_NVML_SUCCESS)
      load = gtop_larger (load, fraction (percent));
  return load;
}

/* Sets *@memory where the process is listed with it. */
static gboolean is_in_list (const GtopNvml *self, ListProcesses list, gpointer handle, double *memory) {
  g_autofree GtopNvmlProcess *processes = NULL;
  int result = GTOP_NVML_INSUFFICIENT_SIZE;
  guint count = 0;
  for (guint room = FIRST_CAPACITY; list && result == GTOP_NVML_INSUFFICIENT_SIZE && room <= MAX_CAPACITY;
       room *= 4) {
    processes = g_renew (GtopNvmlProcess, processes, count = room);
    result = list (handle, &count, processes);
  }
  for (guint i = 0; result == GTOP_NVML_SUCCESS && i < count; i++)
    if (processes[i].pid == self->pid) {
      if (processes[i].memory_bytes != G_MAXUINT64)
        *memory = (double) processes[i].memory_bytes;
      return TRUE;
    }
  return FALSE;
}

/* A process that did nothing has no sample. */
static void read_engines (const GtopNvml *self, Device *device) {
  g_autofree GtopNvmlSample *samples = NULL;
  int result = GTOP_NVML_INSUFFICIENT_SIZE;
  guint count = 0, n_own = 0;
  for (guint room = FIRST_CAPACITY * 4;
       self->read_samples && result == GTOP_NVML_INSUFFICIENT_SIZE && room <= MAX_CAPACITY; room *= 4) {
    samples = g_renew (GtopNvmlSample, samples, count = room);
    result = self->read_samples (device->handle, samples, &count, device->seen_us);
  }
  if (result != GTOP_NVML_SUCCESS && result != GTOP_NVML_NOT_FOUND)
    return;
  guint64 since_us = device->seen_us;
  double shaders = 0, decoder = 0, encoder = 0;
  for (guint i = 0; result == GTOP_NVML_SUCCESS && i < count; i++) {
    const GtopNvmlSample *sample = &samples[i];
    device->seen_us = MAX (device->seen_us, sample->time_us);
    if (sample->pid != self->pid || sample->time_us <= since_us)
      continue;
    n_own++;
    shaders += fraction (sample->sm);
    decoder += fraction (sample->decoder);
    encoder += fraction (sample->encoder);
  }
  device->latest.load[device->shaders] = shaders / MAX (n_own, 1);
  device->latest.load[GTOP_ENGINE_DECODE] = decoder / MAX (n_own, 1);
  device->latest.load[GTOP_ENGINE_ENCODE] = encoder / MAX (n_own, 1);
}

static void poll_device (const GtopNvml *self, Device *device) {
  GtopReading *reading = &device->latest;
  *reading = gtop_reading (reading->source, reading->name, reading->address);
  gboolean computes = is_in_list (self, self->list_compute, device->handle, &reading->memory_bytes);
  if (computes || is_in_list (self, self->list_graphics, device->handle, &reading->memory_bytes)) {
    device->is_listed = TRUE;
    device->shaders = computes ? GTOP_ENGINE_COMPUTE : GTOP_ENGINE_RENDER;
    read_engines (self, device);
  }
  if (device->is_listed || device->is_open)
    reading->load[GTOP_ENGINE_WHOLE] = whole_load (self, device->handle);
}

void gtop_nvml_read (GtopNvml *self, guint64 now_ns, GArray *readings) {
  gboolean is_due = now_ns >= self->poll_at && !GTOP_LOAD (is_exiting), is_listed = FALSE;
  if (is_due)
    self->poll_at = now_ns + POLL_INTERVAL_NS;
  GTOP_EACH (Device, device, self->devices) {
    if (is_due)
      poll_device (self, device);
    is_listed |= device->is_listed;
  }
  /* In a container the driver may know the process by another id. The devices' own load is then all there
   * is. */
  GTOP_EACH (Device, device, self->devices)
    if (is_listed ? device->is_listed : !isnan (device->latest.load[GTOP_ENGINE_WHOLE]))
      g_array_append_val (readings, device->latest);
}
