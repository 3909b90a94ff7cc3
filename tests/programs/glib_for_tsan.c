/* Preloaded under ThreadSanitizer. GLib's locks use futexes directly and its reference counts are compiled
 * without the sanitizer, which therefore sees neither. This tells it of the order that they impose. */
#include <dlfcn.h>
#include <gst/gst.h>

/* From sanitizer/tsan_interface.h, which not every compiler and linter has. */
void acquire (const volatile void *address) __asm__("__tsan_acquire");
void release (const volatile void *address) __asm__("__tsan_release");

/* GLib's function of this name. */
#define REAL(function)                                                                                       \
  ({                                                                                                         \
    static gpointer real;                                                                                    \
    if (!__atomic_load_n (&real, __ATOMIC_RELAXED))                                                          \
      __atomic_store_n (&real, dlsym (RTLD_NEXT, #function), __ATOMIC_RELAXED);                              \
    (__typeof__ (&(function))) __atomic_load_n (&real, __ATOMIC_RELAXED);                                    \
  })

void g_mutex_lock (GMutex *mutex) {
  REAL (g_mutex_lock) (mutex);
  acquire (mutex);
}

gboolean g_mutex_trylock (GMutex *mutex) {
  gboolean has_locked = REAL (g_mutex_trylock) (mutex);
  if (has_locked)
    acquire (mutex);
  return has_locked;
}

void g_mutex_unlock (GMutex *mutex) {
  release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void g_cond_wait (GCond *condition, GMutex *mutex) {
  release (mutex);
  REAL (g_cond_wait) (condition, mutex);
  acquire (mutex);
}

gboolean g_cond_wait_until (GCond *condition, GMutex *mutex, gint64 deadline) {
  release (mutex);
  gboolean was_woken = REAL (g_cond_wait_until) (condition, mutex, deadline);
  acquire (mutex);
  return was_woken;
}

gboolean (g_once_init_enter) (volatile void *location) {
  gboolean is_first = REAL (g_once_init_enter) (location);
  acquire (location);
  return is_first;
}

void (g_once_init_leave) (volatile void *location, gsize result) {
  release (location);
  REAL (g_once_init_leave) (location, result);
}

/* Data on an object is behind a bit lock. */
void g_object_set_qdata_full (GObject *object, GQuark key, gpointer data, GDestroyNotify destroy) {
  release (data);
  REAL (g_object_set_qdata_full) (object, key, data, destroy);
}

gpointer g_object_get_qdata (GObject *object, GQuark key) {
  gpointer data = REAL (g_object_get_qdata) (object, key);
  if (data)
    acquire (data);
  return data;
}

/* Whoever drops the last reference comes after all who dropped the others. */
#define COUNT_OF(box) ((gpointer *) (box) -1) /* its own address may be that of an atomic member */
static _Thread_local GDestroyNotify clear_box;

static void acquire_and_clear (gpointer box) {
  acquire (COUNT_OF (box));
  if (clear_box)
    clear_box (box);
  /* Stands for the freeing, which happens in GLib. */
  for (gsize i = 0, size = g_atomic_rc_box_get_size (box); i < size; i++)
    ((volatile char *) box)[i] = 0;
}

void g_atomic_rc_box_release_full (gpointer box, GDestroyNotify clear) {
  release (COUNT_OF (box));
  clear_box = clear;
  REAL (g_atomic_rc_box_release_full) (box, acquire_and_clear);
}
