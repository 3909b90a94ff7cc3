/* Elements of known cost, for tests and benchmarks. */
#pragma once

#include <gst/gst.h>

/* Every element has all of these as properties, and uses those that its description names. */
typedef enum {
  CPU_US,
  WAIT_US,
  WORKER_US,
  SHARED,
  DRAIN_US,
  FROM,
  UNTIL,
  CRASH_AT,
  CHATTER,
  DEPTH,
  POOL,
  OVERLAP,
  LIVE,
  LIST,
  N_SETTINGS
} Setting;

void settings_install (GObjectClass *class);
guint setting (gpointer element, Setting which);
/* Uses @cpu_us of this thread's CPU time. */
void burn (guint cpu_us);
/* Spends cpu-us and wait-us, if @buffer_number is from "from" and before "until". */
void spend (gpointer element, guint64 buffer_number);
void add_any_pad_template (gpointer class, GstPadDirection direction);

GType test_cost_get_type (void);
GType test_cost_src_get_type (void);
GType test_cost_sink_get_type (void);
GType test_device_get_type (void);
GType test_meddler_get_type (void);
GType test_screen_get_type (void);
GType test_transfer_get_type (void);

/* Declares and defines type Test@Name, whose members follow. */
#define TEST_ELEMENT(Name, name, Parent, PARENT_TYPE, ...)                                                   \
  typedef struct {                                                                                           \
    Parent parent;                                                                                           \
    __VA_ARGS__                                                                                              \
  } Test##Name;                                                                                              \
  typedef Parent##Class Test##Name##Class;                                                                   \
  G_DEFINE_TYPE (Test##Name, test_##name, PARENT_TYPE)
